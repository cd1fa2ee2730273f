// The caller's side of the tracer: the settings and the geometry as they are now.
#include "daemon/acoustics/tracer.h"

#include "daemon/acoustics/occlusion.h"
#include "daemon/acoustics/worker.h"
#include "protocol/text/name.h"

struct Tracer {
    Space space;
    SurveyPlan plan;
    GArray *obstacles;  // by geometry number; an unused one has no mesh
    GPtrArray *matches; // each detector's substrings
    Worker *worker;
};

static Obstacle *obstacle_at(const Tracer *tracer, unsigned geometry)
{
    return &g_array_index(tracer->obstacles, Obstacle, geometry);
}

static Level level_of(const Tracer *tracer)
{
    return (Level){&tracer->space, (const Obstacle *)tracer->obstacles->data,
                   tracer->obstacles->len};
}

Tracer *tracer_new(const Space *space)
{
    Tracer *tracer = g_new0(Tracer, 1);
    tracer->space = *space;
    tracer->obstacles = g_array_new(FALSE, TRUE, sizeof(Obstacle));
    tracer->matches = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    tracer->worker = worker_new();
    tracer_configure(tracer, &(TracerSettings){0});
    return tracer;
}

bool tracer_start(Tracer *tracer)
{
    return worker_start(tracer->worker);
}

void tracer_free(Tracer *tracer)
{
    if (!tracer)
        return;
    worker_free(tracer->worker);
    for (unsigned i = 0; i < tracer->obstacles->len; i++)
        mesh_free(obstacle_at(tracer, i)->mesh);
    g_array_unref(tracer->obstacles);
    g_ptr_array_unref(tracer->matches);
    g_free(tracer);
}

void tracer_configure(Tracer *tracer, const TracerSettings *settings)
{
    tracer->plan = (SurveyPlan){*settings, channel_named(settings->channel)};
    TracerSettings *kept = &tracer->plan.settings;
    kept->channel = NULL;
    kept->total_trace_results = CLAMP(kept->total_trace_results, 1, TRACES_MAX);
    kept->traces_per_frame = CLAMP(kept->traces_per_frame, 1, TRACES_MAX);
}

static bool contains_any(const char *name, char *const *substrings)
{
    g_autofree char *folded = name_fold(name);
    for (; *substrings; substrings++)
        if (**substrings && strstr(folded, *substrings))
            return true;
    return false;
}

static void match_detectors(const Tracer *tracer, Mesh *mesh)
{
    for (unsigned i = 0; i < mesh->parts->len; i++) {
        Part *part = &g_array_index(mesh->parts, Part, i);
        part->detectors = 0;
        for (unsigned detector = 0; detector < tracer->matches->len; detector++) {
            char *const *match = tracer->matches->pdata[detector];
            if (contains_any(part->object, match) || contains_any(part->material, match))
                part->detectors |= UINT64_C(1) << detector;
        }
    }
}

static char **folded_copy(const char *const *strings)
{
    char **copy = g_new0(char *, g_strv_length((char **)strings) + 1);
    for (int i = 0; strings[i]; i++)
        copy[i] = name_fold(strings[i]);
    return copy;
}

void tracer_set_detectors(Tracer *tracer, const Detector *detectors, int count)
{
    count = MIN(count, DETECTORS_MAX);
    worker_set_detectors(tracer->worker, detectors, count);
    g_ptr_array_set_size(tracer->matches, 0);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(tracer->matches, (void *)folded_copy(detectors[i].match));
    for (unsigned i = 0; i < tracer->obstacles->len; i++)
        if (obstacle_at(tracer, i)->mesh)
            match_detectors(tracer, obstacle_at(tracer, i)->mesh);
}

int tracer_add_geometry(Tracer *tracer, Mesh *mesh, const GeometrySettings *settings)
{
    unsigned geometry = 0;
    while (geometry < tracer->obstacles->len && obstacle_at(tracer, geometry)->mesh)
        geometry++;
    if (geometry == GEOMETRIES_MAX) {
        mesh_free(mesh);
        return -1;
    }
    if (geometry == tracer->obstacles->len)
        g_array_set_size(tracer->obstacles, geometry + 1);
    match_detectors(tracer, mesh);
    *obstacle_at(tracer, geometry) = obstacle_make(mesh, settings, &tracer->space);
    return geometry;
}

void tracer_set_geometry(Tracer *tracer, int geometry, const GeometrySettings *settings)
{
    Obstacle *obstacle = obstacle_at(tracer, geometry);
    *obstacle = obstacle_make(obstacle->mesh, settings, &tracer->space);
}

void tracer_remove_geometry(Tracer *tracer, int geometry)
{
    worker_drain(tracer->worker);
    mesh_free(obstacle_at(tracer, geometry)->mesh);
    *obstacle_at(tracer, geometry) = (Obstacle){0};
}

void tracer_submit(Tracer *tracer, const TraceJob *job)
{
    Level level = level_of(tracer);
    worker_submit(tracer->worker, job, &tracer->plan, &level);
}

const TraceReport *tracer_collect(Tracer *tracer)
{
    return worker_collect(tracer->worker);
}

Occlusion tracer_occlusion_now(const Tracer *tracer, Vec3 listener, Vec3 position, float size)
{
    Level level = level_of(tracer);
    return occlusion_measure(&level, listener, position, size);
}

Level *tracer_copy_level(const Tracer *tracer)
{
    Level level = level_of(tracer);
    level.space = g_memdup2(level.space, sizeof(Space));
    level.obstacles = g_memdup2(level.obstacles, level.count * sizeof(Obstacle));
    for (int i = 0; i < level.count; i++)
        if (level.obstacles[i].mesh)
            g_atomic_rc_box_acquire(level.obstacles[i].mesh);
    return g_memdup2(&level, sizeof level);
}

void level_free(Level *level)
{
    for (int i = 0; i < level->count; i++)
        mesh_free(level->obstacles[i].mesh);
    g_free((void *)level->obstacles);
    g_free((void *)level->space);
    g_free(level);
}
