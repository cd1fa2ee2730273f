// Effects in a scene: on every layout, through messages and edits, and when something is wrong.

#include <stdlib.h>
#include <string.h>

#include "tests/support/stage.h"

#define TONE "[sound tone]\nloop = yes\n"

static void open_on_rig(const char *rig, const char *rest)
{
    g_autofree char *scene = g_strconcat(rig, rest, NULL);
    stage_open_with(scene, (StageOptions){.period = 1 + random_below(1000)});
}

static int loudest_channel(double from, double until)
{
    int loudest = 0;
    for (int channel = 1; channel < stage_channels(); channel++)
        if (stage_peak(channel, from, until) > stage_peak(loudest, from, until))
            loudest = channel;
    return loudest;
}

static void the_formulas_hold_at_any_period_and_layout(void **state)
{
    (void)state;
    enum { TAPS = 7000, FRAMES = STAGE_RATE / 2 };
    g_autofree float *taps = signal_noise(TAPS);
    for (int i = 0; i < TAPS; i++)
        taps[i] *= 0.01F;
    soundfile_write_samples("room.wav", (ToneFile){.frames = TAPS}, taps);
    for (int index = 0; index < STAGE_RIGS; index++) {
        g_autofree char *rig = stage_rig(index);
        open_on_rig(rig, TONE);
        stage_send(0.0013, "/play tone 1 0.3 -0.5");
        int channel = loudest_channel(0.3, 0.5);
        double level = decibels(stage_amplitude(channel, 1000, 0.3, 0.5));

        open_on_rig(rig, TONE "[effect eq]\ntype = peak\ndb = -7\n[bus world]\neffects = eq\n");
        stage_send(0.0013, "/play tone 1 0.3 -0.5");
        assert_near(decibels(stage_amplitude(channel, 1000, 0.3, 0.5)), level - 7, 0.05);

        open_on_rig(rig, TONE "[effect c]\ntype = compressor\n[bus world]\neffects = c\n");
        stage_send(0.0013, "/play tone 1 0.3 -0.5");
        assert_near(decibels(stage_amplitude(channel, 1000, 0.3, 0.5)), -20 + (level + 20) / 4,
                    0.1);

        open_on_rig(rig, "");
        stage_send(0.0013, "/play noise1 1 0.3 -0.5 gain 0.5");
        g_autofree float *dry = stage_copy(channel, 0, 0.5);
        open_on_rig(rig,
                    "[effect c]\ntype = convolution\nfile = room.wav\n[bus world]\neffects = c\n");
        stage_send(0.0013, "/play noise1 1 0.3 -0.5 gain 0.5");
        const float *wet = stage_audio(channel, 0, 0.5);
        double tolerance = 1e-5 * signal_rms(wet, FRAMES);
        for (int i = 0; i < FRAMES; i += 97) {
            double sum = 0;
            for (int k = 0; k < TAPS && k <= i; k++)
                sum += (double)taps[k] * dry[i - k];
            assert_near(wet[i], sum, tolerance);
        }
    }
}

static void a_response_keeps_its_gain_at_another_rate(void **state)
{
    (void)state;
    soundfile_write_samples("late.wav", (ToneFile){.rate = 96000, .frames = 2000},
                            (float[2000]){[1000] = 0.5F});
    stage_open(MONO TONE
               "[effect c]\ntype = convolution\nfile = late.wav\n[bus master]\neffects = c\n");
    stage_send(0, "/play tone");
    assert_db_near(stage_amplitude(0, 1000, 0.1, 0.2), 0.25, 0.01);
}

static void effects_run_in_order_before_the_gain(void **state)
{
    (void)state;
    stage_open(MONO TONE "[effect up]\ntype = peak\ndb = 4\n[effect c]\ntype = compressor\n"
                         "[bus master]\ndb = -10\neffects = up c\n");
    stage_send(0, "/play tone");
    double level = decibels(0.5);
    assert_near(stage_ask(1, "/effect/c/reduction"), (level + 4 + 20) * 0.75, 0.05);
    assert_near(stage_ask(2, "/bus/master/level"), -20 + (level + 4 + 20) / 4 - 10, 0.05);
    stage_send(2, "/bus/master/effects c up");
    assert_near(stage_ask(4, "/bus/master/level"), -20 + (level + 20) / 4 + 4 - 10, 0.05);
    stage_send(4, "/bus/master/effects \"\"");
    assert_near(stage_ask(6, "/bus/master/level"), level - 10, 0.01);
}

static void each_user_has_its_own_instance_and_the_keys_set_them_all(void **state)
{
    (void)state;
    stage_open("[sound pair]\nloop = yes\n[effect c]\ntype = compressor\nratio = 2\n"
               "[speaker left]\neffects = c\n[speaker right]\neffects = c\n");
    stage_send(0, "/play pair | /play tone speakers left gain 0.5 loop 1");
    assert_near(decibels(stage_peak(0, 0.4, 0.5)), -20 + (decibels(0.75) + 20) / 2, 0.1);
    assert_near(decibels(stage_peak(1, 0.4, 0.5)), -20 + (decibels(0.5) + 20) / 2, 0.1);
    stage_send(0.6, "/effect/c/ratio 1");
    assert_db_near(stage_peak(0, 2, 2.1), 0.75, 0.01);
    assert_db_near(stage_peak(1, 2, 2.1), 0.5, 0.01);
}

static void a_side_chain_ducks_even_what_has_yet_to_start(void **state)
{
    (void)state;
    stage_open(MONO TONE
               "[effect duck]\ntype = compressor\nsidechain = speech\n"
               "[bus speech]\ndb = -6\n[bus music]\neffects = duck\n[bus master]\ndb = -20\n");
    stage_send(0, "/emitter/voice/spawn tone bus speech");
    stage_send(0.5, "/play hum bus music loop 1");
    double reduction = (decibels(0.5) - 6 + 20) * 0.75;
    assert_near(decibels(stage_amplitude(0, 100, 0.5, 0.52) / 0.05), -reduction, 0.05);
    stage_send(0.6, "/emitter/voice/kill");
    assert_db_near(stage_amplitude(0, 100, 2, 2.1), 0.05, 0.01);
}

static void keys_glide_and_a_curve_drives_the_mix(void **state)
{
    (void)state;
    const char *scene =
        MONO "[sound flat]\nloop = yes\n[bus master]\neffects = cut\n"
             "[effect cut]\ntype = highpass\ncurves = wet\n[effect d]\ntype = drive\n"
             "[curve wet]\ninput = p\noutput = mix\npoints = 0 1, 1 0\n";
    stage_open(scene);
    stage_send(0, "/play flat | /effect/cut/frequency 4000 1 | /effect/cut/mix 0 2");
    assert_near(stage_ask(0.5, "/effect/cut/frequency"), 2000, 0.01);
    assert_near(stage_ask(0.5, "/effect/d/db"), 12, 0);
    g_auto(GStrv) dump = stage_dump(0.5);
    assert_near(stage_gain(1), 0.5, 1e-3);
    stage_restore(scene, dump);
    assert_near(stage_gain(0.5), 0.5, 1e-3);
    stage_send(0.6, "/effect/cut/mix 0.5 | /param/p 0.5");
    assert_near(stage_gain(0.7), 0.75, 1e-3);
    stage_send(0.8, "/param/p 1");
    assert_near(stage_gain(0.9), 1, 0);
}

// Sixteen on each of two buses and a speaker, all on one frame.
static void switch_all(const char *effect, double *lowest_gain, double *click_db)
{
    g_autoptr(GString) scene = g_string_new(MONO), list = g_string_new(NULL);
    for (int i = 0; i < 16; i++) {
        g_string_append_printf(scene, "[effect e%d]\n%s", i, effect);
        g_string_append_printf(list, " e%d", i);
    }
    stage_open(scene->str);
    stage_send(0, "/play hum loop 1 bus world");
    stage_send(0.1, "/bus/*/effects%s | /speaker/*/effects%s", list->str, list->str);
    stage_send(0.3, "/effect/*/mix 0");
    stage_send(0.4, "/effect/*/mix 1");
    stage_send(0.6, "/bus/*/effects \"\" | /speaker/*/effects \"\"");
    *lowest_gain = 1;
    for (int i = 10; i < 140; i++)
        *lowest_gain = fmin(*lowest_gain, 2 * stage_peak(0, i * 0.005, (i + 1) * 0.005));
    *click_db = stage_click_db(0, 0.05, 0.7);
}

static void many_effects_that_switch_together_neither_click_nor_dip(void **state)
{
    (void)state;
    double gain, click;
    switch_all("type = peak\ndb = 0\n", &gain, &click);
    assert_db_near(gain, 1, 0.01);
    assert_below(click, stage_click_db(0, 0.8, 0.9) + 1);
    // Those that distort make highs of their own.
    const struct {
        const char *keys;
        double most;
    } effects[] = {{"type = highpass\n", -100},
                   {"type = lowpass\n", -100},
                   {"type = highpass\nfrequency = 30\n", -100},
                   {"type = delay\ntime = 0.001\n", -100},
                   {"type = drive\ndb = 0\n", NO_CLICK},
                   {"type = compressor\n", NO_CLICK}};
    for (size_t i = 0; i < G_N_ELEMENTS(effects); i++) {
        switch_all(effects[i].keys, &gain, &click);
        assert_below(click, effects[i].most);
    }
}

#define ECHO "[effect echo]\ntype = delay\ntime = 1\n[effect eq]\ntype = lowshelf\ndb = -6.0206\n"

static void an_echo_outlives_edits_of_its_chain_but_not_a_panic(void **state)
{
    (void)state;
    stage_open(MONO ECHO "[bus master]\neffects = echo\n");
    stage_send(0, "/play blip");
    stage_send(0.3, "/bus/master/effects eq echo");
    stage_write_scene(MONO ECHO "[bus master]\neffects = echo eq\n[bus new]\n");
    stage_send(0.5, "/bus/master/effects echo | /at 0.1 /server/reload");
    assert_near(stage_gain(1.05), 0.5, 1e-3);

    stage_send(2, "/effect/echo/feedback 0.99 | /play blip");
    stage_send(2.5, "/server/panic");
    assert_near(stage_peak(0, 2.6, 5), 0, 0);
}

static void a_delay_grows_to_any_time_without_a_click(void **state)
{
    (void)state;
#define SHORT MONO "[effect echo]\ntype = delay\ntime = 0.01\n"
    const char *const ways[] = {"/effect/echo/time 3", "/effect/echo/time 3 0.2", "/server/reload"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        stage_open(SHORT "[bus master]\neffects = echo\n");
        stage_write_scene(MONO
                          "[effect echo]\ntype = delay\ntime = 3\n[bus master]\neffects = echo\n");
        stage_send(0, "/emitter/e/spawn hum loop 1");
        stage_send(0.5, "%s", ways[i]);
        stage_send(0.8, "/emitter/e/stop");
        stage_send(1.5, "/play blip");
        assert_near(stage_gain(4.499), 0, 0);
        assert_near(stage_gain(4.55), 1, 1e-6);
        assert_below(stage_click_db(0, 0.1, 4.4), NO_CLICK);
    }
    // An instance is made for where a glide will end.
    stage_open(SHORT);
    stage_send(0, "/effect/echo/time 3");
    stage_send(0.1, "/effect/echo/time 0.01 1000");
    stage_send(0.2, "/bus/master/effects echo");
    stage_send(0.5, "/play blip");
    assert_near(stage_gain(3.52), 1, 1e-6);

    // The reload makes an instance for the scene's time, and a message has changed that.
    stage_open(SHORT);
    stage_send(0, "/effect/echo/time 3");
    stage_write_scene(SHORT "[bus master]\neffects = echo\n");
    stage_send(0.1, "/server/reload");
    stage_send(0.5, "/play blip");
    assert_near(stage_gain(3.55), 1, 1e-6);
}

static void an_edit_may_change_an_effect_s_type_or_the_engine(void **state)
{
    (void)state;
#define HUM "[sound hum]\nloop = yes\n[bus master]\neffects = e\n"
    stage_open(MONO HUM "[effect e]\ntype = peak\nfrequency = 100\ndb = -12\n");
    stage_send(0, "/play hum | /effect/e/q 2 5");
    stage_write_scene(MONO HUM "[effect e]\ntype = delay\ntime = 0.01\n");
    stage_send(0.3, "/server/reload");
    assert_db_near(stage_amplitude(0, 100, 0.7, 0.8), 0.5, 0.01);
    assert_below(stage_click_db(0, 0.01, 0.8), NO_CLICK);
    g_auto(GStrv) dump = stage_dump(0.9);

    stage_write_scene(MONO HUM
                      "[server]\nvoices = 9\n[effect e]\ntype = delay\ntime = 0.005\nmix = 0.5\n");
    stage_send(0.9, "/server/reload");
    assert_below(stage_peak(0, 1.1, 1.2), 1e-5);
    stage_restore(MONO HUM "[effect e]\ntype = delay\n", dump);
}

static void a_render_waits_for_the_last_echo(void **state)
{
    (void)state;
    stage_open(MONO ECHO "[bus master]\neffects = echo\n");
    stage_send(0, "/play blip");
    assert_near(stage_run_out(), 1.1, 0.01);
}

static void bad_input_gets_its_place_and_cause_and_the_sound_goes_on(void **state)
{
    (void)state;
    assert_contains(stage_faults("[effect e]\nmix = 1\n"), ":1: [effect e] needs the key `type`");
    assert_contains(stage_faults("[effect e]\ntype = delay\nq = 2\n"),
                    ":3: an effect of type delay");
    assert_contains(stage_faults("[effect e]\ntype = convolution\n"), "needs the key `file`");
    assert_contains(stage_faults("[bus b]\neffects = x\n"), ":2: unknown effect");

    soundfile_write("long.wav", (ToneFile){.rate = 8000, .frames = 600 * 8000, .hertz = 100});
    soundfile_write("over.wav", (ToneFile){.rate = 8000, .frames = 30 * 8000 + 800, .hertz = 100});
    soundfile_write("three.wav", (ToneFile){.channels = 3, .frames = 10, .hertz = 100});
    assert_true(g_file_set_contents(soundfile_path("junk.wav"), "no sound", -1, NULL));
    const char *const edits[][2] = {
        {"[effect e]\ntype = convolution\nfile = long.wav\n", "may last 30 s"},
        {"[effect e]\ntype = convolution\nfile = over.wav\n", "lasts 30.1 s"},
        {"[effect e]\ntype = convolution\nfile = junk.wav\n", "junk.wav"},
        {"[reverb r]\n\nfile = three.wav\n", "mono, stereo, or the 4, 9 or 16 of AmbiX"},
        {"[effect e]\ntype = lv2\nuri = urn:none\n", "unknown LV2 plug-in"},
    };
    stage_open(MONO TONE "[effect e]\ntype = delay\n");
    stage_send(0, "/play tone");
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        stage_write_scene(edits[i][0]);
        const char *refusal = stage_refuse(0.1, "/server/reload");
        assert_contains(refusal, ".ini:3: ");
        assert_contains(refusal, edits[i][1]);
    }
    assert_contains(stage_refuse(0.1, "/effect/e/ratio 2"), "has no key \"ratio\"");
    assert_contains(stage_refuse(0.1, "/effect/e/uri urn:x"), "scene only");
    assert_db_near(stage_amplitude(0, 1000, 0.05, 0.3), 0.5, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_formulas_hold_at_any_period_and_layout),
        cmocka_unit_test(a_response_keeps_its_gain_at_another_rate),
        cmocka_unit_test(effects_run_in_order_before_the_gain),
        cmocka_unit_test(each_user_has_its_own_instance_and_the_keys_set_them_all),
        cmocka_unit_test(a_side_chain_ducks_even_what_has_yet_to_start),
        cmocka_unit_test(keys_glide_and_a_curve_drives_the_mix),
        cmocka_unit_test(many_effects_that_switch_together_neither_click_nor_dip),
        cmocka_unit_test(an_echo_outlives_edits_of_its_chain_but_not_a_panic),
        cmocka_unit_test(a_delay_grows_to_any_time_without_a_click),
        cmocka_unit_test(an_edit_may_change_an_effect_s_type_or_the_engine),
        cmocka_unit_test(a_render_waits_for_the_last_echo),
        cmocka_unit_test(bad_input_gets_its_place_and_cause_and_the_sound_goes_on),
    };
    return stage_run_tests(tests);
}
