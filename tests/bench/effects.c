// What effects cost on a stereo bus, and how evenly that is spread over the periods.

#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/tables.h"

enum { PERIODS = 2000, REPLAYS = 3 };

static const char *const ROWS[][2] = {
    {"a 3 s stereo convolution", "hall"},
    {"four filters and a compressor", "cut low middle high squash"},
    {"a delay", "echo"},
    {"a drive", "warm"},
};

static const char *chain;

void append_effects(GString *scene)
{
    g_string_append(scene, "[effect hall]\ntype = convolution\nfile = hall.wav\n"
                           "[effect cut]\ntype = highpass\nfrequency = 60\n"
                           "[effect low]\ntype = lowshelf\nfrequency = 200\ndb = 3\n"
                           "[effect middle]\ntype = peak\ndb = -4\n"
                           "[effect high]\ntype = highshelf\nfrequency = 6000\ndb = 2\n"
                           "[effect squash]\ntype = compressor\nthreshold = -70\n"
                           "[effect echo]\ntype = delay\nfeedback = 0.5\n"
                           "[effect warm]\ntype = drive\n");
}

static void add_effects(GString *scene)
{
    append_effects(scene);
    g_string_append_printf(scene, "[bus world]\neffects = %s\n", chain);
}

// Each period is taken at its least in several replays, which leaves out the machine's own doing.
static void print_row(const char *name)
{
    static double least[PERIODS];
    double sum = 0;
    for (int replay = 0; replay < REPLAYS; replay++) {
        Runner *runner = server_open(
            &(Workload){.voices = 1, .period = 256, .furnish = add_effects}, usual_simd());
        runner_play(runner, 4 * RATE);
        for (int i = 0; i < PERIODS; i++) {
            double time = runner_play(runner, 1);
            least[i] = replay ? MIN(least[i], time) : time;
        }
        runner_close(runner);
    }
    for (int i = 0; i < PERIODS; i++)
        sum += least[i];
    qsort(least, PERIODS, sizeof *least, compare_times);
    printf("| %s | %.2f | %.1f |\n", name, 100 * sum / (PERIODS * 256.0 / RATE),
           least[PERIODS - 1] / least[PERIODS / 2]);
}

void print_effects(void)
{
    Table table = {"effects", "Effects", "All the mixing of one voice through a stereo bus.",
                   "on the bus | % of a core | worst period, times the median"};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        if (!table_wants(&table, ROWS[i][0]))
            continue;
        chain = ROWS[i][1];
        print_row(ROWS[i][0]);
    }
}
