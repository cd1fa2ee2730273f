// One whole game, since nobody runs a feature alone.

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/tables.h"
#include "tests/support/building.h"

enum { EMITTERS = 5000, AUDIBLE = 200, BUSES = 8, PERIODS = 4000, REPLAYS = 3 };

static void add_desk(GString *scene)
{
    static const char *const chains[BUSES] = {"cut squash",  "cut high",   "warm squash", "echo",
                                              "middle high", "cut middle", "high squash", "hall"};
    append_effects(scene);
    for (int i = 0; i < BUSES; i++)
        g_string_append_printf(scene, "[bus b%d]\nparent = world\neffects = %s\n", i, chains[i]);
}

// The rest are small sounds all over the storey, such as drips and torches.
static void add_level(GString *scene)
{
    g_string_append(scene, "[acoustics]\n");
    building_begin(scene, "building", 0.12, 0.15, 0.2);
    g_string_append(scene, "position = -24.5 -1.5 -24.5\n");
    building_add_storey(scene, 6);
    add_desk(scene);
    g_string_append(scene, "[emitter music]\nsound = pair0\nloop = yes\nstream = yes\n");
    for (int i = 0; i < EMITTERS - AUDIBLE - 1; i++)
        g_string_append_printf(
            scene,
            "[emitter small%d]\nsound = loop%d\nloop = yes\nposition = %g 1.2 %g\n"
            "min_distance = 0.3\nmax_distance = 1.3\n",
            i, i % LOOP_COUNT, i % 70 * 0.59 - 24, (int)(i / 70) * 0.59 - 24);
}

static double resident_megabytes(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/statm", &text, NULL, NULL);
    return strtod(strchr(text, ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static void (*render)(Runner *runner);
static double rendering; // the seconds of the last period

static void render_and_time(Runner *runner)
{
    double began = cpu_seconds();
    render(runner);
    rendering = cpu_seconds() - began;
}

static Runner *open_game(SimdLevel simd)
{
    Runner *runner = server_open(&(Workload){.voices = AUDIBLE,
                                             .period = 256,
                                             MOVING,
                                             .layout = "binaural",
                                             .is_sinc = true,
                                             .listener_moves = true,
                                             .is_level = true,
                                             .is_by_osc = true,
                                             .furnish = add_level},
                                 simd);
    for (int i = 0; i < AUDIBLE; i++)
        server_send((Server *)runner, "/emitter/%d/bus b%d", i, i % BUSES);
    render = runner->render;
    runner->render = render_and_time;
    runner_play(runner, RATE);
    return runner;
}

// Each period is taken at its least in several replays, which leaves out the machine's own doing.
static void print_row(SimdLevel simd)
{
    static double whole[PERIODS], mixing[PERIODS];
    double megabytes = 0, all = 0, mixed = 0;
    for (int replay = 0; replay < REPLAYS; replay++) {
        malloc_trim(0);
        double before = resident_megabytes();
        Runner *runner = open_game(simd);
        for (int i = 0; i < PERIODS; i++) {
            double time = runner_play(runner, 1);
            whole[i] = replay ? MIN(whole[i], time) : time;
            mixing[i] = replay ? MIN(mixing[i], rendering) : rendering;
        }
        megabytes = MAX(megabytes, resident_megabytes() - before);
        runner_close(runner);
    }
    for (int i = 0; i < PERIODS; i++) {
        all += whole[i];
        mixed += mixing[i];
    }
    qsort(mixing, PERIODS, sizeof *mixing, compare_times);
    double scale = 100.0 * RATE / 256 / PERIODS;
    printf("| %s | %.1f | %.1f | %.1f | %.0f |\n", simd_name(simd), all * scale, mixed * scale,
           mixing[PERIODS - 1 - PERIODS / 1000] / mixing[PERIODS / 2], megabytes);
}

void print_game(void)
{
    Table table = {
        "game", "One whole game",
        "5,000 emitters in 36 rooms, with bending, reflections and reverb. 200 are heard, pitched "
        "by the default resampler, on headphones, and move by OSC 60 times a second. Eight buses "
        "have effects, and music streams. The work of every thread is counted.",
        "instruction set | % of a core | of that, the audio thread | 99.9% of periods, times the "
        "median | MB"};
    if (!table_wants(&table, NULL))
        return;
    for (SimdLevel simd = 0; simd <= usual_simd(); simd++)
        print_row(simd);
}
