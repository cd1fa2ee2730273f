// The rule against clicks, and that neither the period nor the clock's age can be heard.

#include <string.h>

#include "tests/support/stage.h"

static const char SCENE[] = "[sound hum]\nloop = yes\ntags = t\n"
                            "[bus other]\nlowpass = 300\n"
                            "[curve c]\ninput = p\npoints = 0 0, 1 -96\n"
                            "[curve fall]\ninput = release_time\npoints = 0 0, 0.05 -20\n"
                            "[reverb room]\n";

static const char *const CHANGES[] = {
    "/emitter/a/kill",
    "/emitter/a/stop",
    "/emitter/a/stop 0.003",
    "/emitter/a/curves fall | /emitter/a/stop",
    "/emitter/a/gain 0",
    "/emitter/a/gain 1.7",
    "/emitter/a/gain 0 0.001 db",
    "/emitter/a/pitch 24",
    "/emitter/a/pitch -48",
    "/emitter/a/lowpass 10",
    "/emitter/a/occlusion 1",
    "/emitter/a/position 50 0 0",
    "/emitter/a/position 0 0 0",
    "/emitter/a/teleport 1 0 0",
    "/emitter/a/seek 0.3337",
    "/emitter/a/pause 1",
    "/emitter/a/loop 0",
    "/emitter/a/bus other",
    "/emitter/a/speakers right",
    "/emitter/a/curves c | /param/p 1",
    "/emitter/a/spawn hum44 offset 0.0025",
    "/emitter/a/cone 10 20 0",
    "/listener/forward 0 0 1",
    "/listener/position 1e6 0 0",
    "/tag/t/fade 0 0",
    "/tag/t/crossfade u 0.01 lerp",
    "/bus/world/mute 1",
    "/bus/master/db -96",
    "/bus/master/lowpass 20",
    "/speaker/left/db -40",
    "/speaker/left/delay 0.004",
    "/server/panic",
    "/server/reset",
};

static void no_change_clicks_and_each_is_over_within_25_ms(void **state)
{
    (void)state;
    const int rates[] = {48000, 44100, 96000};
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES) * G_N_ELEMENTS(rates); i++) {
        const char *change = CHANGES[i / G_N_ELEMENTS(rates)];
        stage_open_with(SCENE, (StageOptions){.rate = rates[i % G_N_ELEMENTS(rates)]});
        stage_send(0, "/emitter/a/spawn hum -1 0 0");
        double when = random_between(0.2, 0.21);
        stage_send(when, "%s", change);
        double click = fmax(stage_click_db(0, 0.1, 0.4), stage_click_db(1, 0.1, 0.4));
        if (!(click < NO_CLICK))
            fail_msg("%s clicks at %.1f dBFS", change, click);
        bool takes_time =
            strstr(change, "pitch") || strstr(change, "lowpass") || strstr(change, "fall");
        double settled = stage_peak(0, 0.35, 0.4), soon = stage_peak(0, when + 0.025, when + 0.035);
        if (!takes_time && fabs(soon - settled) > 1e-3)
            fail_msg("after %s it is at %g, on its way to %g", change, soon, settled);
    }
}

static void a_start_away_from_the_beginning_is_faded_in(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0.1001, "/play hum offset 0.0025");
    assert_below(stage_click_db(0, 0, 0.5), NO_CLICK);
    assert_db_near(stage_peak(0, 0.106, 0.116), 0.5, 0.01);
}

static void play_everything(StageOptions options, const char *layout)
{
    g_autofree char *scene = g_strdup_printf(
        "[server]\nvoices = 6\n[output]\nlayout = %s\n[reverb room]\ndecay = 0.4\n"
        "[bus music]\nlowpass = 900\ncurves = duck\n"
        "[curve duck]\ninput = world.level\npoints = -40 0, -10 -12\n"
        "[curve swoop]\ninput = attack_time\noutput = pitch\npoints = 0 -5 smooth, 0.3 2\n"
        "[ambience air]\nsound = noise2\ngain = 0.1\nsphere = 0 0 0 2\nattenuation_distance = 9\n"
        "[scatter drips]\nsound = blip\ninterval = 0.01 0.05\nrandom_pitch = -7 7\nreverb = 0.5\n"
        "[cue pulse]\ndo = /play blip gain 0.2\ndo = /at beat /cue/pulse\n[clock]\ntempo = 500\n",
        layout);
    stage_open_with(scene, options);
    stage_send(0.0013, "/emitter/m/spawn pair loop 1 bus music tags m stream 1 | /cue/pulse");
    stage_send(0.0171, "/emitter/a/spawn noise1 2 0 1 loop 1 curves swoop doppler 1 lowpass 3000");
    for (int i = 2; i < 60; i++)
        stage_send(i / 60.0, "/listener/position %g 0 0 | /at 0.0007 /emitter/a/gain %g", i / 9.0,
                   i % 3 / 2.0);
    stage_send(1.0003, "/tag/m/fade 0.1 0.21 lerp | /at 0.1234 /emitter/m/seek 0.9");
    stage_send(1.1007, "/play hum44 offset random gain 4");
}

static void the_period_changes_nothing(void **state)
{
    (void)state;
    const char *const layouts[] = {"stereo", "binaural", "7.1"};
    const int periods[] = {1, 16, 37, 64, 1000, 4096};
    for (size_t layout = 0; layout < G_N_ELEMENTS(layouts); layout++) {
        play_everything((StageOptions){.period = 256}, layouts[layout]);
        g_autofree float *reference = stage_copy(1, 0, 1.6);
        assert_between(stage_rms(1, 0, 1.6), 0.01, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
            play_everything((StageOptions){.period = periods[i]}, layouts[layout]);
            assert_below(stage_difference_db(reference, 1, 0, 1.6), -120);
        }
    }
}

static void the_age_of_the_clock_changes_nothing(void **state)
{
    (void)state;
    const Frame origins[] = {(1LL << 32) - STAGE_RATE / 2, 400LL * 24 * 3600 * STAGE_RATE};
    play_everything((StageOptions){0}, "stereo");
    g_autofree float *reference = stage_copy(0, 0, 2.5);
    for (size_t i = 0; i < G_N_ELEMENTS(origins); i++) {
        play_everything((StageOptions){.origin = origins[i]}, "stereo");
        assert_below(stage_difference_db(reference, 0, 0, 2.5), -200);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_change_clicks_and_each_is_over_within_25_ms),
        cmocka_unit_test(a_start_away_from_the_beginning_is_faded_in),
        cmocka_unit_test(the_period_changes_nothing),
        cmocka_unit_test(the_age_of_the_clock_changes_nothing),
    };
    return stage_run_tests(tests);
}
