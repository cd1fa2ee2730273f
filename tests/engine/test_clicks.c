// The rule against clicks, and that neither the period nor the clock's age can be heard.

#include <string.h>

#include "daemon/dsp/effects/effect.h"
#include "tests/support/stage.h"

static const char SCENE[] =
    "[sound hum]\nloop = yes\ntags = t\n"
    "[bus other]\nlowpass = 300\n"
    "[curve c]\ninput = p\npoints = 0 0, 1 -96\n"
    "[curve fall]\ninput = release_time\npoints = 0 0, 0.05 -20\n"
    "[effect cut]\ntype = highpass\n[effect off]\ntype = lowpass\n"
    "[effect squash]\ntype = compressor\n[effect warm]\ntype = drive\ndb = 0\n"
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
    "/emitter/a/highpass 20000",
    "/emitter/a/highpass 150",
    "/emitter/a/gain 16",
    "/emitter/a/send/master 16",
    "/bus/world/db 24",
    "/speaker/left/db 24",
    "/emitter/a/send/master 0.5",
    "/emitter/a/relative 1",
    "/bus/world/highpass 20000",
    "/bus/world/pitch 24",
    "/bus/world/pause 1",
    "/bus/world/send/master 0.5",
    "/bus/world/effects cut",
    "/bus/world/effects warm off",
    "/bus/world/effects squash",
    "/speaker/left/effects cut",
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
        bool takes_time = strstr(change, "pitch") || strstr(change, "pass") ||
                          strstr(change, "fall") || strstr(change, "squash");
        double settled = stage_peak(0, 0.35, 0.4), soon = stage_peak(0, when + 0.025, when + 0.035);
        if (!takes_time && fabs(soon - settled) > 1e-3)
            fail_msg("after %s it is at %g, on its way to %g", change, soon, settled);
    }
}

static void no_jump_of_an_effect_s_key_clicks(void **state)
{
    (void)state;
    static const char *const jumps[][3] = {
        {"frequency", "20000", "10"}, {"q", "0.05", "100"},
        {"db", "-60", "12"},          {"mix", "0", "1"},
        {"threshold", "24", "-96"},   {"ratio", "1", "1000"},
        {"knee", "0", "48"},          {"attack", "60", "0.001"},
        {"time", "0.001", "0.0173"},  {"feedback", "0", "0.99"},
    };
    for (EffectType type = 0; type < EFFECT_CONVOLUTION; type++) {
        for (size_t i = 0; i < G_N_ELEMENTS(jumps); i++) {
            const char *name = KEYS[KEY_EFFECT_TYPE].choices[type];
            g_autofree char *scene =
                g_strdup_printf(MONO "[effect e]\ntype = %s\n%s[bus master]\neffects = e\n", name,
                                type <= EFFECT_HIGHSHELF ? "db = 4\n" : "");
            stage_open(scene);
            stage_send(0, "/play hum loop 1 offset 0.5");
            double when = 0.1;
            for (int turn = 0; turn < 4; turn++)
                stage_send(when += random_between(0.1, 0.11), "/effect/*/%s %s", jumps[i][0],
                           jumps[i][1 + turn % 2]);
            double click = stage_click_db(0, 0.1, 0.8);
            if (!(click < NO_CLICK))
                fail_msg("the %s of a %s clicks at %.1f dBFS", jumps[i][0], name, click);
        }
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
        "[bus music]\nlowpass = 900\ncurves = duck\neffects = tilt squash\nsend/echoes = 0.3\n"
        "[bus echoes]\neffects = echo warm body\nhighpass = 200\n"
        "[effect tilt]\ntype = lowshelf\ndb = -4\n[effect warm]\ntype = drive\ndb = 3\n"
        "[effect squash]\ntype = compressor\nsidechain = world\nthreshold = -30\n"
        "[effect echo]\ntype = delay\ntime = 0.004\nfeedback = 0.5\n"
        "[effect body]\ntype = convolution\nfile = tap.wav\n"
        "[curve duck]\ninput = world.level\npoints = -40 0, -10 -12\n"
        "[curve swoop]\ninput = attack_time\noutput = pitch\npoints = 0 -5 smooth, 0.3 2\n"
        "[ambience air]\nsound = noise2\ngain = 0.1\nsphere = 0 0 0 2\nattenuation_distance = 9\n"
        "[scatter drips]\nsound = blip\ninterval = 0.01 0.05\nrandom_pitch = -7 7\nreverb = 0.5\n"
        "[cue pulse]\ndo = /play blip gain 0.2\ndo = /at beat /cue/pulse\n[clock]\ntempo = 500\n",
        layout);
    soundfile_write_samples("tap.wav", (ToneFile){.frames = 5000},
                            (float[5000]){0.2F, [300] = 0.1F, [4999] = 0.1F});
    stage_open_with(scene, options);
    stage_send(0.0013, "/emitter/m/spawn pair loop 1 bus music tags m stream 1 | /cue/pulse");
    stage_send(0.0171, "/emitter/a/spawn noise1 2 0 1 loop 1 curves swoop doppler 1 lowpass 3000");
    for (int i = 2; i < 60; i++)
        stage_send(i / 60.0, "/listener/position %g 0 0 | /at 0.0007 /emitter/a/gain %g", i / 9.0,
                   i % 3 / 2.0);
    stage_send(1.0003, "/tag/m/fade 0.1 0.21 lerp | /at 0.1234 /emitter/m/seek 0.9");
    stage_send(1.0501, "/bus/music/effects warm tilt | /effect/tilt/frequency 200 0.1");
    stage_send(1.0702, "/play blip send/echoes 1 highpass 300 gain 0.1");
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
        cmocka_unit_test(no_jump_of_an_effect_s_key_clicks),
        cmocka_unit_test(a_start_away_from_the_beginning_is_faded_in),
        cmocka_unit_test(the_period_changes_nothing),
        cmocka_unit_test(the_age_of_the_clock_changes_nothing),
    };
    return stage_run_tests(tests);
}
