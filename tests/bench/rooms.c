// What reflections and reverb cost: on the audio thread, and in rays.

#include <stdio.h>

#include "tests/bench/tables.h"
#include "tests/support/building.h"

#define WALKING \
    .voices = 256, .period = 256, .listener_moves = true, .is_by_osc = true, .is_level = true

enum { TURNS = 20, TURN_FRAMES = RATE / 4 };

static bool has_rooms;

static void begin(GString *scene, const char *position, double low, double middle, double high)
{
    g_string_append_printf(scene, "[acoustics]\nenabled = %d\n", has_rooms);
    building_begin(scene, "building", low, middle, high);
    g_string_append_printf(scene, "position = %s\n", position);
}

static void add_storey(GString *scene)
{
    begin(scene, "-24.5 -1.5 -24.5", 0.12, 0.15, 0.2);
    building_add_storey(scene, 6);
}

static void add_hall(GString *scene)
{
    begin(scene, "-22 -1.5 -22", 0.12, 0.15, 0.2);
    building_add_room(scene, (Vec3){0}, (Vec3){44, 9, 44}, -1, -1);
}

static const Workload ROWS[] = {
    {"256 in 36 rooms", WALKING, .pitch_spread = 4, .furnish = add_storey},
    {"256 moving in 36 rooms", WALKING, MOVING, .furnish = add_storey},
    {"256 moving in one hall, with six reflections each", WALKING, MOVING, .furnish = add_hall},
    {"the same on headphones", WALKING, MOVING, .layout = "binaural", .furnish = add_hall},
};

// The audio thread's seconds, and those of the control thread with its workers.
typedef struct {
    double mixing, others;
} Spent;

static void (*update)(Runner *runner);
static double updating; // seconds

static void update_and_time(Runner *runner)
{
    double began = cpu_seconds();
    update(runner);
    updating += cpu_seconds() - began;
}

static void play_turn(Runner *runner, Spent *spent)
{
    updating = 0;
    spent->mixing += runner_play(runner, TURN_FRAMES);
    spent->mixing -= updating;
    spent->others += updating;
}

// Rays are not spread evenly over time, so this takes means, in turns.
static void print_row(const Workload *workload)
{
    Runner *runners[2];
    Spent spent[2] = {0};
    for (int i = 0; i < 2; i++) {
        has_rooms = i;
        runners[i] = server_open(workload, usual_simd());
        update = runners[i]->update;
        runners[i]->update = update_and_time;
        runner_play(runners[i], RATE);
    }
    int64_t began = runners[0]->frame;
    for (int turn = 0; turn < 2 * TURNS; turn++)
        play_turn(runners[turn % 2], &spent[turn % 2]);
    double frames = (double)(runners[0]->frame - began), scale = 1e9 / frames / workload->voices;
    printf("| %s | %.2f | %.2f | %.2f |\n", workload->name, spent[1].mixing * scale,
           spent[0].mixing * scale, 100 * (spent[1].others - spent[0].others) / (frames / RATE));
    for (int i = 0; i < 2; i++)
        runner_close(runners[i]);
}

void print_rooms(void)
{
    Table table = {
        "rooms", "Rooms",
        "Pitched voices and a walking listener, in stereo. All the mixing is counted, in "
        "nanoseconds for a frame of one voice.",
        "voices | with reflections, reverb and air | without | the rooms' rays, % of a core"};
    for (const Workload *row = ROWS; row < ROWS + G_N_ELEMENTS(ROWS); row++)
        if (table_wants(&table, row->name))
            print_row(row);
}
