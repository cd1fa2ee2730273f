// earfield beside OpenAL Soft, on each instruction set.

#include <math.h>
#include <stdio.h>

#include "tests/bench/tables.h"

static const Workload WORKLOADS[] = {
    {"static"},
    {"moving", MOVING},
    {"sinc", MOVING, .is_sinc = true},
    {"filtered", MOVING, .is_filtered = true},
    {"surround", MOVING, .layout = "7.1"},
    {"binaural", MOVING, .layout = "binaural"},
    {"virtual", .voices = 64, .emitters = 10000, .pitch_spread = 4, .listener_moves = true},
    {"osc", MOVING, .is_by_osc = true},
    {"listeners", MOVING, .voices = 64, .guests = 15, .layout = "binaural", .listener_moves = true},
    {"listeners-sinc", MOVING, .voices = 64, .guests = 15, .layout = "binaural",
     .listener_moves = true, .is_sinc = true},
};

static const double RACE_SECONDS = 0.8, LEVEL_TOLERANCE_DB = 1;

enum { RUNNERS_MAX = 1 + SIMD_LEVELS }; // the peer comes first

// For each runner.
typedef struct {
    double nanoseconds[RUNNERS_MAX]; // for a frame of one voice
    double db[RUNNERS_MAX];          // its output's RMS over the root of the voice count
} Results;

static int runner_count(void)
{
    return 2 + (int)usual_simd();
}

static Results race(Workload workload, int period)
{
    workload.period = period;
    Runner *runners[RUNNERS_MAX] = {peer_open(&workload)};
    int count = runner_count();
    for (int i = 1; i < count; i++)
        runners[i] = server_open(&workload, i - 1);
    runners_race(runners, count, RACE_SECONDS);
    Results results = {0};
    for (int i = 0; i < count; i++) {
        results.nanoseconds[i] = runners[i]->best * 1e9 / workload.voices / (1 + workload.guests);
        results.db[i] = 20 * log10(runners[i]->rms / sqrt(workload.voices));
        runner_close(runners[i]);
    }
    return results;
}

static void print_each_set(Results results, const char *between)
{
    for (int i = 1; i < runner_count(); i++)
        printf("%s%.1f", i > 1 ? between : " | ", results.nanoseconds[0] / results.nanoseconds[i]);
}

// Unrelated sounds add in power, unless a mixer drops some.
static bool levels_agree(const char *name, Results small, Results large)
{
    bool agree = true;
    for (int i = 0; i < runner_count(); i++) {
        double error = large.db[i] - small.db[i];
        if (fabs(error) < LEVEL_TOLERANCE_DB)
            continue;
        fprintf(stderr, "%s: the level of %s is %.1f dB off the root of the voice count\n", name,
                i ? simd_name(i - 1) : "the peer", error);
        agree = false;
    }
    return agree;
}

static bool print_row(const Workload *workload)
{
    Workload small = *workload, large = *workload;
    if (workload->emitters) {
        small.emitters /= 10;
    } else if (workload->guests) {
        large.voices *= 4;
    } else {
        small.voices = 256;
        large.voices = 2048;
    }
    Results usual = race(small, 256), larger = race(large, 256), hurried = race(small, 64);
    printf("| %s | %.2f", workload->name, usual.nanoseconds[0]);
    print_each_set(usual, " | ");
    print_each_set(larger, ", ");
    print_each_set(hurried, ", ");
    puts(" |");
    return levels_agree(workload->name, usual, larger);
}

bool print_ratios(void)
{
    g_autoptr(GString) columns = g_string_new("workload | OpenAL Soft, ns");
    for (int i = 1; i < runner_count(); i++)
        g_string_append_printf(columns, " | %s", simd_name(i - 1));
    g_string_append(columns, " | a larger scene | period 64");
    Table table = {
        "ratios", "Beside OpenAL Soft",
        "How many times faster earfield is, on each instruction set. The nanoseconds are for a "
        "frame of one voice. The last two columns list the same sets in the same order.",
        columns->str};
    bool is_sound = true;
    for (size_t i = 0; i < G_N_ELEMENTS(WORKLOADS); i++)
        if (table_wants(&table, WORKLOADS[i].name))
            is_sound &= print_row(&WORKLOADS[i]);
    return is_sound;
}
