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

// For each runner: its output's RMS over the root of the voice count.
typedef struct {
    double db[RUNNERS_MAX];
} Levels;

static int runner_count(void)
{
    return 2 + (int)usual_simd();
}

static Levels print_row(const Workload *workload)
{
    Runner *runners[RUNNERS_MAX] = {peer_open(workload)};
    int count = runner_count();
    for (int i = 1; i < count; i++)
        runners[i] = server_open(workload, i - 1);
    runners_race(runners, count, RACE_SECONDS);

    double peer = runners[0]->best, to_ns = 1e9 / workload->voices / (1 + workload->guests);
    printf("| %s | %d", workload->name, workload->voices);
    if (workload->emitters)
        printf(" of %d", workload->emitters);
    printf(" | %d | %.2f |", workload->period, peer * to_ns);
    Levels levels = {0};
    for (int i = 0; i < count; i++) {
        if (i > 0)
            printf(" %.2f (%.1fx) |", runners[i]->best * to_ns, peer / runners[i]->best);
        levels.db[i] = 20 * log10(runners[i]->rms / sqrt(workload->voices));
        runner_close(runners[i]);
    }
    putchar('\n');
    return levels;
}

// Unrelated sounds add in power, unless a mixer drops some.
static bool levels_agree(const char *name, Levels small, Levels large)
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

static bool print_both_sizes(Workload workload, int period)
{
    workload.period = period;
    Workload small = workload, large = workload;
    if (workload.emitters) {
        small.emitters /= 10;
    } else if (workload.guests) {
        large.voices *= 4;
    } else {
        small.voices = 256;
        large.voices = 2048;
    }
    Levels levels = print_row(&small);
    return levels_agree(workload.name, levels, print_row(&large));
}

static void print_heading(void)
{
    printf("\n### Beside OpenAL Soft\n\nNanoseconds for a frame of one voice, and how many times "
           "faster than the peer that is.\n\n| workload | voices | period | peer |");
    for (int i = 1; i < runner_count(); i++)
        printf(" %s |", simd_name(i - 1));
    printf("\n|---|--:|--:|");
    for (int i = 0; i < runner_count(); i++)
        printf("--:|");
    putchar('\n');
}

bool print_ratios(void)
{
    bool is_sound = true;
    int printed = 0;
    for (int period = 256; period >= 64; period /= 4) {
        for (size_t i = 0; i < G_N_ELEMENTS(WORKLOADS); i++) {
            if (!is_wanted("ratios", WORKLOADS[i].name))
                continue;
            if (printed++ == 0)
                print_heading();
            is_sound &= print_both_sizes(WORKLOADS[i], period);
        }
    }
    return is_sound;
}
