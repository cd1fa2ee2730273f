// How often the state is written, over simulated hours.

#include "daemon/host/files/save_pace.h"
#include "tests/support/text.h"

enum { TICK = 10000, SECOND = 1000000, HOUR_TICKS = 3600 * (SECOND / TICK) };

static SavePace pace;
static gint64 now;

static bool tick(void)
{
    now += TICK;
    return save_pace_take_turn(&pace, now);
}

// `address` may be NULL, for none.
static int saves_in_an_hour(const char *address, int ticks_apart, size_t bytes)
{
    now += G_TIME_SPAN_HOUR;
    save_pace_clear(&pace);
    save_pace_init(&pace);
    save_pace_note_size(&pace, bytes);
    int saves = 0;
    for (int i = 0; i < HOUR_TICKS; i++) {
        if (address && i % ticks_apart == 0)
            save_pace_note(&pace, address, now);
        saves += tick();
    }
    return saves;
}

static gint64 time_to_next_save(void)
{
    gint64 began = now;
    while (!tick())
        continue;
    return now - began;
}

TEST(loops_and_sensors_alone_are_saved_every_thirty_seconds)
{
    assert_int_equal(saves_in_an_hour(NULL, 1, 1000), 120);
    const char *const sensors[] = {
        "/param/crowd",    "/listener/position",      "/emitter/robot/position",
        "/tag/game/lease", "/emitter/car/param/revs", "/emitter/a/polar",
        "/adm/obj/1/aed"};
    const int gaps[] = {1, 100, 900};
    for (size_t i = 0; i < G_N_ELEMENTS(sensors); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(gaps); j++)
            assert_in_range(saves_in_an_hour(sensors[i], gaps[j], 1000), 120, 124);
}

TEST(any_other_message_is_saved_within_half_a_second)
{
    assert_int_equal(saves_in_an_hour("/bus/master/db", 1, 1000), 7200);
    const char *const messages[] = {"/cue/night", "/param/rain", "/emitter/a/position"};
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
        saves_in_an_hour("/param/crowd", 1, 1000);
        for (int again = 0; again < 10; again++) {
            time_to_next_save();
            save_pace_note(&pace, messages[i], now);
            assert_in_range(time_to_next_save(), 0, SAVE_SOON);
        }
    }
}

TEST(the_end_of_a_drag_is_saved_within_half_a_second)
{
    saves_in_an_hour(NULL, 1, 1000);
    time_to_next_save();
    for (int i = 0; i < 300; i++, tick())
        save_pace_note(&pace, "/param/rain", now);
    assert_in_range(time_to_next_save(), 0, SAVE_SOON + TICK);
    assert_int_equal(time_to_next_save(), SAVE_IDLE);
}

// A save writes the dump in whole blocks, and about three more for the folder and the journal.
TEST(a_larger_state_is_saved_less_often)
{
    for (size_t bytes = 100; bytes < 20000000; bytes += bytes / 2) {
        size_t written = (bytes + 4095) / 4096 * 4096 + 3 * 4096;
        saves_in_an_hour(NULL, 1, bytes);
        time_to_next_save();
        assert_in_range(written * G_TIME_SPAN_DAY / time_to_next_save(), 1, 50000000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_and_sensors_alone_are_saved_every_thirty_seconds),
        cmocka_unit_test(any_other_message_is_saved_within_half_a_second),
        cmocka_unit_test(the_end_of_a_drag_is_saved_within_half_a_second),
        cmocka_unit_test(a_larger_state_is_saved_less_often),
    };
    save_pace_init(&pace);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    save_pace_clear(&pace);
    return failures;
}
