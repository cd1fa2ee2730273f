// What containers cost, beside the same voices played singly, and beside plain virtual emitters.

#include <stdio.h>

#include "tests/bench/tables.h"

enum { WARM_SECONDS = 5, MIXED_SECONDS = 20, VIRTUAL_SECONDS = 60, VIRTUAL_EMITTERS = 10000 };

// Each kind has as many sounds as there are loops, and each of those is made of four loops.
static void add_containers(GString *scene)
{
    static const char *const kinds[][2] = {
        {"layers", "order = together\n"}, {"car", "order = together\n"},
        {"switch", "switch = surface\n"}, {"list", "order = shuffle\n"},
        {"gun", "repeat = 0.0666667\n"},
    };
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        for (int i = 0; i < LOOP_COUNT; i++) {
            g_string_append_printf(scene, "[sound %s%d]\n%ssounds =", kinds[kind][0], i,
                                   kinds[kind][1]);
            for (int part = 0; part < 4; part++)
                g_string_append_printf(scene, " %s%d",
                                       g_str_equal(kinds[kind][0], "car") ? "revs" : "loop",
                                       (i + 16 * part) % LOOP_COUNT);
            g_string_append_c(scene, '\n');
        }
    }
    for (int i = 0; i < LOOP_COUNT; i++)
        g_string_append_printf(scene, "[sound revs%d]\nfile = loop%d.wav\ncurves = share speed\n",
                               i, i);
    g_string_append(scene, "[curve share]\ninput = rpm\noutput = power\npoints = -1 0, 1 1\n"
                           "[curve speed]\ninput = rpm\noutput = rate\npoints = -1 0.9, 1 1.2\n"
                           "[tag off]\ngain = 0\n");
}

typedef struct {
    const char *name, *files, *plain_files;
    int emitters, voices;
    bool moves;
} Mixed;

// The loops last 4 s, so a gun has 60 of them sounding.
static const Mixed MIXED[] = {
    {"four layers", "layers", NULL, 64, 256, false},
    {"four layers, moving", "layers", NULL, 64, 256, true},
    {"four layers with two curves each, moving", "car", "revs", 64, 256, true},
    {"a switch", "switch", NULL, 256, 256, false},
    {"a switch, moving", "switch", NULL, 256, 256, true},
    {"900 repeats a minute", "gun", NULL, 4, 240, false},
    {"900 repeats a minute, moving", "gun", NULL, 4, 240, true},
};

static void print_row(const char *name, const Workload *plain, const Workload *made, int seconds)
{
    double shares[2];
    runners_compare_means((const Workload *[]){plain, made}, WARM_SECONDS, seconds, shares);
    printf("| %s | %.3f | %.3f | %.2f |\n", name, 100 * shares[0], 100 * shares[1],
           shares[1] / shares[0]);
}

static void print_mixed(void)
{
    Table table = {"containers", "Containers", "About 256 voices, by the default resampler.",
                   "containers of | % of a core, played singly | in containers | times the cost"};
    if (!table_wants(&table, NULL))
        return;
    for (const Mixed *row = MIXED; row < MIXED + G_N_ELEMENTS(MIXED); row++) {
        Workload plain = {.voices = row->voices,
                          .period = 256,
                          .files = row->plain_files,
                          .pitch = 0.01F,
                          .is_sinc = true,
                          .sources_move = row->moves,
                          .furnish = add_containers};
        Workload made = plain;
        made.voices = row->emitters;
        made.files = row->files;
        print_row(row->name, &plain, &made, MIXED_SECONDS);
    }
}

static void print_virtual(void)
{
    static const char *const rows[][3] = {
        {"guns out of range", "gun"},
        {"playlists out of range", "list"},
        {"cars out of range", "car"},
        {"guns under a silent tag", "gun", "tags = off\n"},
    };
    Table table = {"containers", "Containers that are not heard",
                   "10,000 emitters. Where they are out of range, the listener walks.",
                   "emitters | % of a core, plain loops | containers | times the cost"};
    if (!table_wants(&table, NULL))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Workload plain = {.period = 256,
                          .listener_moves = !rows[i][2],
                          .properties = rows[i][2],
                          .furnish = add_containers};
        *(rows[i][2] ? &plain.voices : &plain.emitters) = VIRTUAL_EMITTERS;
        Workload made = plain;
        made.files = rows[i][1];
        print_row(rows[i][0], &plain, &made, VIRTUAL_SECONDS);
    }
}

void print_containers(void)
{
    print_mixed();
    print_virtual();
}
