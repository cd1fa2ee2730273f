// The worst periods, which are the ones that people hear.

#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/tables.h"

#define CROWD .voices = 1024, .period = 256, MOVING

enum { PERIODS = 4000, REPLAYS = 3 };

static void spawn_bursts(Server *server, int update)
{
    for (int i = 0; update % 60 == 30 && i < 1000; i++)
        server_send(server, "/play shot %d 0 %d", i % 10 - 5, i / 100 - 5);
}

static void reload(Server *server, int update)
{
    if (update % 120 == 60)
        server_send(server, "/server/reload");
}

static void teleport(Server *server, int update)
{
    if (update % 30 == 15)
        server_send(server, "/listener/teleport %d 0 0", update % 120 == 15 ? 500 : 0);
}

static void send_wildcards(Server *server, int update)
{
    if (update % 240 == 30)
        server_send(server, "/emitter/*/gain %g 0.5", update % 480 == 30 ? 0.5 : 1);
}

static const Workload ROWS[] = {
    {"nothing else", CROWD},
    {"bursts of 1,000 one-shots", CROWD, .act = spawn_bursts},
    {"reloads", CROWD, .act = reload},
    {"teleports among 100,000 emitters", CROWD, .emitters = 100000, .act = teleport},
    {"wildcards over 100,000 emitters", CROWD, .emitters = 100000, .act = send_wildcards},
};

int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void print_percentiles(double *times)
{
    qsort(times, PERIODS, sizeof *times, compare_times);
    printf(" %.0f | %.0f | %.0f |", 1e6 * times[PERIODS / 2],
           1e6 * times[PERIODS - 1 - PERIODS / 1000], 1e6 * times[PERIODS - 1]);
}

// The engine does the same work in each replay, so what differs is the machine's doing.
static void print_row(const Workload *workload)
{
    static double least[PERIODS];
    for (int replay = 0; replay < REPLAYS; replay++) {
        Runner *runner = server_open(workload, usual_simd());
        runner_play(runner, RATE / 10);
        for (int i = 0; i < PERIODS; i++) {
            double time = runner_play(runner, 1);
            least[i] = replay ? MIN(least[i], time) : time;
        }
        runner_close(runner);
    }
    printf("| %s |", workload->name);
    print_percentiles(least);
    putchar('\n');
}

void print_periods(void)
{
    Table table = {"periods", "The worst periods",
                   "Microseconds for a period that lasts 5,333. Each period is taken at its least "
                   "in three replays, which leaves out what else the machine was doing.",
                   "1,024 moving voices, with | median | 99.9% | the worst"};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        if (table_wants(&table, ROWS[i].name))
            print_row(&ROWS[i]);
}
