// earfield alone: what each feature costs, and how the cost grows with size.

#include <math.h>
#include <stdio.h>

#include "tests/bench/assets.h"
#include "tests/bench/tables.h"

#define USUAL .voices = 256, .period = 256

static const double RACE_SECONDS = 0.3;

static void add_curves(GString *scene)
{
    g_string_append(scene, "[curve swell]\ninput = attack_time\noutput = db\n"
                           "points = 0 -12 fast, 3600 0\n"
                           "[curve air]\ninput = distance\noutput = db\n"
                           "points = 0 0, 10 -2 smooth, 30 -9\n");
}

static void keep_fading(Server *server, int update)
{
    if (update % 60 == 0)
        server_send(server, "/tag/all/fade %g 1", update / 60 % 2 ? 1 : 0.3);
}

// Four rings of sixteen.
static void add_dome(GString *scene)
{
    for (int i = 0; i < 64; i++) {
        int ring = i / 16;
        double azimuth = (i + ring / 2.0) * M_PI / 8, elevation = 0.4 * (ring - 1);
        g_string_append_printf(scene, "[speaker s%d]\nposition = %f %f %f\n", i,
                               5 * cos(elevation) * sin(azimuth), 5 * sin(elevation),
                               5 * cos(elevation) * cos(azimuth));
    }
}

static void add_dome_by_distance(GString *scene)
{
    g_string_append(scene, "panning = dbap\n");
    add_dome(scene);
}

static void add_delayed_speakers(GString *scene)
{
    g_string_append(scene, "[speaker l]\nposition = -1 0 -1\ndelay = 0.002\ndb = -1\n"
                           "[speaker r]\nposition = 1 0 -1\ndelay = 0.003\ndb = -2\n");
}

static void add_subwoofer(GString *scene)
{
    g_string_append(scene, "[speaker sub]\nsubwoofer = yes\n");
}

static void add_field(GString *scene)
{
    g_string_append(scene, "[ambience field]\nsound = field\nambix = yes\n");
}

static void add_field_on_dome(GString *scene)
{
    add_dome(scene);
    add_field(scene);
}

static void bring_near(GString *scene)
{
    g_string_append(scene, "[world]\nunits_per_metre = 50\n");
}

static void add_zones(GString *scene)
{
    for (int i = 0; i < 1000; i++)
        g_string_append_printf(scene, "[ambience a%d]\nsound = loop%d\nbox = %d 0 %d 8 8 8\n", i,
                               i % LOOP_COUNT, i % 32 * 10 - 160, i / 32 * 10 - 160);
}

static void overload(GString *scene)
{
    g_string_append(scene, "ceiling = -60\n");
}

static void fire_shots(Server *server, int update)
{
    for (int i = 0; i < 100; i++)
        server_send(server, "/play shot %d 0 %d pitch %d", i % 10 - 5, i / 10 - 5, update % 5);
}

static const Workload FEATURES[] = {
    {"two curves and a fading tag", USUAL, MOVING, .properties = "curves = swell air\ntags = all\n",
     .furnish = add_curves, .act = keep_fading},
    {"a walking, turning listener", USUAL, MOVING, .listener_moves = true},
    {"Doppler", USUAL, MOVING, .properties = "doppler = 1\n"},
    {"a high-pass on each", USUAL, MOVING, .properties = "highpass = 200\n"},
    {"a send from each", USUAL, MOVING, .properties = "send/master = 0.5\n"},
    {"cones", USUAL, MOVING, .properties = "cone = 60 240 0.3\n"},
    {"stereo files", USUAL, MOVING, .files = "pair"},
    {"loops of 50 frames", USUAL, MOVING, .files = "tiny"},
    {"pitch -24", USUAL, .sources_move = true, .pitch = -24},
    {"pitch +12", USUAL, .sources_move = true, .pitch = 12},
    {"pitch +24", USUAL, .sources_move = true, .pitch = 24},
    {"sinc at pitch -24", USUAL, .sources_move = true, .pitch = -24, .is_sinc = true},
    {"sinc at pitch +12", USUAL, .sources_move = true, .pitch = 12, .is_sinc = true},
    {"sinc at pitch +24", USUAL, .sources_move = true, .pitch = 24, .is_sinc = true},
    {"6,000 one-shots of 20 ms a second", USUAL, MOVING, .act = fire_shots},
    {"1,000 zones", USUAL, MOVING, .listener_moves = true, .furnish = add_zones},
    {"the limiter at work", USUAL, MOVING, .furnish = overload},
    {"delayed speakers", USUAL, MOVING, .layout = "custom", .furnish = add_delayed_speakers},
    {"a subwoofer", USUAL, MOVING, .furnish = add_subwoofer},
    {"headphones", USUAL, MOVING, .layout = "binaural"},
    {"headphones, all within a metre", USUAL, MOVING, .layout = "binaural", .furnish = bring_near},
    {"headphones and a turning third-order bed", USUAL, MOVING, .layout = "binaural",
     .listener_moves = true, .furnish = add_field},
    {"third-order AmbiX", USUAL, MOVING, .layout = "ambix3"},
    {"64 speakers", USUAL, MOVING, .layout = "custom", .furnish = add_dome},
    {"64 speakers and a turning third-order bed", USUAL, MOVING, .layout = "custom",
     .listener_moves = true, .furnish = add_field_on_dome},
    {"64 speakers by DBAP", USUAL, MOVING, .layout = "custom", .furnish = add_dome_by_distance},
};

static double percent_of_core(double seconds_a_frame)
{
    return 100 * seconds_a_frame * RATE;
}

static double seconds_a_frame(const Workload *workload)
{
    Runner *runner = server_open(workload, usual_simd());
    runners_race(&runner, 1, RACE_SECONDS);
    double best = runner->best;
    runner_close(runner);
    return best;
}

void print_features(void)
{
    Table table = {"features", "Features", "Each is added to the workload `moving`.",
                   "256 moving voices, with | % of a core | times the cost without"};
    Runner *plain = NULL;
    for (const Workload *row = FEATURES; row < FEATURES + G_N_ELEMENTS(FEATURES); row++) {
        if (!table_wants(&table, row->name))
            continue;
        if (!plain)
            plain = server_open(&(Workload){USUAL, MOVING}, usual_simd());
        Runner *runner = server_open(row, usual_simd());
        runners_race((Runner *[]){plain, runner}, 2, RACE_SECONDS);
        printf("| %s | %.2f | %.2f |\n", row->name, percent_of_core(runner->best),
               runner->best / plain->best);
        runner_close(runner);
    }
    if (plain)
        runner_close(plain);
}

void print_emitters(void)
{
    Table table = {"emitters", "Emitters",
                   "Loops, 64 of them in range of a walking listener, by the default resampler.",
                   "emitters | % of a core | under a fading tag"};
    if (!table_wants(&table, NULL))
        return;
    for (int count = 1000; count <= 100000; count *= 10) {
        Workload plain = {.voices = 64,
                          .period = 256,
                          .emitters = count,
                          .pitch_spread = 4,
                          .is_sinc = true,
                          .listener_moves = true};
        Workload fading = plain;
        fading.properties = "tags = all\n";
        fading.act = keep_fading;
        printf("| %d | %.2f | %.2f |\n", count, percent_of_core(seconds_a_frame(&plain)),
               percent_of_core(seconds_a_frame(&fading)));
    }
}

static void add_forest(GString *scene)
{
    g_string_append(scene, "[geometry forest]\nfile = forest.obj\n");
}

// Rays are not spread evenly over time, so this takes a mean.
static void print_tracer_row(const Workload *workload)
{
    double began = cpu_seconds();
    Runner *runner = server_open(workload, usual_simd());
    double loading = cpu_seconds() - began;
    runner_play(runner, RATE);
    printf("| %s | %.2f | %.2f |\n", workload->name,
           percent_of_core(runner_play(runner, 10 * RATE) / (10 * RATE)), loading);
    runner_close(runner);
}

void print_tracer(void)
{
    Table table = {"tracer", "Tracer and occlusion",
                   "256 moving emitters and a walking listener. The control thread, the tracer and "
                   "the mix are all counted.",
                   "geometry | % of a core | seconds to start"};
    if (!table_wants(&table, NULL))
        return;
    assets_write_forest("forest.obj");
    Workload workload = {"none", USUAL, MOVING, .listener_moves = true, .is_by_osc = true};
    print_tracer_row(&workload);
    workload.name = "a million triangles";
    workload.furnish = add_forest;
    print_tracer_row(&workload);
}

void print_sizes(void)
{
    Table table = {"sizes", "Voices and periods", "Nanoseconds for a frame of one moving voice.",
                   "voices | period 32 | 128 | 512 | 2048"};
    if (!table_wants(&table, NULL))
        return;
    for (int voices = 16; voices <= 4096; voices *= 4) {
        printf("| %d |", voices);
        for (int period = 32; period <= 2048; period *= 4)
            printf(" %.2f |",
                   1e9 / voices *
                       seconds_a_frame(&(Workload){.voices = voices, .period = period, MOVING}));
        putchar('\n');
    }
}
