// Casts rays at one mesh with Embree. A RayIndex is an Embree scene.
#include "daemon/acoustics/backend.h"

#include <pthread.h>

// Embree 3 wants a context before the ray, and Embree 4 takes options after it.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define CAST(function, scene, query) function(scene, query, NULL)

static void cast_together(const int *is_valid, RTCScene scene, struct RTCRayHit16 *query)
{
    struct RTCIntersectArguments options;
    rtcInitIntersectArguments(&options);
    options.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect16(is_valid, scene, query, &options);
}
#else
#include <embree3/rtcore.h>
#define CAST(function, scene, query)        \
    do {                                    \
        struct RTCIntersectContext context; \
        rtcInitIntersectContext(&context);  \
        function(scene, &context, query);   \
    } while (0)

static void cast_together(const int *is_valid, RTCScene scene, struct RTCRayHit16 *query)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect16(is_valid, scene, &context, query);
}
#endif

static RTCDevice device;

static void open_device(void)
{
    // Builds in the caller's thread: a pool of workers would compete with the audio.
    device = rtcNewDevice("threads=1");
}

static void attach_triangles(RTCScene scene, const Mesh *mesh)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->vertices->data, 0, sizeof(Vertex), mesh->vertices->len);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles->data, 0, sizeof(Triangle), mesh->triangles->len);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static RTCScene build_scene(const Mesh *mesh)
{
    RTCScene scene = rtcNewScene(device);
    // Otherwise a ray can slip between two triangles that share an edge.
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    attach_triangles(scene, mesh);
    rtcCommitScene(scene);
    return scene;
}

RayIndex *backend_index_new(const Mesh *mesh, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_device);

    RTCScene scene = device ? build_scene(mesh) : NULL;
    enum RTCError failure = rtcGetDeviceError(device);
    if (scene && failure == RTC_ERROR_NONE)
        return (RayIndex *)scene;

    if (scene)
        rtcReleaseScene(scene);
    if (failure == RTC_ERROR_OUT_OF_MEMORY)
        (void)refuse(error, "not enough memory for this mesh");
    else
        (void)refuse(error, "Embree gave error %d", failure);
    return NULL;
}

void backend_index_free(RayIndex *index)
{
    rtcReleaseScene((RTCScene)index);
}

static struct RTCRay embree_ray(const Ray *ray)
{
    return (struct RTCRay){
        .org_x = ray->start.x,
        .org_y = ray->start.y,
        .org_z = ray->start.z,
        .dir_x = ray->direction.x,
        .dir_y = ray->direction.y,
        .dir_z = ray->direction.z,
        .tfar = ray->length,
        .mask = UINT_MAX,
    };
}

bool backend_nearest(const RayIndex *index, const Ray *ray, RayHit *hit)
{
    struct RTCRayHit query = {
        .ray = embree_ray(ray),
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
    CAST(rtcIntersect1, (RTCScene)index, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return false;
    *hit = (RayHit){
        query.ray.tfar, query.hit.primID, {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}};
    return true;
}

bool backend_blocks(const RayIndex *index, const Ray *ray)
{
    struct RTCRay query = embree_ray(ray);
    CAST(rtcOccluded1, (RTCScene)index, &query);
    return query.tfar < 0;
}

unsigned backend_shorten(const RayIndex *index, Bundle *bundle)
{
    struct RTCRayHit16 query;
    _Alignas(struct RTCRayHit16) int is_valid[BUNDLE_RAYS];
    for (int i = 0; i < BUNDLE_RAYS; i++) {
        struct RTCRay ray = embree_ray(&bundle->rays[i]);
        is_valid[i] = ray.tfar > 0 ? -1 : 0;
        query.ray.org_x[i] = ray.org_x;
        query.ray.org_y[i] = ray.org_y;
        query.ray.org_z[i] = ray.org_z;
        query.ray.dir_x[i] = ray.dir_x;
        query.ray.dir_y[i] = ray.dir_y;
        query.ray.dir_z[i] = ray.dir_z;
        query.ray.tfar[i] = ray.tfar;
        query.ray.mask[i] = ray.mask;
        query.ray.tnear[i] = query.ray.time[i] = 0;
        query.ray.id[i] = query.ray.flags[i] = 0;
        query.hit.geomID[i] = query.hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
    }
    cast_together(is_valid, (RTCScene)index, &query);
    unsigned met = 0;
    for (int i = 0; i < BUNDLE_RAYS; i++) {
        if (query.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID)
            continue;
        bundle->rays[i].length = query.ray.tfar[i];
        met |= 1U << i;
    }
    return met;
}

typedef struct {
    void (*visit)(void *data, uint32_t triangle);
    void *data;
} Visitor;

// False, as the radius stays.
static bool visit_one(struct RTCPointQueryFunctionArguments *arguments)
{
    const Visitor *visitor = arguments->userPtr;
    visitor->visit(visitor->data, arguments->primID);
    return false;
}

void backend_visit(const RayIndex *index, Vec3 point, double radius,
                   void (*visit)(void *data, uint32_t triangle), void *data)
{
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    struct RTCPointQuery query = {.x = point.x, .y = point.y, .z = point.z, .radius = radius};
    rtcPointQuery((RTCScene)index, &query, &context, visit_one, &(Visitor){visit, data});
}
