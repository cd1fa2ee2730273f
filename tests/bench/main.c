// bench [NAME...]: prints the tables and rows that are named, or all of them.

#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/assets.h"
#include "tests/bench/tables.h"

static SimdLevel simd;

SimdLevel usual_simd(void)
{
    return simd;
}

int main(int argc, char **argv)
{
    (void)argc;
    tables_choose((const char *const *)argv + 1);
    if (!simd_choose(&simd)) {
        fputs("EARFIELD_SIMD names no instruction set that this processor has\n", stderr);
        return EXIT_FAILURE;
    }
    setlinebuf(stdout);
    assets_open();
    peer_describe();
    printf("- earfield: compiled by %s, and on %s where a table does not say\n",
#ifndef __clang__
           "gcc "
#endif
           __VERSION__,
           simd_name(simd));
    bool is_sound = print_ratios();
    print_game();
    print_features();
    print_effects();
    print_emitters();
    print_travellers();
    print_containers();
    print_tracer();
    print_routes();
    print_boxes();
    print_rooms();
    print_sizes();
    print_periods();
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
