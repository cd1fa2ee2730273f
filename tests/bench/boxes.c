// A level in which everything moves.

#include <math.h>
#include <stdio.h>

#include "daemon/acoustics/tracer/tracer.h"
#include "protocol/osc/packet.h"
#include "tests/bench/tables.h"

static Runner plain; // before its functions were replaced
static double spent;

// Crates that drift about a yard, with 16 square metres for each.
static struct {
    int count;
    bool is_by_osc;
    GPtrArray *bundles;
} yard;

static Vec3 crate_at(int index, double seconds)
{
    int side = (int)ceil(sqrt(yard.count)), row = index / side;
    double angle = index + seconds;
    return (Vec3){4 * (index % side - side / 2.0) + cos(angle), -0.7,
                  4 * (row - side / 2.0) + sin(angle)};
}

static void add_yard(GString *scene)
{
    g_string_append(scene, "[acoustics]\n[geometry ground]\nbox = 0 -1.7 0 500 0 500\n");
    for (int i = 0; !yard.is_by_osc && i < yard.count; i++) {
        Vec3 place = crate_at(i, 0);
        g_string_append_printf(scene, "[geometry %d]\nbox = 0 0 0 1 2 1\nposition = %f %f %f\n", i,
                               place.x, place.y, place.z);
    }
}

// By OSC, each crate is placed in each frame. Those of the scene are each given a glide once a
// second.
static void prepare_crates(Runner *runner)
{
    enum { BUNDLE_MESSAGES = 32 };
    int step = yard.is_by_osc ? 1 : TRACER_FRAME_RATE;
    g_ptr_array_set_size(yard.bundles, 0);
    for (int i = runner->updates % step, count = 0; i < yard.count; i += step, count++) {
        if (count % BUNDLE_MESSAGES == 0) {
            g_ptr_array_add(yard.bundles, g_byte_array_new());
            osc_begin_bundle(yard.bundles->pdata[yard.bundles->len - 1], TIMETAG_NOW);
        }
        char address[40];
        g_snprintf(address, sizeof address, "/geometry/%d/position", i);
        Vec3 place = crate_at(i, (double)(runner->updates + step) / TRACER_FRAME_RATE);
        Message message = MESSAGE(address, FLOAT_ATOM(place.x), FLOAT_ATOM(place.y),
                                  FLOAT_ATOM(place.z), FLOAT_ATOM(1));
        message.count -= yard.is_by_osc;
        osc_append_element(yard.bundles->pdata[yard.bundles->len - 1], &message);
    }
    plain.prepare(runner);
}

static void update_crates(Runner *runner)
{
    double began = cpu_seconds();
    plain.update(runner);
    for (guint i = 0; i < yard.bundles->len; i++)
        server_receive((Server *)runner, yard.bundles->pdata[i]);
    spent += cpu_seconds() - began;
}

static void print_yard(const char *name, int count, bool is_by_osc)
{
    enum { YARD_SECONDS = 3 };
    static Table table = {"boxes", "Moving boxes",
                          "64 moving emitters and a walking listener, among crates that all move "
                          "all the time, with `[acoustics]` on. All but the mixing is counted.",
                          "crates | seconds to make them | % of a core"};
    if (!table_wants(&table, name))
        return;
    yard.count = count;
    yard.is_by_osc = is_by_osc;
    yard.bundles = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    double began = cpu_seconds();
    Runner *runner =
        server_open(&(Workload){"boxes", 64, 256, MOVING, .listener_moves = true, .is_level = true,
                                .is_by_osc = true, .furnish = add_yard},
                    usual_simd());
    for (int i = 0; is_by_osc && i < count; i++) {
        Vec3 place = crate_at(i, 0);
        server_send((Server *)runner, "/geometry/%d/box 0 0 0 1 2 1", i);
        server_send((Server *)runner, "/geometry/%d/position %f %f %f", i, place.x, place.y,
                    place.z);
    }
    plain = *runner;
    runner->prepare = prepare_crates;
    runner->update = update_crates;
    runner_play(runner, 2 * UPDATE_FRAMES);
    double making = cpu_seconds() - began;
    runner_play(runner, RATE);
    spent = 0;
    runner_play(runner, YARD_SECONDS * RATE);
    printf("| %s | %.2f | %.1f |\n", name, making, 100 * spent / YARD_SECONDS);
    runner_close(runner);
    g_ptr_array_unref(yard.bundles);
}

void print_boxes(void)
{
    print_yard("1,000 by OSC", 1000, true);
    print_yard("1,000 that glide", 1000, false);
    print_yard("10,000 by OSC", 10000, true);
    print_yard("10,000 that glide", 10000, false);
}
