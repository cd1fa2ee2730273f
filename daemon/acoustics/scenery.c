#include "daemon/acoustics/scenery.h"

#include "daemon/base/job.h"
#include "protocol/text/name.h"

enum { QUICK_TRIANGLES_MAX = 2048 }; // about a millisecond's building

// What decides a geometry's surfaces, beside its mesh.
typedef struct {
    uint64_t material; // the hash of its name, or 0
    float db, lowpass;
    bool has_own_loss;
} Finish;

typedef struct {
    bool is_used, is_enabled;
    Mesh *mesh;
    Surface *surfaces; // NULL while they are out of date
    Finish finish;
    TraceChannel channel;
    Transform pose;
    Vec3 angles;     // of that
    GArray *corners; // of Vertex: triangles that the mesh lacks so far; or NULL
    char *name;      // of those
} Piece;

// A piece's next mesh.
typedef struct {
    Job job;
    int geometry; // -1 if the result is not wanted
    Mesh *mesh;   // the last, and then the next
    GArray *corners;
    char *name;
} Build;

struct Scenery {
    Space space;
    GArray *pieces, *materials;
    GArray *material_names; // hashed
    Matcher material_matcher, detector_matcher;
    Level *level; // NULL while it is out of date
    uint64_t version;
    unsigned first_free; // no earlier piece is
    bool allows_jobs, has_corners;
    Build build; // under way while it has corners
};

static const float DEFAULT_ABSORPTION = 0.15F;

static Piece *piece_at(const Scenery *scenery, unsigned geometry)
{
    return &g_array_index(scenery->pieces, Piece, geometry);
}

static void outdate(Scenery *scenery)
{
    g_clear_pointer(&scenery->level, level_free);
}

static void outdate_surfaces(Scenery *scenery, Piece *piece)
{
    g_clear_pointer(&piece->surfaces, g_atomic_rc_box_release);
    outdate(scenery);
}

static void outdate_all_surfaces(Scenery *scenery)
{
    for (unsigned i = 0; i < scenery->pieces->len; i++)
        outdate_surfaces(scenery, piece_at(scenery, i));
}

static void run_build(void *data)
{
    Build *build = data;
    Mesh *last = build->mesh;
    build->mesh =
        mesh_extended(last, build->name, (Vertex *)build->corners->data, build->corners->len);
    mesh_free(last);
}

static void begin_build(Scenery *scenery, Build *build, int geometry, bool in_background)
{
    Piece *piece = piece_at(scenery, geometry);
    *build = (Build){.geometry = geometry,
                     .mesh = piece->mesh ? mesh_ref(piece->mesh) : NULL,
                     .corners = g_steal_pointer(&piece->corners),
                     .name = g_steal_pointer(&piece->name)};
    job_start(&build->job, run_build, build, in_background);
}

static void end_build(Scenery *scenery, Build *build)
{
    job_join(&build->job);
    if (build->geometry >= 0 && build->mesh) {
        Piece *piece = piece_at(scenery, build->geometry);
        mesh_free(piece->mesh);
        piece->mesh = g_steal_pointer(&build->mesh);
        outdate_surfaces(scenery, piece);
    }
    mesh_free(build->mesh);
    g_array_unref(build->corners);
    g_free(build->name);
    *build = (Build){.geometry = -1};
}

Scenery *scenery_new(const Space *space)
{
    Scenery *scenery = g_new(Scenery, 1);
    *scenery = (Scenery){*space,
                         g_array_new(FALSE, TRUE, sizeof(Piece)),
                         g_array_new(FALSE, FALSE, sizeof(Material)),
                         g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                         matcher_new(),
                         matcher_new(),
                         .build.geometry = -1};
    return scenery;
}

void scenery_free(Scenery *scenery)
{
    for (unsigned i = 0; i < scenery->pieces->len; i++)
        scenery_remove(scenery, (int)i);
    if (scenery->build.corners)
        end_build(scenery, &scenery->build);
    outdate(scenery);
    g_array_unref(scenery->pieces);
    g_array_unref(scenery->materials);
    g_array_unref(scenery->material_names);
    matcher_clear(&scenery->material_matcher);
    matcher_clear(&scenery->detector_matcher);
    g_free(scenery);
}

void scenery_allow_jobs(Scenery *scenery)
{
    scenery->allows_jobs = true;
}

int scenery_add(Scenery *scenery, Mesh *mesh, const GeometrySettings *settings)
{
    unsigned geometry = scenery->first_free;
    while (geometry < scenery->pieces->len && piece_at(scenery, geometry)->is_used)
        geometry++;
    if (geometry == GEOMETRIES_MAX) {
        mesh_free(mesh);
        return -1;
    }
    scenery->first_free = geometry;
    if (geometry == scenery->pieces->len)
        g_array_set_size(scenery->pieces, geometry + 1);
    *piece_at(scenery, geometry) = (Piece){.is_used = true, .mesh = mesh, .angles = {NAN}};
    scenery_set(scenery, (int)geometry, settings);
    return (int)geometry;
}

void scenery_set(Scenery *scenery, int geometry, const GeometrySettings *settings)
{
    Piece *piece = piece_at(scenery, geometry);
    Finish was = piece->finish;
    Finish now = {settings->material ? name_hash(settings->material) : 0, (float)settings->db,
                  (float)CLAMP(settings->lowpass, 1, OCCLUSION_OPEN_HZ), settings->has_own_loss};
    if (was.material != now.material || was.db != now.db || was.lowpass != now.lowpass ||
        was.has_own_loss != now.has_own_loss)
        outdate_surfaces(scenery, piece);
    piece->finish = now;
    piece->is_enabled = settings->enabled;
    piece->channel = channel_named(settings->channel);
    scenery_move(scenery, geometry, settings->position,
                 (Vec3){settings->yaw, settings->pitch, settings->roll});
}

void scenery_move(Scenery *scenery, int geometry, Vec3 position, Vec3 angles)
{
    Piece *piece = piece_at(scenery, geometry);
    if (vec3_differ(angles, piece->angles))
        piece->pose =
            transform_turned(&scenery->space.axes, position, angles.x, angles.y, angles.z);
    piece->angles = angles;
    piece->pose.origin = position;
    outdate(scenery);
}

void scenery_add_triangles(Scenery *scenery, int geometry, const char *name, const double *numbers,
                           size_t count)
{
    Piece *piece = piece_at(scenery, geometry);
    if (!piece->corners) {
        piece->corners = g_array_new(FALSE, FALSE, sizeof(Vertex));
        piece->name = g_strdup(name);
    }
    for (const double *xyz = numbers; xyz < numbers + count; xyz += 3)
        g_array_append_vals(piece->corners, &(Vertex){xyz[0], xyz[1], xyz[2]}, 1);
    scenery->has_corners = true;
}

void scenery_remove(Scenery *scenery, int geometry)
{
    Piece *piece = piece_at(scenery, geometry);
    if (scenery->build.geometry == geometry)
        scenery->build.geometry = -1;
    outdate_surfaces(scenery, piece);
    mesh_free(piece->mesh);
    g_clear_pointer(&piece->corners, g_array_unref);
    g_free(piece->name);
    *piece = (Piece){0};
    scenery->first_free = MIN(scenery->first_free, (unsigned)geometry);
}

void scenery_set_materials(Scenery *scenery, const Material *materials, int count)
{
    g_ptr_array_set_size(scenery->material_matcher.lists, 0);
    g_array_set_size(scenery->materials, count);
    g_array_set_size(scenery->material_names, count);
    for (int i = 0; i < count; i++) {
        Material *kept = &g_array_index(scenery->materials, Material, i);
        *kept = materials[i];
        kept->name = NULL;
        kept->match = NULL;
        g_array_index(scenery->material_names, uint64_t, i) = name_hash(materials[i].name);
        matcher_add(&scenery->material_matcher, materials[i].match);
    }
    outdate_all_surfaces(scenery);
}

void scenery_set_detectors(Scenery *scenery, const Detector *detectors, int count)
{
    g_ptr_array_set_size(scenery->detector_matcher.lists, 0);
    for (int i = 0; i < count; i++)
        matcher_add(&scenery->detector_matcher, detectors[i].match);
    outdate_all_surfaces(scenery);
}

// Lays the material of that index, unless it is -1, over a surface.
static Surface coated(const Scenery *scenery, const Finish *finish, Surface surface, int index)
{
    if (index < 0)
        return surface;
    const Material *material = &g_array_index(scenery->materials, Material, index);
    memcpy(surface.absorption, material->absorption, sizeof surface.absorption);
    if (material->has_transmission && !(material->is_built_in && finish->has_own_loss)) {
        memcpy(surface.transmission, material->transmission, sizeof surface.transmission);
        surface.lowpass = OCCLUSION_OPEN_HZ;
    }
    return surface;
}

static Surface unmatched_surface(const Scenery *scenery, const Finish *finish)
{
    Surface plain = {.lowpass = finish->lowpass};
    for (int band = 0; band < BANDS; band++) {
        plain.absorption[band] = DEFAULT_ABSORPTION;
        plain.transmission[band] = finish->db;
    }
    int index = (int)scenery->material_names->len - 1;
    while (index >= 0 &&
           g_array_index(scenery->material_names, uint64_t, index) != finish->material)
        index--;
    return coated(scenery, finish, plain, index);
}

static Surface *surfaces_of(const Scenery *scenery, const Piece *piece)
{
    const GArray *parts = piece->mesh->parts;
    Surface *surfaces = g_atomic_rc_box_alloc(parts->len * sizeof(Surface));
    Surface unmatched = unmatched_surface(scenery, &piece->finish);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        surfaces[i] = coated(scenery, &piece->finish, unmatched,
                             matcher_first(&scenery->material_matcher, part));
        surfaces[i].detectors = matcher_all(&scenery->detector_matcher, part);
    }
    return surfaces;
}

// Triangles join their meshes only when a level is wanted, so that many messages cost one build.
static void build_meshes(Scenery *scenery)
{
    Build *slow = &scenery->build;
    if (slow->corners && job_is_done(&slow->job))
        end_build(scenery, slow);
    bool has_corners = scenery->has_corners;
    scenery->has_corners = false;
    for (int i = 0; has_corners && i < (int)scenery->pieces->len; i++) {
        const Piece *piece = piece_at(scenery, i);
        if (!piece->corners)
            continue;
        guint triangles = piece->corners->len / 3 + (piece->mesh ? piece->mesh->triangles->len : 0);
        if (slow->geometry != i && (triangles <= QUICK_TRIANGLES_MAX || !scenery->allows_jobs)) {
            Build quick;
            begin_build(scenery, &quick, i, false);
            end_build(scenery, &quick);
        } else if (!slow->corners) {
            begin_build(scenery, slow, i, true);
        } else {
            scenery->has_corners = true;
        }
    }
}

const Level *scenery_level(Scenery *scenery)
{
    build_meshes(scenery);
    if (scenery->level)
        return scenery->level;
    int count = (int)scenery->pieces->len;
    Obstacle *obstacles = g_new0(Obstacle, count);
    for (int i = 0; i < count; i++) {
        Piece *piece = piece_at(scenery, i);
        if (!piece->mesh || !piece->is_enabled)
            continue;
        if (!piece->surfaces)
            piece->surfaces = surfaces_of(scenery, piece);
        obstacles[i] = obstacle_make(piece->mesh, piece->surfaces, piece->channel, &piece->pose);
    }
    return scenery->level = level_new(&scenery->space, obstacles, count, ++scenery->version);
}
