// What emitters that are out of range cost when they travel, beside the same standing still.

#include <stdio.h>

#include "tests/bench/tables.h"

enum { EMITTERS = 10000, SECONDS = 120 };

static void add_rings(GString *scene)
{
    for (int ring = 0; ring < RINGS; ring++) {
        int radius = 2 * RANGE_METRES + 10 * ring;
        g_string_append_printf(scene,
                               "[path ring%d]\nclosed = yes\nshape = smooth\n"
                               "points = %d 0 0, 0 0 %d, -%d 0 0, 0 0 -%d\n",
                               ring, radius, radius, radius, radius);
    }
}

// A traveller is looked at only now and then, so this takes a mean, over minutes.
static void print_row(int voices)
{
    Workload still = {.voices = voices,
                      .period = 256,
                      .emitters = EMITTERS,
                      .pitch_spread = 4,
                      .listener_moves = true,
                      .furnish = add_rings};
    Workload travelling = still;
    travelling.far_ones_travel = true;
    double shares[2];
    runners_compare_means((const Workload *[]){&still, &travelling}, 1, SECONDS, shares);
    printf("| %d | %.3f | %.3f | %.2f |\n", voices, 100 * shares[0], 100 * shares[1],
           shares[1] / shares[0]);
}

void print_travellers(void)
{
    Table table = {"travellers", "Emitters on paths",
                   "10,000 loops and a walking listener. Those out of range stand still, or go "
                   "round rings 50 to 1000 m away at 1 to 15 m/s.",
                   "in range | % of a core, still | travelling | times the cost"};
    if (!table_wants(&table, NULL))
        return;
    print_row(0);
    print_row(64);
}
