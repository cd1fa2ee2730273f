// The audio thread's work in one period is bounded, however much a single command can cause.

#include "daemon/engine/engine.h"
#include "tests/support/stage.h"

enum { BATCHES = 128, PERIOD = 256, CROWD = 4000 };

// Each batch is a change and a question. Returns how many periods it takes to answer them all.
static int periods_to_answer(Command change, Inquiry inquiry)
{
    Engine *engine = control_engine(stage_control());
    Queue *commands = engine_commands(engine), *events = engine_events(engine);
    for (int i = 0; i < BATCHES; i++) {
        change.point.x += change.type == COMMAND_PLACE;
        *(Command *)queue_stage(commands) = (Command){COMMAND_BATCH, .batch = {0, 2}};
        *(Command *)queue_stage(commands) = change;
        *(Command *)queue_stage(commands) = (Command){COMMAND_ASK, .inquiry = &inquiry};
    }
    queue_publish(commands);
    int periods = 0;
    for (int answers = 0; answers < BATCHES; periods++) {
        float audio[PERIOD];
        engine_render(engine, NULL, (float *[]){audio}, PERIOD);
        for (const Event *event; (event = queue_front(events)); queue_pop(events))
            answers += event->type == EVENT_ANSWERED;
    }
    return periods;
}

static const Command SMALL_CHANGE = {COMMAND_SPEAKER_TRIM};

static void open_crowd(const char *lines)
{
    g_autoptr(GString) scene = g_string_new(MONO "[server]\nvoices = 4000\n");
    for (int i = 0; i < CROWD; i++)
        g_string_append_printf(scene, lines, i, 10 * i);
    stage_open(scene->str);
    stage_ask(0.05, "/status/voices");
}

#define ZONES "[ambience a%d]\nsound = flat\nsphere = %d 0 0 4\n"

static void distant_zones_cost_nothing_until_the_listener_moves(void **state)
{
    (void)state;
    open_crowd(ZONES);
    assert_int_equal(periods_to_answer(SMALL_CHANGE, (Inquiry){ASK_LAYER}), 1);
    Command move = {COMMAND_PLACE, PLACE_LISTENER};
    assert_in_range(periods_to_answer(move, (Inquiry){ASK_LAYER}), 4, 16);
}

static void questions_about_a_crowd_are_spread_over_periods(void **state)
{
    (void)state;
    open_crowd("[emitter e%d]\nsound = flat\nloop = yes\nvoice_priority = %d\n");
    static Bookmark marks[1024];
    static Sighting sightings[CROWD];
    Inquiry bookmarks = {ASK_BOOKMARKS, .bookmarks = {marks, 0, G_N_ELEMENTS(marks)}};
    assert_in_range(periods_to_answer(SMALL_CHANGE, bookmarks), 4, 16);
    Inquiry survey = {ASK_AUDIBLE, .audible = {sightings, 0, CROWD}};
    assert_in_range(periods_to_answer(SMALL_CHANGE, survey), 4, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distant_zones_cost_nothing_until_the_listener_moves),
        cmocka_unit_test(questions_about_a_crowd_are_spread_over_periods),
    };
    return stage_run_tests(tests);
}
