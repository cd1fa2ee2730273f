// The scene's meshes, tracer settings and detectors, as the tracer wants them.

#include <sys/stat.h>

#include "daemon/control/state.h"

static Space space_of(const Scene *scene)
{
    return (Space){scene->world.axes, scene->world.units_per_metre};
}

static char *stamp_of(const Section *section)
{
    const char *path = section_get(section, KEY_MESH)->words[0];
    struct stat status = {0};
    stat(path, &status);
    return g_strdup_printf("%s %jd %jd.%ld", path, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

GHashTable *tracing_load_meshes(Control *control, const Scene *scene, GError **error)
{
    g_autoptr(GHashTable) meshes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mesh_free);
    Space space = space_of(scene);
    for (guint i = 0; i < scene->sections[KIND_GEOMETRY]->len; i++) {
        Section *section = scene->sections[KIND_GEOMETRY]->pdata[i];
        const Geometry *known = things_find(control, KIND_GEOMETRY, section->name);
        g_autofree char *stamp = stamp_of(section);
        if (known && known->is_loaded && !strcmp(stamp, known->stamp))
            continue;
        const Setting *file = section_get(section, KEY_MESH);
        Mesh *mesh = mesh_load(file->words[0], &space, error);
        if (!mesh) {
            g_prefix_error(error, "%s:%d: ", scene->path, file->line);
            return NULL;
        }
        g_hash_table_insert(meshes, section, mesh);
    }
    return g_steal_pointer(&meshes);
}

static GeometrySettings geometry_settings(const Control *control, const Thing *thing)
{
    Vec3 rotation = thing_point(control, thing, KEY_ROTATION);
    return (GeometrySettings){
        .channel = thing_get(thing, KEY_CHANNEL)->words[0],
        .enabled = thing_number(control, thing, KEY_ENABLED, 0),
        .db = thing_number(control, thing, KEY_WALL_DB, 0),
        .lowpass = thing_number(control, thing, KEY_WALL_LOWPASS, 0),
        .position = thing_point(control, thing, KEY_POSITION),
        .yaw = rotation.x,
        .pitch = rotation.y,
        .roll = rotation.z,
    };
}

static void configure_tracer(Control *control)
{
    const Thing *thing = things_find(control, KIND_TRACER, NULL);
    tracer_configure(
        control->tracing.tracer,
        &(TracerSettings){
            .total_trace_results = (int)thing_number(control, thing, KEY_TOTAL_TRACE_RESULTS, 0),
            .traces_per_frame = (int)thing_number(control, thing, KEY_TRACES_PER_FRAME, 0),
            .horizontal_trace_length = thing_number(control, thing, KEY_HORIZONTAL_TRACE_LENGTH, 0),
            .vertical_trace_length = thing_number(control, thing, KEY_VERTICAL_TRACE_LENGTH, 0),
            .min_hit_distance = thing_number(control, thing, KEY_MIN_HIT_DISTANCE, 0),
            .backtrack_offset = thing_number(control, thing, KEY_BACKTRACK_OFFSET, 0),
            .channel = thing_get(thing, KEY_CHANNEL)->words[0],
            .start_offset = thing_point(control, thing, KEY_START_OFFSET),
            .angle_offset = thing_number(control, thing, KEY_ANGLE_OFFSET, 0),
            .follow_rotation = thing_number(control, thing, KEY_FOLLOW_ROTATION, 0),
        });
}

// They are in the order of their things, which is how a report's values find their parameters.
static void configure_detectors(Control *control)
{
    Detector detectors[DETECTORS_MAX];
    int count = 0;
    FOR_EACH_THING (Thing, thing, control, KIND_DETECTOR)
        if (thing_is_present(thing))
            detectors[count++] = (Detector){(const char *const *)thing_get(thing, KEY_MATCH)->words,
                                            thing_number(control, thing, KEY_HITS, 0),
                                            thing_number(control, thing, KEY_HITS, 1)};
    tracer_set_detectors(control->tracing.tracer, detectors, count);
    control->tracing.report = NULL;
}

void tracing_follow_settings(Control *control, Thing *thing)
{
    if (!control->tracing.tracer)
        return;
    if (thing->kind == KIND_TRACER) {
        configure_tracer(control);
    } else if (thing->kind == KIND_DETECTOR) {
        configure_detectors(control);
    } else if (((Geometry *)thing)->is_loaded) {
        GeometrySettings settings = geometry_settings(control, thing);
        tracer_set_geometry(control->tracing.tracer, ((Geometry *)thing)->number, &settings);
    }
}

static void create_tracer(Control *control)
{
    Space space = space_of(control->scene);
    control->tracing.tracer = tracer_new(&space);
    if (control->has_threads)
        tracer_start(control->tracing.tracer);
    configure_tracer(control);
    configure_detectors(control);
    if (control->tracing.has_begun)
        tracing_begin(control);
}

void tracing_adopt_meshes(Control *control, GHashTable *meshes)
{
    if (!control->tracing.tracer && g_hash_table_size(meshes))
        create_tracer(control);
    FOR_EACH_THING (Geometry, geometry, control, KIND_GEOMETRY) {
        const Section *section = geometry->thing.section;
        gpointer mesh = NULL;
        g_hash_table_steal_extended(meshes, section, NULL, &mesh);
        if (geometry->is_loaded && (mesh || !section)) {
            tracer_remove_geometry(control->tracing.tracer, geometry->number);
            g_clear_pointer(&geometry->stamp, g_free);
            geometry->is_loaded = false;
        }
        if (mesh) {
            GeometrySettings settings = geometry_settings(control, &geometry->thing);
            geometry->number = tracer_add_geometry(control->tracing.tracer, mesh, &settings);
            geometry->stamp = stamp_of(section);
            geometry->is_loaded = true;
        }
    }
}
