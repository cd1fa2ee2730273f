#include "daemon/control/level/meshes.h"

#include "daemon/acoustics/backend.h"
#include "daemon/base/log.h"
#include "daemon/control/level/geometry.h"

typedef struct {
    FileStamp stamp;
    bool is_new; // else the mesh that is loaded stays
    Mesh *mesh;  // NULL if it cannot be read
} MeshFile;

struct Meshes {
    GHashTable *files; // by their geometry's name
    World world;       // that the loaded ones are in
    bool is_new_world, has_news;
};

static void free_file(gpointer file)
{
    mesh_free(((MeshFile *)file)->mesh);
    g_free(file);
}

Meshes *meshes_new(const Tree *tree)
{
    Meshes *meshes = g_new(Meshes, 1);
    *meshes = (Meshes){g_hash_table_new_full(name_hash_func, name_equal_func, g_free, free_file),
                       tree->scene->world};
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY)
        if (geometry->thing.section)
            g_hash_table_insert(meshes->files, g_strdup(geometry->thing.name),
                                g_memdup2(&(MeshFile){geometry->stamp}, sizeof(MeshFile)));
    return meshes;
}

void meshes_free(Meshes *meshes)
{
    g_hash_table_unref(meshes->files);
    g_free(meshes);
}

bool meshes_load(Meshes *meshes, const Scene *scene, bool is_forgiving, GError **error)
{
    Space space = {scene->world.axes, scene->world.units_per_metre};
    meshes->is_new_world =
        memcmp((char *)&meshes->world, (char *)&scene->world, sizeof(World)) != 0;
    for (guint i = 0; i < scene->sections[KIND_GEOMETRY]->len; i++) {
        const Section *section = scene->sections[KIND_GEOMETRY]->pdata[i];
        const Setting *path = section_get(section, KEY_MESH);
        if (!path && !backend_is_present(error))
            return false;
        if (!path)
            continue;
        const MeshFile *known = g_hash_table_lookup(meshes->files, section->name);
        if (known && !meshes->is_new_world && !file_has_changed(path->words[0], known->stamp))
            continue;
        // A file that is missing has been forgiven as the scene was read.
        MeshFile file = {file_stamp(path->words[0]), true};
        g_autoptr(GError) fault = NULL;
        file.mesh = file.stamp.inode ? mesh_load(path->words[0], &space, &fault) : NULL;
        if (fault && !is_forgiving)
            return refuse(error, "%s:%d: %s", scene->path, path->line, fault->message);
        if (fault)
            log_limited(LOG_SOUND_FILE, "%s:%d: %s", scene->path, path->line, fault->message);
        meshes->has_news = true;
        g_hash_table_insert(meshes->files, g_strdup(section->name), g_memdup2(&file, sizeof file));
    }
    return true;
}

bool meshes_have_news(const Meshes *meshes)
{
    return meshes->has_news;
}

bool meshes_adopt(Tree *tree, Meshes *meshes)
{
    bool is_new = tree->tracer ? meshes->is_new_world : tree->scene->sections[KIND_GEOMETRY]->len;
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY) {
        const Section *section = geometry->thing.section;
        MeshFile *file = section && section_get(section, KEY_MESH)
                             ? g_hash_table_lookup(meshes->files, section->name)
                             : NULL;
        if (file && !file->is_new)
            continue;
        g_clear_pointer(&geometry->mesh, mesh_free);
        geometry->mesh = file ? g_steal_pointer(&file->mesh) : NULL;
        geometry->stamp = file ? file->stamp : (FileStamp){0};
        if (file && !is_new)
            geometry_reshape(geometry);
    }
    if (is_new)
        geometry_renew_tracer(tree);
    return is_new;
}
