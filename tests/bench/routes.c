// What it costs to follow 256 sounds round the corners of a building.

#include <err.h>
#include <stdio.h>

#include "daemon/acoustics/tracer/tracer.h"
#include "tests/bench/tables.h"
#include "tests/support/plan.h"
#include "tests/support/soundfile.h"

enum { SOUNDS = 256, SECONDS = 20, FRAMES = SECONDS * TRACER_FRAME_RATE };

typedef struct {
    const char *name;
    PlanShape shape;
    int shut; // doors
} Row;

static const Row ROWS[] = {
    {"36 rooms", {6, 6, 1, 7, 0.2, 0.8, 0.45, .radians = 0.3}},
    {"36 rooms, ten doors shut", {6, 6, 1, 7, 0.2, 0.8, 0.45, .radians = 0.3}, 10},
    {"405 rooms", {9, 9, 5, 7, 0.2, 0.8, 0.45, 0.42, 0.3}},
};

typedef struct {
    Plan *plan;
    GArray *walk;
    Soup *leaves;
    TraceSource sources[SOUNDS];
} Site;

static Vec3 listener_at(const Site *site, int frame)
{
    return plan_to_world(site->plan, g_array_index(site->walk, Vec3, frame % site->walk->len));
}

// None of them is on the walk.
static void shut_doors(Site *site, int count)
{
    const GArray *doors = site->plan->doors;
    for (guint i = 0; i < doors->len && count > 0; i += 2) {
        Footprint door = g_array_index(doors, Footprint, i);
        Vec3 low = {door.low[0], 0, door.low[1]},
             high = {door.high[0], PLAN_DOOR_HEIGHT, door.high[1]};
        bool is_passed = false;
        for (guint step = 0; step < site->walk->len; step++)
            is_passed |= vec3_distance(g_array_index(site->walk, Vec3, step),
                                       vec3_between(low, high, 0.5)) < 1;
        if (!is_passed)
            soup_add_box(site->leaves, low, high, 0);
        count -= !is_passed;
    }
    soup_place(site->leaves, site->plan->shape.radians, (Vec3){0});
    g_array_append_vals(site->plan->soup, site->leaves->data, site->leaves->len);
}

static Site site_of(const Row *row)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    Site site = {plan_new(row->shape, random), .leaves = soup_new()};
    site.walk = plan_walk(site.plan, 1.4 * (SECONDS + 2), 1.4 / TRACER_FRAME_RATE, random);
    for (uint32_t i = 0; i < SOUNDS; i++)
        site.sources[i] =
            (TraceSource){i, 1, plan_to_world(site.plan, plan_any_point(site.plan, random))};
    shut_doors(&site, row->shut);
    return site;
}

// The seconds until each sound has its route, and those that an update then takes, with floods.
static void time_tracer(Site *site, double *ready, double *update)
{
    Tracer *tracer = tracer_new(&(Space){{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, 1});
    Scenery *scenery = tracer_scenery(tracer);
    const Soup *soup = site->plan->soup;
    scenery_add_triangles(
        scenery,
        scenery_add(scenery, NULL,
                    &(GeometrySettings){.enabled = true, .db = -18, .lowpass = 1000}),
        "building", (double *)soup->data, soup->len);
    scenery_level(scenery);
    double began = cpu_seconds();
    for (int i = 0; i < SOUNDS; i++)
        tracer_measure(tracer, 0, listener_at(site, 0), &site->sources[i], true);
    *ready = cpu_seconds() - began;

    size_t updates = 0;
    began = cpu_seconds();
    for (int frame = 0; frame < FRAMES; frame++) {
        Vec3 listener = listener_at(site, frame);
        for (int i = 0; i < SOUNDS; i++)
            site->sources[i].level =
                (float)(1 / vec3_distance(listener, site->sources[i].position));
        tracer_submit(tracer, &(TraceJob){listener, .sources = site->sources, SOUNDS});
        updates += tracer_collect(tracer, 0)->passage_count;
    }
    *update = (cpu_seconds() - began) / (double)updates;
    tracer_free(tracer);
}

static const Site *walked;
static Runner plain;
static double spent;

static void add_building(GString *scene)
{
    g_string_append(scene, "[acoustics]\n[geometry building]\nfile = building.obj\n");
}

static void prepare_step(Runner *runner)
{
    Vec3 place = listener_at(walked, runner->updates);
    memcpy(runner->poses[0].position, (float[]){(float)place.x, (float)place.y, (float)place.z},
           sizeof(float[3]));
    plain.prepare(runner);
}

static void update_and_time(Runner *runner)
{
    double began = cpu_seconds();
    plain.update(runner);
    spent += cpu_seconds() - began;
}

// All that the server does but mix, as a share of a core.
static double time_server(const Site *site)
{
    g_autofree char *obj = soup_to_obj(site->plan->soup);
    if (!g_file_set_contents(soundfile_path("building.obj"), obj, -1, NULL))
        err(1, "building.obj");
    Runner *runner = server_open(&(Workload){"routes", SOUNDS, 256, .listener_moves = true,
                                             .is_by_osc = true, .furnish = add_building},
                                 usual_simd());
    walked = site;
    plain = *runner;
    runner->prepare = prepare_step;
    runner->update = update_and_time;
    for (int i = 0; i < SOUNDS; i++) {
        Vec3 place = site->sources[i].position;
        server_send((Server *)runner, "/emitter/%d/teleport %f %f %f", i, place.x, place.y,
                    place.z);
    }
    runner_play(runner, 2 * RATE);
    spent = 0;
    runner_play(runner, SECONDS * RATE);
    runner_close(runner);
    return spent / SECONDS;
}

void print_routes(void)
{
    Table table = {
        "routes", "Routes",
        "256 emitters all over a building, and a listener who walks through it. An update finds "
        "one emitter's route, and includes its share of the search round the listener. The last "
        "column is all but the mixing, with `[acoustics]` on.",
        "level | triangles | all routes found, ms | an update, µs | routes and rooms, % of a core"};
    for (const Row *row = ROWS; row < ROWS + G_N_ELEMENTS(ROWS); row++) {
        if (!table_wants(&table, row->name))
            continue;
        Site site = site_of(row);
        double ready, update;
        time_tracer(&site, &ready, &update);
        printf("| %s | %u | %.0f | %.1f | %.2f |\n", row->name, site.plan->soup->len / 9,
               1e3 * ready, 1e6 * update, 100 * time_server(&site));
        plan_free(site.plan);
        g_array_unref(site.walk);
        g_array_unref(site.leaves);
    }
}
