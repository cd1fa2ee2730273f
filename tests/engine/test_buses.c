// What buses do: meters, sends, high-passes, pitch and pause, and the reverbs that play into them.

#include "daemon/scene/rack.h"
#include "tests/support/stage.h"

#define FLAT "[sound flat]\nloop = yes\n"

static void ducking_is_the_same_at_any_volume(void **state)
{
    (void)state;
    const double volumes[] = {0, -30, -80};
    for (size_t i = 0; i < G_N_ELEMENTS(volumes); i++) {
        stage_open(MONO "[sound tone]\nloop = yes\n[sound hum]\nloop = yes\n[bus speech]\n"
                        "[bus music]\ncurves = duck\n"
                        "[curve duck]\ninput = speech.level\npoints = -50 0, -30 -12\n");
        stage_send(0, "/bus/master/db %g | /play hum bus music", volumes[i]);
        stage_send(0.5, "/play tone bus speech db -18");
        assert_near(stage_ask(1, "/bus/speech/level"), decibels(0.5) - 18, 0.05);
        assert_near(decibels(stage_amplitude(0, 100, 0.8, 1) / 0.5), volumes[i] - 12, 0.05);
        stage_send(1.1, "/bus/master/mute 1");
        assert_near(stage_ask(4, "/bus/speech/level"), -96, 0);
    }
}

static void a_send_takes_the_gains_that_its_target_does_not(void **state)
{
    (void)state;
    // The dry way is through `dead`, whose effect lets nothing out for ten seconds.
    stage_open(MONO FLAT "[effect late]\ntype = delay\ntime = 10\n"
                         "[bus master]\ngain = 0.9\n[bus a]\ngain = 0.7\n[bus far]\ngain = 0.3\n"
                         "[bus near]\nparent = a\ngain = 0.2\n"
                         "[bus dead]\nparent = a\ngain = 0.5\neffects = late\n");
    stage_send(0, "/emitter/e/spawn flat bus dead gain 0.8 send/far 0.6");
    assert_db_near(stage_gain(0.0005), 0.8 * 0.6 * 0.5 * 0.7 * 0.3 * 0.9, 1e-3);
    stage_send(0.1, "/emitter/e/send/far 0 | /emitter/e/send/near 0.4");
    assert_db_near(stage_gain(0.15), 0.8 * 0.4 * 0.5 * 0.2 * 0.7 * 0.9, 1e-3);
    stage_send(0.2, "/emitter/e/send/near 0 1 linear");
    assert_near(stage_ask(0.7, "/emitter/e/send/near"), 0.2, 1e-6);
    assert_db_near(stage_gain(0.7), 0.8 * 0.2 * 0.5 * 0.2 * 0.7 * 0.9, 0.01);
    stage_send(0.8, "/bus/dead/mute 1");
    assert_near(stage_gain(0.85), 0, 0);

    stage_send(0.9, "/emitter/e/kill | /play flat bus near | /bus/near/send/far 0.5");
    assert_db_near(stage_gain(1), 0.2 * 0.7 * 0.9 * (1 + 0.5 * 0.3), 1e-3);
}

static void a_send_is_panned_like_its_sound(void **state)
{
    (void)state;
    for (int i = 0; i < STAGE_RIGS; i++) {
        g_autofree char *rig = stage_rig(i);
        g_autofree char *scene = g_strconcat(rig, "[bus aux]\n", NULL);
        stage_open(scene);
        stage_send(0, "/play pair 2 1 -1 lowpass 3000 highpass 400 gain 0.75");
        g_autofree float *once = stage_copy(0, 0, 0.3);
        stage_open(scene);
        stage_send(0, "/play pair 2 1 -1 lowpass 3000 highpass 400 gain 0.5 send/aux 0.5");
        assert_below(stage_difference_db(once, 0, 0, 0.3), -120);
    }
}

static void a_send_is_a_key_like_any_other(void **state)
{
    (void)state;
    const char *scene = MONO FLAT "send/Reverb = 0.25\n[bus reverb]\n[bus aux]\n"
                                  "[sound ui/send]\nfile = flat.wav\ngain = 0.5\n[bus gain]\n";
    stage_open(scene);
    stage_send(0, "/emitter/e/spawn flat gain 0.5");
    assert_near(stage_ask(0, "/emitter/e/send/reverb"), 0.25, 0);
    assert_near(stage_ask(0, "/emitter/e/send/aux"), 0, 0);
    assert_near(stage_ask(0, "/sound/ui/send/gain"), 0.5, 0);
    stage_send(0, "/sound/flat/send/reverb 0.125 | /emitter/*/send/aux 1 1 linear");
    stage_replies();
    stage_send(0.5, "/emitter/e/send/* | /bus/aux/*");
    const char *replies = stage_replies();
    assert_contains(replies, "/emitter/e/send/aux 0.5");
    assert_contains(replies, " 0.125");
    assert_null(strstr(replies, "/bus/aux/send"));
    stage_send(0.5, "/emitter/e/*");
    assert_contains(stage_replies(), "/emitter/e/send/aux 0.5");

    g_auto(GStrv) dump = stage_dump(0.5);
    stage_restore(scene, dump);
    assert_db_near(stage_gain(0.25), 0.5 * (1 + 0.125 + 0.75), 0.01);
    assert_contains(stage_refuse(0.3, "/emitter/e/send/aus 1"), "did you mean \"aux\"");
    assert_contains(stage_refuse(0.3, "/play flat send/nowhere 1"), "unknown bus \"nowhere\"");
    stage_write_scene(MONO FLAT);
    stage_send(0.3, "/server/reload");
    assert_db_near(stage_gain(1), 0.5, 1e-3);
}

static void a_loop_is_refused_and_a_send_can_be_turned_round(void **state)
{
    (void)state;
    assert_contains(stage_faults("[bus a]\nsend/b = 1\n[bus b]\nsend/a = 0.1\n"),
                    ":4: send/a: a send from \"b\" to \"a\" makes a loop");
    assert_contains(stage_faults("[bus master]\nsend/world = 1\n"), ":2: send/world");
    assert_contains(stage_faults("[effect c]\ntype = compressor\nsidechain = master\n"
                                 "[bus world]\neffects = c\n"),
                    ":3: sidechain: a side-chain from \"master\" to \"world\" makes a loop");

    stage_open(MONO
               "[sound hum]\nloop = yes\ngain = 0.2\n[bus a]\nsend/b = 1\n[bus b]\ngain = 0.5\n"
               "[effect c]\ntype = compressor\nsidechain = b\n");
    stage_send(0, "/play hum bus a | /play hum bus b");
    assert_db_near(stage_amplitude(0, 100, 0.1, 0.2), 0.1 * (1 + 0.5 + 0.5), 0.01);
    assert_contains(stage_refuse(0.25, "/bus/b/send/a 1"), "loop");
    assert_contains(stage_refuse(0.25, "/bus/a/effects c"), "loop");
    assert_contains(stage_refuse(0.25, "/bus/a/send/b 0 1 | /bus/b/send/a 1"), "loop");
    stage_send(0.25, "/bus/b/send/a 0.4 | /bus/a/send/b 0");
    assert_db_near(stage_amplitude(0, 100, 0.3, 0.4), 0.1 * (1 + 0.5 + 0.5 * 0.4), 0.01);

    stage_write_scene(MONO "[sound hum]\nloop = yes\ngain = 0.2\n[bus a]\nparent = b\n[bus b]\n");
    stage_send(0.45, "/server/reload");
    assert_near(stage_ask(0.5, "/bus/b/send/a"), 0, 0);
    assert_db_near(stage_amplitude(0, 100, 0.8, 0.9), 0.2, 0.01);
    assert_below(stage_click_db(0, 0.01, 0.9), NO_CLICK);
}

static void a_dump_restores_a_send_that_was_turned_round(void **state)
{
    (void)state;
    const char *scene = "[bus a]\n[bus b]\nsend/a = 1\n";
    stage_open(scene);
    stage_send(0, "/bus/b/send/a 0 | /bus/a/send/b 0.5");
    g_auto(GStrv) dump = stage_dump(0.1);
    stage_restore(scene, dump);
    assert_near(stage_ask(0, "/bus/a/send/b"), 0.5, 0);
}

// Butterworth, by the bilinear transform.
static double highpass_gain(double cutoff, double hertz)
{
    return 1 / sqrt(1 + pow(tan(M_PI * cutoff / STAGE_RATE) / tan(M_PI * hertz / STAGE_RATE), 4));
}

static void a_highpass_has_two_poles_and_the_highest_wins(void **state)
{
    (void)state;
    stage_open(MONO "[sound hum]\nloop = yes\n"
                    "[curve thin]\ninput = p\noutput = highpass\npoints = 0 10, 1 400\n");
    stage_send(0, "/emitter/e/spawn hum highpass 200 curves thin");
    assert_db_near(stage_amplitude(0, 100, 0.2, 0.3), 0.5 * highpass_gain(200, 100), 0.02);
    stage_send(0.35, "/param/p 1 | /bus/master/highpass 50");
    assert_db_near(stage_amplitude(0, 100, 0.6, 0.7),
                   0.5 * highpass_gain(400, 100) * highpass_gain(50, 100), 0.02);
    stage_send(0.75, "/emitter/e/highpass 10 | /param/p 0 | /bus/master/highpass 10");
    stage_send(0.9, "/emitter/e/kill | /at 0.05 /play flat");
    assert_near(stage_gain(1), 1, 0);
}

static void a_bus_s_pitch_reaches_all_under_it(void **state)
{
    (void)state;
    stage_open(MONO "[sound tone]\nloop = yes\n[bus inner]\nparent = world\npitch = 7\n");
    stage_send(0, "/play tone bus inner pitch 5");
    stage_send(0, "/emitter/far/spawn ramp 100 0 0 max_distance 10 loop 1");
    assert_near(stage_hertz(0, 0.1, 0.4), 2000, 0.1);
    stage_send(0.5, "/bus/world/pitch -12");
    assert_near(stage_hertz(0, 0.6, 0.9), 1000, 0.1);
    assert_near(stage_ask(1.5, "/emitter/far/time"), 1, 0.01);
}

static void a_pause_holds_emitters_echoes_and_scatters(void **state)
{
    (void)state;
    stage_open(MONO "[effect echo]\ntype = delay\ntime = 0.5\n"
                    "[bus inner]\nparent = world\neffects = echo\n"
                    "[scatter s]\nsound = blip\ngain = 0\ninterval = 0.2 0.2\n");
    stage_send(0, "/play blip bus inner | /emitter/e/spawn ramp bus inner gain 0");
    stage_send(0.2, "/bus/world/pause 1");
    assert_string_equal(stage_ask_text(1, "/emitter/e/state"), "paused");
    assert_between(stage_ask(3, "/status/emitters"), 1, 2);
    stage_send(3.2, "/bus/world/pause 0");
    assert_near(stage_ask(3.3, "/emitter/e/time"), 0.3, 1e-3);
    assert_near(stage_peak(0, 0, 3.47), 0, 0);
    assert_near(stage_gain(3.54), 1, 1e-6);
}

static void a_sound_that_starts_as_its_bus_opens_keeps_its_attack(void **state)
{
    (void)state;
    stage_open(MONO "[bus world]\nmute = yes\n[effect half]\ntype = lowshelf\ndb = -6.0206\n"
                    "frequency = 20000\n[reverb room]\n");
    stage_send(0.1003, "/bus/world/mute 0 | /bus/world/effects half | /play blip bus world");
    assert_near(stage_gain(0.1012), 0.5, 0.01);
}

static double tail_after(const char *change, const char *more)
{
    g_autofree char *scene = g_strconcat(MONO "[reverb hall]\ndecay = 4\n", more, NULL);
    stage_open(scene);
    stage_send(0, "/play tone 0 0 -1 reverb 1");
    stage_send(1.1, "%s", change);
    return stage_rms(0, 1.2, 1.5);
}

static void a_reverb_follows_its_bus(void **state)
{
    (void)state;
    double whole = tail_after("/bus/world/gain 1", "");
    assert_between(whole, 0.01, 1);
    assert_near(tail_after("/bus/world/mute 1", ""), 0, 0);
    assert_db_near(tail_after("/bus/world/db -6", ""), whole * pow(10, -0.3), 0.01);
    assert_below(tail_after("/bus/world/lowpass 100", ""), whole / 50);
    assert_db_near(tail_after("/bus/world/mute 1", "bus = master\n"), whole, 0.01);
    assert_near(tail_after("/bus/world/pause 1", ""), 0, 0);
    stage_send(9.1, "/bus/world/pause 0");
    assert_db_near(stage_rms(0, 9.2, 9.5), whole, 1);
}

static void the_send_to_a_reverb_takes_no_gain_twice(void **state)
{
    (void)state;
    soundfile_write_samples("unit.wav", (ToneFile){.frames = 1}, (float[]){1});
    stage_open(MONO "[bus master]\ngain = 0.9\n[bus world]\ngain = 0.5\n[bus music]\ngain = 0.3\n"
                    "[bus inner]\nparent = world\ngain = 0.7\n"
                    "[reverb r]\nfile = unit.wav\npredelay = 0.2\n");
    const char *const buses[] = {"world", "inner", "music", "master"};
    const double gains[] = {1, 0.7, 0.3, 1};
    for (int i = 0; i < 4; i++) {
        stage_send(i, "/play blip reverb 0.8 bus %s", buses[i]);
        assert_db_near(stage_gain(i + 0.25), 0.8 * gains[i] * 0.5 * 0.9, 1e-3);
    }
}

static void each_of_two_reverbs_takes_the_send_once(void **state)
{
    (void)state;
    soundfile_write_samples("unit.wav", (ToneFile){.frames = 1}, (float[]){1});
    stage_open(MONO "[bus world]\ngain = 0.5\n[reverb inner]\nfile = unit.wav\npredelay = 0.2\n"
                    "[reverb outer]\nfile = unit.wav\npredelay = 0.4\nbus = master\n");
    stage_send(0, "/play blip reverb 0.8 bus world");
    assert_db_near(stage_gain(0.25), 0.8 * 0.5 * M_SQRT1_2, 1e-3);
    assert_db_near(stage_gain(0.45), 0.8 * 0.5 * M_SQRT1_2, 1e-3);
}

// Each response is one echo, of the given gain in each channel.
static void open_hall(const char *layout, int channels, const float *gains, const char *more)
{
    soundfile_write_samples("hall.wav", (ToneFile){.channels = channels, .frames = 1}, gains);
    g_autofree char *scene = g_strdup_printf(
        "[output]\nlayout = %s\n[reverb r]\nfile = hall.wav\nnormalise = no\npredelay = 0.5\n%s",
        layout, more);
    stage_open(scene);
    stage_send(0, "/emitter/e/spawn tone reverb 1 | /at 0.3 /emitter/e/kill");
}

static void a_measured_hall_is_mono_stereo_or_ambix(void **state)
{
    (void)state;
    open_hall("stereo", 2, (float[]){0.5F, 0.25F}, "");
    assert_db_near(stage_amplitude(0, 1000, 0.55, 0.75), 0.25, 0.01);
    assert_db_near(stage_amplitude(1, 1000, 0.55, 0.75), 0.125, 0.01);

    open_hall("quad", 1, (float[]){1}, "speakers = right\n");
    for (int channel = 0; channel < 4; channel++)
        assert_near(stage_amplitude(channel, 1000, 0.55, 0.75), channel == 1 ? 0.5 : 0, 1e-4);

    const char *const layouts[] = {"stereo", "binaural"};
    for (int i = 0; i < 2; i++) {
        open_hall(layouts[i], 4, (float[]){0.5F, 0.5F, 0, 0}, ""); // from the left
        assert_between(stage_rms(0, 0.52, 0.6) / stage_rms(1, 0.52, 0.6), 1.5, INFINITY);
        stage_send(0.62, "/listener/forward 0 0 1");
        assert_between(stage_rms(1, 0.7, 0.78) / stage_rms(0, 0.7, 0.78), 1.5, INFINITY);
    }
}

// A response of one frame that is a plane wave must sound as a file of that field does.
static void a_measured_hall_may_be_of_any_order(void **state)
{
    (void)state;
    enum { FRAMES = STAGE_RATE / 4 };
    const char *const layouts[] = {"7.1.4", "binaural", "ambix3"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(layouts); i++) {
        int channels = i % 2 ? 9 : 16;
        float wave[HARMONICS_MAX];
        ambisonics_encode_point(vec3_unit((Vec3){-3, 1, 2}), wave);
        g_autofree float *field = g_new(float, (size_t)FRAMES *channels);
        for (int at = 0; at < FRAMES * channels; at++) {
            int frame = at / channels;
            field[at] = wave[at % channels] * (float)tone_at(1000, 0, (double)frame / STAGE_RATE);
        }
        soundfile_write_samples("field.wav", (ToneFile){.channels = channels, .frames = FRAMES},
                                field);
        open_hall(layouts[i / 2], channels, wave, "");
        stage_send(0.9, "/play field");
        for (int channel = 0; channel < stage_channels(); channel++)
            assert_near(stage_amplitude(channel, 1000, 0.55, 0.75),
                        stage_amplitude(channel, 1000, 0.95, 1.1), 1e-4);
    }
}

// Furse and Malham's order is W X Y Z, with W 3 dB down, and AmbiX's is W Y Z X.
static void a_measured_hall_may_be_furse_malham(void **state)
{
    (void)state;
    open_hall("ambix1", 4, (float[]){(float)M_SQRT1_2, 0.48F, 0.6F, 0.64F}, "ambix = fuma\n");
    const double ambix[] = {1, 0.6, 0.64, 0.48};
    for (int channel = 0; channel < 4; channel++)
        assert_near(stage_amplitude(channel, 1000, 0.55, 0.75), 0.5 * ambix[channel], 1e-4);
}

// The gain of a response that is one echo, or of a field's first channel.
static double gain_through(int channels, const float *gains, const char *scene)
{
    soundfile_write_samples("hall.wav", (ToneFile){.channels = channels, .frames = 1}, gains);
    stage_open(scene);
    stage_send(0, "/play blip reverb 1 gain 0.1");
    return 10 * stage_gain(strstr(scene, "[reverb") ? 0.25 : 0.05);
}

static void a_response_is_made_as_loud_as_its_input_unless_its_gain_is_meant(void **state)
{
    (void)state;
#define HALL "[reverb r]\nfile = hall.wav\npredelay = 0.2\n"
#define FILTER MONO "[bus master]\neffects = e\n[effect e]\ntype = convolution\nfile = hall.wav\n"
    const struct {
        const char *scene;
        float stored, heard;
    } cases[] = {
        {MONO HALL, 20, 1},
        {MONO HALL, 0.1F, 1},
        {MONO HALL, 0, 0},
        {MONO HALL "db = -20\n", 20, 0.1F},
        {MONO HALL "normalise = no\n", 5, 5},
        {FILTER, 5, 1},
        {FILTER, 3, 3},
        {FILTER "normalise = yes\n", 3, 1},
        {FILTER "normalise = no\n", 5, 5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_near(gain_through(1, &cases[i].stored, cases[i].scene), cases[i].heard, 1e-4);
    const float pair[] = {3, 4};
    assert_near(gain_through(2, pair, HALL), 0.6, 1e-4);
    const float field[] = {7, 7, 0, 0};
    assert_near(gain_through(4, field, "[output]\nlayout = ambix1\n" HALL), 1, 1e-4);
    assert_near(gain_through(4, field, "[output]\nlayout = ambix1\n" HALL "ambix = fuma\n"), 1,
                1e-4);

    gain_through(1, (float[]){5}, MONO HALL);
    stage_write_scene(MONO HALL "normalise = no\n");
    stage_send(0.5, "/server/reload");
    stage_send(1, "/play blip reverb 1 gain 0.1");
    assert_near(stage_gain(1.25), 0.5, 1e-4);
}

static void a_hall_stored_at_full_scale_is_as_loud_as_the_built_in_reverb(void **state)
{
    (void)state;
    enum { TAPS = STAGE_RATE };
    g_autofree float *taps = signal_noise(TAPS);
    for (int i = 0; i < TAPS; i++)
        taps[i] *= powf(0.001F, (float)i / TAPS);
    soundfile_write_samples("loud.wav", (ToneFile){.frames = TAPS}, taps);
    double levels[2];
    for (int i = 0; i < 2; i++) {
        stage_open(i ? MONO "[reverb r]\nfile = loud.wav\n"
                     : MONO "[reverb r]\ndecay = 1\ndamping = 0\n");
        stage_send(0, "/play noise1 reverb 1 gain 0.1");
        levels[i] = stage_rms(0, 1, 1.9);
    }
    assert_db_near(levels[1], levels[0], 0.5);
}

static void a_speaker_s_test_is_silent_under_a_muted_master(void **state)
{
    (void)state;
    stage_open("[bus master]\nmute = yes\n");
    stage_send(0, "/speaker/left/test");
    stage_send(0.5, "/bus/master/mute 0");
    assert_near(stage_peak(0, 0, 0.5), 0, 0);
    assert_db_near(stage_rms(0, 0.6, 1), 0.1, 2);
}

// One tag is on each speaker, so the power is that of the two gains.
static void a_steep_crossfade_does_not_dip(void **state)
{
    (void)state;
    for (int run = 0; run < 16; run++) {
        stage_open(FLAT "[tag b]\ngain = 0\n");
        stage_send(0, "/play flat tags a speakers left | /play flat tags b speakers right");
        stage_send(random_between(0.1, 0.11), "/tag/a/crossfade b 0.2 %s", run % 2 ? "db" : "lerp");
        stage_peak(0, 0, 0.4);
        const float *left = stage_audio(0, 0.05, 0.4), *right = stage_audio(1, 0.05, 0.4);
        for (int i = 0; i < 0.35 * STAGE_RATE - 1; i++)
            assert_near(decibels(2 * hypotf(left[i], right[i])), 0, 0.2);
    }
}

static void a_gap_in_the_positions_keeps_the_doppler_shift(void **state)
{
    (void)state;
    stage_open(MONO "[sound tone]\nloop = yes\nrolloff = none\ndoppler = 1\n");
    stage_send(0, "/emitter/car/spawn tone 0 0 -200");
    for (int i = 1; i < 90; i++)
        if (i <= 60 || i >= 64)
            stage_send(i / 60.0, "/emitter/car/position 0 0 %g", -200 + 30 * i / 60.0);
    for (int step = 90; step < 140; step++)
        assert_near(1200 * log2(stage_hertz(0, step / 100.0, (step + 1) / 100.0) / 1000),
                    1200 * log2(343.5 / (343.5 - 30)), 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ducking_is_the_same_at_any_volume),
        cmocka_unit_test(a_send_takes_the_gains_that_its_target_does_not),
        cmocka_unit_test(a_send_is_panned_like_its_sound),
        cmocka_unit_test(a_send_is_a_key_like_any_other),
        cmocka_unit_test(a_loop_is_refused_and_a_send_can_be_turned_round),
        cmocka_unit_test(a_dump_restores_a_send_that_was_turned_round),
        cmocka_unit_test(a_highpass_has_two_poles_and_the_highest_wins),
        cmocka_unit_test(a_bus_s_pitch_reaches_all_under_it),
        cmocka_unit_test(a_pause_holds_emitters_echoes_and_scatters),
        cmocka_unit_test(a_sound_that_starts_as_its_bus_opens_keeps_its_attack),
        cmocka_unit_test(a_reverb_follows_its_bus),
        cmocka_unit_test(the_send_to_a_reverb_takes_no_gain_twice),
        cmocka_unit_test(each_of_two_reverbs_takes_the_send_once),
        cmocka_unit_test(a_measured_hall_is_mono_stereo_or_ambix),
        cmocka_unit_test(a_measured_hall_may_be_of_any_order),
        cmocka_unit_test(a_measured_hall_may_be_furse_malham),
        cmocka_unit_test(a_response_is_made_as_loud_as_its_input_unless_its_gain_is_meant),
        cmocka_unit_test(a_hall_stored_at_full_scale_is_as_loud_as_the_built_in_reverb),
        cmocka_unit_test(a_speaker_s_test_is_silent_under_a_muted_master),
        cmocka_unit_test(a_steep_crossfade_does_not_dip),
        cmocka_unit_test(a_gap_in_the_positions_keeps_the_doppler_shift),
    };
    return stage_run_tests(tests);
}
