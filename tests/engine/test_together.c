// Many features on one emitter at once: each factor of its level, and its place, must come through.

#include "tests/support/stage.h"

enum { SECONDS = 8, PITCH = 5 };

#define SCENE(gain)                                                                          \
    MONO "[server]\nvoices = 1\n[geometry wall]\nfile = wall.obj\ndb = -6\nlowpass = 4000\n" \
         "[sound swell]\nstream = yes\nloop = yes\npitch = 5\nmax_distance = 20\n"           \
         "[emitter e]\nsound = swell\nposition = 0 0 -2\ntags = in\ngain = " gain            \
         "\n[tag in]\ngain = 0\n"

// 100 Hz, whose amplitude goes once round a cycle in the loop, and so tells its place.
static double swell_at(double seconds)
{
    return 0.3 + 0.2 * sin(2 * M_PI * seconds / SECONDS);
}

static void write_swell(void)
{
    g_autofree float *samples = g_new(float, SECONDS *STAGE_RATE);
    for (int i = 0; i < SECONDS * STAGE_RATE; i++)
        samples[i] =
            (float)(swell_at((double)i / STAGE_RATE) * sin(2 * M_PI * 100 * i / STAGE_RATE));
    soundfile_write_samples("swell.wav", (ToneFile){.frames = SECONDS * STAGE_RATE}, samples);
}

// `since` is when the story began, in the time of the stage that is open.
static void expect_return(double since)
{
    stage_send(since + 3, "/emitter/e/pause 0");
    assert_string_equal(stage_ask_text(since + 3.1, "/emitter/e/state"), "virtual");
    stage_send(since + 4, "/listener/teleport 0 0 0");
    const double speed = exp2(PITCH / 12.0);
    for (int now = 5; now <= 9; now++) {
        double place = fmod((now - 2) * speed, SECONDS); // it was paused from 1 until 3
        double level = 0.8 * sin(M_PI / 2 * MIN(now / 8.0, 1)) * 0.5 * pow(10, -6 / 20.0);
        assert_near(stage_ask(since + now, "/emitter/e/time"), place, 1e-4);
        assert_db_near(stage_ask(since + now, "/emitter/e/level"), level, 0.01);
        assert_db_near(stage_amplitude(0, 100 * speed, since + now - 0.05, since + now + 0.05),
                       level * swell_at(place), 0.05);
    }
    assert_near(stage_ask(since + 9.5, "/status/starved"), 0, 0);
    assert_below(stage_click_db(0, 0, since + 9.5), NO_CLICK);
}

static void
a_streamed_pitched_occluded_loop_goes_virtual_while_paused_in_a_crossfade_during_a_reload(
    void **state)
{
    (void)state;
    write_swell();
    stage_open(SCENE("0.4"));
    stage_send(0, "/tag/out/crossfade in 8");
    stage_send(1, "/emitter/e/pause 1");
    stage_send(1.002, "/listener/teleport 0 0 100");
    stage_write_scene(SCENE("0.8"));
    stage_send(1.004, "/server/reload");
    g_auto(GStrv) dump = stage_dump(2);
    expect_return(0);

    stage_restore(SCENE("0.8"), dump);
    expect_return(-2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_streamed_pitched_occluded_loop_goes_virtual_while_paused_in_a_crossfade_during_a_reload),
    };
    return stage_run_tests(tests);
}
