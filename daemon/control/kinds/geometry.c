#include "daemon/control/kinds/geometry.h"

#include "daemon/acoustics/tracer.h"
#include "daemon/base/log.h"
#include "daemon/control/kinds/param.h"
#include "daemon/control/things/values.h"
#include "daemon/model/rules.h"

typedef struct {
    FileStamp stamp;
    Mesh *mesh; // NULL if the one that is loaded stays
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
        const MeshFile *known = g_hash_table_lookup(meshes->files, section->name);
        if (known && !meshes->is_new_world && !file_has_changed(path->words[0], known->stamp))
            continue;
        // A file that is missing has been forgiven as the scene was read.
        MeshFile file = {file_stamp(path->words[0])};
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

static GeometrySettings settings_of(const Thing *thing)
{
    Vec3 rotation = thing_point(thing, KEY_ROTATION);
    return (GeometrySettings){
        .channel = thing_get(thing, KEY_CHANNEL)->words[0],
        .enabled = thing_number(thing, KEY_ENABLED),
        .db = thing_number(thing, KEY_WALL_DB),
        .lowpass = thing_number(thing, KEY_WALL_LOWPASS),
        .position = thing_point(thing, KEY_POSITION),
        .yaw = rotation.x,
        .pitch = rotation.y,
        .roll = rotation.z,
    };
}

bool meshes_adopt(Tree *tree, Meshes *meshes)
{
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY) {
        const MeshFile *file = g_hash_table_lookup(meshes->files, geometry->thing.name);
        bool stays = geometry->thing.section && !meshes->is_new_world && file && !file->mesh;
        if (geometry->is_loaded && !stays)
            tracer_remove_geometry(tree->tracer, geometry->number);
        geometry->is_loaded &= stays;
    }
    bool is_new = tree->tracer ? meshes->is_new_world : tree->scene->sections[KIND_GEOMETRY]->len;
    if (is_new) {
        tracer_free(tree->tracer);
        tree->tracer =
            tracer_new(&(Space){tree->scene->world.axes, tree->scene->world.units_per_metre});
        if (tree->tasks.is_sliced)
            tracer_start(tree->tracer);
    }
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY) {
        MeshFile *file = g_hash_table_lookup(meshes->files, geometry->thing.name);
        geometry->stamp = file ? file->stamp : (FileStamp){0};
        if (!file || !file->mesh)
            continue;
        GeometrySettings settings = settings_of(&geometry->thing);
        geometry->number =
            tracer_add_geometry(tree->tracer, g_steal_pointer(&file->mesh), &settings);
        geometry->is_loaded = true;
    }
    return is_new;
}

static void forget_param(Tree *tree, const char *name, Frame frames)
{
    Thing *param = things_find(tree, KIND_PARAM, name);
    if (param)
        param_return_to_default(param, (double)frames / tree->timeline.rate);
}

void geometry_forget_params(Thing *thing, Frame frames)
{
    thing_mark(thing);
    if (thing->kind == KIND_DETECTOR)
        return forget_param(thing->tree, thing->name, frames);
    forget_param(thing->tree, INDOORINESS, frames);
    FOR_EACH_THING (Thing, detector, thing->tree, KIND_DETECTOR)
        if (detector->section)
            forget_param(thing->tree, detector->name, frames);
}

static void apply(Thing *thing, KeyId key G_GNUC_UNUSED, Pace pace G_GNUC_UNUSED)
{
    GeometrySettings settings = settings_of(thing);
    if (((Geometry *)thing)->is_loaded)
        tracer_set_geometry(thing->tree->tracer, ((Geometry *)thing)->number, &settings);
}

const KindRow GEOMETRY_ROW = {KIND_GEOMETRY, sizeof(Geometry), .remove = geometry_forget_params,
                              .apply = apply};
