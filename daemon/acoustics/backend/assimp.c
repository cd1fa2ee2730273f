// Reads a mesh file with Assimp, and flattens its tree of objects into the world's axes and units.
#include "daemon/acoustics/backend.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <pthread.h>

#include "daemon/acoustics/obj.h"
#include "daemon/acoustics/transform.h"

// The axes in which Assimp delivers a format. The last three are right-handed.
typedef enum { AXES_OF_WORLD, AXES_Y_UP, AXES_Z_UP, AXES_IN_METADATA } FileAxes;

typedef struct {
    const char *suffix;
    FileAxes axes;
    bool in_metres; // otherwise in the world's units
} MeshFormat;

// Any other format says nothing of either, so its numbers are taken as they are.
static const MeshFormat formats[] = {
    {".gltf", AXES_Y_UP, true}, {".glb", AXES_Y_UP, true},   {".dae", AXES_Y_UP, true},
    {".zae", AXES_Y_UP, true},  {".ifc", AXES_Y_UP, true},   {".ifczip", AXES_Y_UP, true},
    {".x3d", AXES_Y_UP, true},  {".blend", AXES_Z_UP, true}, {".3ds", AXES_Y_UP, false},
    {".ase", AXES_Y_UP, false}, {".dxf", AXES_Y_UP, false},  {".fbx", AXES_IN_METADATA, true},
};

bool backend_is_present(GError **error G_GNUC_UNUSED)
{
    return true;
}

static MeshFormat format_of(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(suffix, formats[i].suffix) == 0)
            return formats[i];
    return (MeshFormat){.axes = AXES_OF_WORLD};
}

static double metadata_number(const struct aiMetadata *metadata, const char *key, double absent)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return absent;
}

static Vec3 fbx_axis(const struct aiMetadata *metadata, const char *key, int usual)
{
    g_autofree char *sign_key = g_strconcat(key, "Sign", NULL);
    double axis = metadata_number(metadata, key, usual);
    return vec3_scale((Vec3){axis == 0, axis == 1, axis == 2},
                      metadata_number(metadata, sign_key, 1) < 0 ? -1 : 1);
}

static Transform scaling(double factor)
{
    return (Transform){.axes = {{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}};
}

static Transform fbx_to_y_up_metres(const struct aiMetadata *metadata)
{
    Basis file = {fbx_axis(metadata, "CoordAxis", 0), fbx_axis(metadata, "UpAxis", 1),
                  fbx_axis(metadata, "FrontAxis", 2)};
    Transform scale = scaling(metadata_number(metadata, "UnitScaleFactor", 1) / 100);
    Transform upright = transform_inverse_of_axes(&file);
    return transform_compose(&upright, &scale);
}

static Transform node_to_world(const struct aiNode *node, const Transform *parent)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    Transform own = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                     {m->a4, m->b4, m->c4}};
    return transform_compose(parent, &own);
}

// Where the X, Y and Z axes of a right-handed, Y-up file lie in a world. This undoes what each
// engine's exporter does.
static Basis y_up_axes(const Basis *world)
{
    bool right_handed = vec3_dot(vec3_cross(world->forward, world->up), world->right) > 0;
    if (right_handed)
        return (Basis){world->right, world->up, vec3_scale(world->forward, -1)};
    if (world->up.z != 0) // Unreal swaps Y and Z
        return (Basis){world->forward, world->up, world->right};
    return (Basis){vec3_scale(world->right, -1), world->up, world->forward}; // Unity negates X
}

static Transform root_to_world(const struct aiScene *scene, MeshFormat format, const Space *space)
{
    Transform file = scaling(format.in_metres ? space->units_per_metre : 1);
    if (format.axes != AXES_OF_WORLD)
        file = transform_compose(&file, &(Transform){.axes = y_up_axes(&space->axes)});
    if (format.axes == AXES_Z_UP)
        file = transform_compose(&file, &(Transform){.axes = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}});
    if (format.axes != AXES_IN_METADATA)
        return node_to_world(scene->mRootNode, &file);

    // An FBX file's root is Assimp's own, so any correction in it would be applied twice.
    Transform correction = fbx_to_y_up_metres(scene->mMetaData);
    return transform_compose(&file, &correction);
}

static Part *add_part(Mesh *mesh, const struct aiScene *scene, const struct aiNode *node,
                      const struct aiMesh *source)
{
    struct aiString material = {0};
    if (source->mMaterialIndex < scene->mNumMaterials)
        aiGetMaterialString(scene->mMaterials[source->mMaterialIndex], AI_MATKEY_NAME, &material);
    if (strcmp(material.data, AI_DEFAULT_MATERIAL_NAME) == 0) // the file names none
        *material.data = '\0';
    Part part = {
        .first_triangle = mesh->triangles->len,
        .object = g_utf8_make_valid(node->mName.length ? node->mName.data : source->mName.data, -1),
        .material = g_utf8_make_valid(material.data, -1),
    };
    g_array_append_val(mesh->parts, part);
    return &g_array_index(mesh->parts, Part, mesh->parts->len - 1);
}

static bool is_in_range(Vec3 point)
{
    return fabs(point.x) <= MESH_COORDINATE_MAX && fabs(point.y) <= MESH_COORDINATE_MAX &&
           fabs(point.z) <= MESH_COORDINATE_MAX;
}

static bool add_vertices(Mesh *mesh, const struct aiMesh *source, const Transform *to_world)
{
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        struct aiVector3D read = source->mVertices[i];
        Vec3 point = transform_point(to_world, (Vec3){read.x, read.y, read.z});
        if (!is_in_range(point))
            return false;
        Vertex vertex = {point.x, point.y, point.z};
        g_array_append_val(mesh->vertices, vertex);
        mesh->bounds = box_including(mesh->bounds, (Vec3){vertex.x, vertex.y, vertex.z});
    }
    return true;
}

static void add_triangles(Mesh *mesh, const struct aiMesh *source, uint32_t first_vertex)
{
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (face->mNumIndices != 3)
            continue;
        Triangle triangle;
        for (int corner = 0; corner < 3; corner++)
            triangle.corners[corner] = first_vertex + face->mIndices[corner];
        g_array_append_val(mesh->triangles, triangle);
    }
}

static bool add_object(Mesh *mesh, const struct aiScene *scene, const struct aiNode *node,
                       const Transform *to_world, GError **error)
{
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *source = scene->mMeshes[node->mMeshes[i]];
        const Part *part = add_part(mesh, scene, node, source);
        add_triangles(mesh, source, mesh->vertices->len);
        if (!add_vertices(mesh, source, to_world))
            return refuse(
                error,
                "object \"%s\" has a vertex that is not a number, or is more than %d units "
                "from the origin",
                part->object, MESH_COORDINATE_MAX);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        Transform child = node_to_world(node->mChildren[i], to_world);
        if (!add_object(mesh, scene, node->mChildren[i], &child, error))
            return false;
    }
    return true;
}

typedef struct {
    uint64_t faces, vertices;
    int depth;
} Census;

static void count(const struct aiScene *scene, const struct aiNode *node, int depth, Census *census)
{
    census->depth = MAX(census->depth, depth);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        census->faces += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
        census->vertices += scene->mMeshes[node->mMeshes[i]]->mNumVertices;
    }
    for (unsigned i = 0; i < node->mNumChildren && depth <= MESH_DEPTH_MAX; i++)
        count(scene, node->mChildren[i], depth + 1, census);
}

// A small file can hold a huge number of instances, so count before making any.
static bool check_size(const struct aiScene *scene, GError **error)
{
    Census census = {0};
    count(scene, scene->mRootNode, 1, &census);
    if (census.depth > MESH_DEPTH_MAX)
        return refuse(error, "objects are nested more than %d deep", MESH_DEPTH_MAX);
    if (census.faces > MESH_TRIANGLES_MAX || census.vertices > 3 * (uint64_t)MESH_TRIANGLES_MAX)
        return refuse(error,
                      "%" G_GUINT64_FORMAT " triangles with %" G_GUINT64_FORMAT
                      " vertices, and the "
                      "limits are %d and %d; export the collision mesh instead",
                      census.faces, census.vertices, MESH_TRIANGLES_MAX, 3 * MESH_TRIANGLES_MAX);
    return true;
}

static bool is_obj(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && g_ascii_strcasecmp(suffix, ".obj") == 0;
}

static GString *read_obj(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t size;
    return g_file_get_contents(path, &text, &size, error) ? obj_respell(text, size, error) : NULL;
}

static const struct aiScene *read_scene(const char *path, GError **error)
{
    g_autoptr(GString) obj = NULL;
    if (is_obj(path) && !(obj = read_obj(path, error)))
        return NULL;

    // Assimp keeps its last error in a global.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);

    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    // Validation is what makes every index in the scene safe to follow.
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
    const struct aiScene *scene =
        obj ? aiImportFileFromMemoryWithProperties(obj->str, obj->len, steps, "obj", options)
            : aiImportFileExWithProperties(path, steps, NULL, options);
    aiReleasePropertyStore(options);
    if (!scene) {
        g_autofree char *reason = g_strchomp(g_utf8_make_valid(aiGetErrorString(), -1));
        (void)refuse(error, "cannot be read as a mesh: %s", g_strdelimit(reason, "\r\n", ' '));
    }

    pthread_mutex_unlock(&lock);
    return scene;
}

bool backend_import(Mesh *mesh, const char *path, const Space *space, GError **error)
{
    const struct aiScene *scene = read_scene(path, error);
    if (!scene)
        return false;
    Transform to_world = root_to_world(scene, format_of(path), space);
    bool added =
        check_size(scene, error) && add_object(mesh, scene, scene->mRootNode, &to_world, error);
    aiReleaseImport(scene);
    return added;
}
