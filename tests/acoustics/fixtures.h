// Small levels, written as OBJ files, for the tests of the tracer.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "daemon/acoustics/backend.h"
#include "daemon/acoustics/tracer/tracer.h"
#include "tests/support/plan.h"

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

#define assert_near(value, expected, tolerance)                         \
    do {                                                                \
        double measured = (value), wanted = (expected);                 \
        if (!(fabs(measured - wanted) <= (tolerance)))                  \
            fail_msg("%s is %.9g, not %.9g", #value, measured, wanted); \
    } while (0)

#define assert_at(point, ...) \
    assert_near(vec3_length(vec3_sub(point, (Vec3){__VA_ARGS__})), 0, 1e-3)

static const Space OPENGL = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, 1};
static const Space UNITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 1};
static const Space UNREAL = {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, 100};
static const Space BLENDER = {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, 1};

static const GeometrySettings WALL = {.enabled = true, .db = -20, .lowpass = 500};

static inline TracerSettings usual_settings(const Space *space)
{
    double metre = space->units_per_metre;
    return (TracerSettings){
        .total_trace_results = 16,
        .traces_per_frame = 2,
        .horizontal_trace_length = 20 * metre,
        .vertical_trace_length = 20 * metre,
        .min_hit_distance = 0.5 * metre,
        .backtrack_offset = 0.25 * metre,
    };
}

static inline Tracer *usual_tracer(const Space *space)
{
    Tracer *tracer = tracer_new(space);
    TracerSettings settings = usual_settings(space);
    tracer_configure(tracer, &settings);
    return tracer;
}

static inline void need_geometry(void)
{
    if (!backend_is_present(NULL))
        skip();
}

// From the package assimp-testmodels.
#define MODELS "/usr/share/assimp/models/"

static inline const char *need_model(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        skip();
    return path;
}

// Loads text as a file whose name ends with `suffix`.
static inline Mesh *load_text(const char *text, const char *suffix, const Space *space,
                              GError **error)
{
    g_autofree char *pattern = g_strconcat("earfield-XXXXXX", suffix, NULL);
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(pattern, &path, NULL);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
    Mesh *mesh = mesh_load(path, space, error);
    g_autoptr(Mesh) unindexed = mesh_read(path, space, NULL);
    assert_int_equal(unindexed != NULL, mesh != NULL);
    g_unlink(path);
    return mesh;
}

static inline GString *obj_new(void)
{
    need_geometry();
    return g_string_new(NULL);
}

// A box between two corners. It may be flat.
static inline GString *obj_box(GString *obj, const char *name, Vec3 a, Vec3 b)
{
    g_string_append_printf(obj, "o %s\n", name);
    for (int i = 0; i < 8; i++)
        g_string_append_printf(obj, "v %f %f %f\n", i & 1 ? b.x : a.x, i & 2 ? b.y : a.y,
                               i & 4 ? b.z : a.z);
    return g_string_append(obj, "f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\n"
                                "f -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -5 -1 -3\n");
}

// Frees `obj`.
static inline int add_obj(Tracer *tracer, GString *obj, const GeometrySettings *settings)
{
    Mesh *mesh = load_text(obj->str, ".obj", &OPENGL, NULL);
    g_string_free(obj, TRUE);
    assert_non_null(mesh);
    return scenery_add(tracer_scenery(tracer), mesh, settings);
}

static inline int add_box(Tracer *tracer, Vec3 a, Vec3 b, const GeometrySettings *settings)
{
    return add_obj(tracer, obj_box(obj_new(), "box", a, b), settings);
}

static inline Tracer *new_tracer(const Space *space)
{
    need_geometry();
    return usual_tracer(space);
}

static inline int add_soup(Tracer *tracer, const Soup *soup, const GeometrySettings *settings)
{
    int geometry = scenery_add(tracer_scenery(tracer), NULL, settings);
    scenery_add_triangles(tracer_scenery(tracer), geometry, "soup", (double *)soup->data,
                          soup->len);
    return geometry;
}

// As for a sound that starts.
static inline Passage measure(Tracer *tracer, Vec3 listener, Vec3 position, float size)
{
    static uint32_t births;
    return tracer_measure(tracer, 0, listener, &(TraceSource){0, ++births, position, size}, true);
}

static inline const TraceReport *step(Tracer *tracer, Vec3 listener)
{
    tracer_submit(tracer, &(TraceJob){.listener = listener, .facing = OPENGL.axes});
    return tracer_collect(tracer, 0);
}

// Half a second later.
static inline const TraceReport *settle(Tracer *tracer, Vec3 listener)
{
    for (int frame = 1; frame < TRACER_FRAME_RATE / 2; frame++)
        step(tracer, listener);
    return step(tracer, listener);
}
