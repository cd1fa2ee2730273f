// Subwoofers and the crossover, and a speaker's mute, meter and angles.

#include "tests/support/stage.h"

#define SUB(name) "[speaker " name "]\nsubwoofer = yes\n"
#define PAIR "[speaker l]\npolar = -30 0 2\n[speaker r]\npolar = 30 0 2\n"

enum { HERTZ = 40, HARMONICS = 8 };
static const double AMPLITUDE = TONE_AMPLITUDE / HARMONICS;

// The sound `comb` has 40, 80, ... 320 Hz.
static void write_comb(void)
{
    g_autofree float *samples = g_new0(float, STAGE_RATE);
    for (int i = 0; i < STAGE_RATE; i++)
        for (int harmonic = 0; harmonic < HARMONICS; harmonic++)
            samples[i] += (float)tone_at(HERTZ, harmonic, (double)i / STAGE_RATE) / HARMONICS;
    soundfile_write_samples("comb.wav", (ToneFile){.frames = STAGE_RATE}, samples);
}

static double gain_at(int channel, double hertz)
{
    return stage_amplitude(channel, hertz, 0.5, 1) / AMPLITUDE;
}

static double gain_of_sum(double hertz)
{
    enum { FRAMES = STAGE_RATE / 2 };
    g_autofree float *sum = g_new0(float, FRAMES);
    for (int channel = 0; channel < stage_channels(); channel++) {
        const float *audio = stage_audio(channel, 0.5, 1);
        for (int i = 0; i < FRAMES; i++)
            sum[i] += audio[i];
    }
    return signal_tone(sum, FRAMES, hertz / STAGE_RATE).amplitude / AMPLITUDE;
}

static void the_crossover_is_linkwitz_riley_and_sums_flat(void **state)
{
    (void)state;
    write_comb();
    static const struct {
        const char *scene;
        double crossover;
        int left, subwoofer, subwoofers;
    } rigs[] = {
        {SUB("sub"), 80, 0, 2, 1},
        {MONO SUB("sub"), 80, 0, 1, 1},
        {"[output]\nlayout = 5.1\n" SUB("lfe"), 80, 0, 3, 1},
        {"[output]\nlayout = 5.1\ncrossover = 120\n", 120, 0, 3, 1},
        {"[output]\nlayout = 5.1\n" SUB("more"), 80, 0, 6, 2},
        {"[output]\ncrossover = 160\n" SUB("a") PAIR SUB("b"), 160, 1, 3, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rigs); i++) {
        stage_open(rigs[i].scene);
        assert_near(stage_ask(0, "/output/crossover"), rigs[i].crossover, 0);
        stage_send(0, i == 0 ? "/play comb -2 0 0 rolloff none"
                             : "/play comb -1 0 -1.7320508 rolloff none");
        for (int hertz = HERTZ; hertz <= HERTZ * HARMONICS; hertz *= 2) {
            double lows = 1 / (1 + pow(hertz / rigs[i].crossover, 4));
            assert_db_near(gain_at(rigs[i].left, hertz), 1 - lows, 0.02);
            assert_db_near(gain_at(rigs[i].subwoofer, hertz), lows / rigs[i].subwoofers, 0.02);
            assert_db_near(gain_of_sum(hertz), 1, 0.02);
        }
    }
}

static void subwoofers_share_the_lfe_and_nothing_is_panned_to_them(void **state)
{
    (void)state;
    soundfile_write("six.wav", (ToneFile){.channels = 6, .frames = STAGE_RATE, .hertz = 200});
    const char *const pannings[] = {"vbap", "dbap"};
    for (size_t i = 0; i < G_N_ELEMENTS(pannings); i++) {
        g_autofree char *scene = g_strdup_printf(
            "[output]\ncrossover = 0\npanning = %s\n" PAIR SUB("a") "position = 0 0 -2\n" SUB("b"),
            pannings[i]);
        stage_open(scene);
        stage_send(0, "/play six gain 0.125 | /play hum 0 0 -2 gain 0.25");
        stage_send(0, "/ambience/a/spawn tone gain 0.25");
        for (int channel = 2; channel < 4; channel++) {
            assert_near(stage_amplitude(channel, 800, 0.5, 1), 0.5 * 0.125 / 2, 1e-5);
            assert_near(stage_rms(channel, 0.5, 1), 0.5 * 0.125 / 2 / M_SQRT2, 1e-5);
        }
    }
}

static void each_output_has_its_own_subwoofers_and_readings(void **state)
{
    (void)state;
    write_comb();
    stage_open("[output]\nlayout = stereo\n[output hall]\ncrossover = 160\n[output cinema]\n"
               "layout = 5.1\n" SUB("cinema.lfe") SUB("low") "output = hall\n" SUB("hall.sub"));
    assert_int_equal(stage_channels(), 2 + 4 + 6);
    stage_send(0, "/play comb | /speaker/hall.sub/mute 1 | /output/cinema/crossover 40");
    assert_near(stage_ask(0, "/output/crossover"), 0, 0);
    assert_near(stage_ask(0.4, "/speaker/hall.sub/level"), -96, 0);
    assert_near(stage_ask(0.4, "/speaker/low/level"), decibels(stage_peak(4, 0.3, 0.39)), 1.5);
    assert_db_near(gain_at(0, 40), M_SQRT1_2, 0.01);
    assert_db_near(gain_at(2, 160), M_SQRT1_2 / 2, 0.02);
    assert_db_near(gain_at(4, 160), M_SQRT2 / 4, 0.02);
    assert_near(stage_peak(5, 0.1, 1), 0, 0);
    assert_db_near(gain_at(6 + 3, 40), 0.5, 0.02);
}

static void a_subwoofer_stays_with_its_rig(void **state)
{
    (void)state;
    const char *const scenes[] = {"[output]\nlayout = stereo\n" PAIR SUB("sub"),
                                  "[output]\nlayout = binaural\n" SUB("sub")};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        assert_string_equal(stage_faults(scenes[i]), "");
        stage_open(scenes[i]);
        assert_int_equal(stage_channels(), 2);
        assert_near(stage_ask(0, "/output/crossover"), 0, 0);
        assert_near(stage_ask(0, "/speaker/sub/connected"), 0, 0);
    }
    assert_contains(stage_faults(SUB("left")), "cannot be a subwoofer");
    assert_contains(stage_faults("[output]\nlayout = custom\n" SUB("sub")), "alone");
    assert_contains(stage_faults("[output]\ncrossover = 100\n"), "subwoofer = yes");
}

static void the_crossover_moves_without_a_click(void **state)
{
    (void)state;
    stage_open(MONO SUB("sub"));
    stage_send(0, "/play hum loop 1");
    stage_send(0.2, "/output/crossover 500");
    stage_send(0.4, "/output/crossover 0");
    assert_near(stage_peak(1, 0.6, 0.7), 0, 0);
    assert_near(stage_amplitude(0, 100, 0.6, 0.7), 0.5, 1e-5);
    stage_send(0.8, "/output/crossover 200");
    stage_send(1, "/output/crossover 100 0.5");
    assert_near(stage_ask(1.25, "/output/crossover"), 150, 0.01);
    assert_near(stage_amplitude(1, 100, 1.7, 1.8), 0.25, 1e-3);
    for (int channel = 0; channel < 2; channel++)
        assert_below(stage_click_db(channel, 0.02, 1.8), NO_CLICK);
}

static void a_reload_makes_a_speaker_a_subwoofer(void **state)
{
    (void)state;
    stage_open(PAIR "[speaker c]\npolar = 0 0 2\n[emitter a]\nsound = tone\nloop = yes\n");
    assert_near(stage_amplitude(2, 1000, 0.1, 0.2), 0.5, 1e-4);
    stage_write_scene(PAIR SUB("c") "polar = 0 0 2\n[emitter a]\nsound = tone\nloop = yes\n");
    stage_send(0.3, "/server/reload");
    assert_below(stage_peak(2, 1, 1.2), 1e-4);
    assert_near(stage_ask(1.3, "/output/crossover"), 80, 0);
}

static void the_test_signal_is_not_split_and_a_render_waits_for_the_ringing(void **state)
{
    (void)state;
    stage_open(SUB("sub"));
    stage_send(0, "/speaker/left/test 0.2");
    assert_near(stage_peak(2, 0, 0.3), 0, 0);
    stage_send(0.4, "/play blip");
    double end = stage_run_out();
    assert_between(end, 0.52, 0.7);
    assert_below(stage_peak(2, end, end + 0.1), 1e-4);
}

static void a_muted_speaker_keeps_its_gain_and_is_named(void **state)
{
    (void)state;
    stage_open(
        "[speaker left]\ngain = 0.5\n[emitter a]\nsound = hum\nloop = yes\nspeakers = left\n");
    assert_near(stage_ask(0.2, "/speaker/left/level"), decibels(0.25), 0.3);
    assert_near(stage_ask(0.2, "/speaker/right/level"), -96, 0);
    assert_near(stage_ask(0.2, "/speaker/left/connected"), 1, 0);
    stage_send(0.3, "/speaker/left/mute 1");
    assert_contains(stage_ask_text(0.4, "/emitter/a/explain"), "silent: speaker left is muted");
    assert_near(stage_peak(0, 0.325, 0.4), 0, 0);
    // The meter falls with a time constant of 0.15 s.
    assert_near(stage_ask(0.5, "/speaker/left/level") - stage_ask(0.65, "/speaker/left/level"),
                decibels(M_E), 0.4);
    stage_send(0.7, "/speaker/left/mute 0");
    assert_near(stage_amplitude(0, 100, 0.8, 0.9), 0.25, 1e-5);
    assert_below(stage_click_db(0, 0.02, 0.9), NO_CLICK);
}

static void polar_is_another_way_to_give_the_position(void **state)
{
    (void)state;
    stage_open("[world]\naxes = unreal\n[speaker a]\npolar = 90 0 200\n"
               "[speaker b]\nposition = 0 -300 300\n");
    assert_string_equal(stage_ask_text(0, "/speaker/a/position"), "0 200 0");
    assert_string_equal(stage_ask_text(0, "/speaker/a/polar"), "90 0 200");
    assert_contains(stage_ask_text(0, "/speaker/b/polar"), "-90 45 424.26");
    assert_contains(stage_faults("[speaker a]\npolar = 0 0 1\nposition = 0 0 1\n"), "polar");
    assert_contains(stage_faults("[speaker a]\npolar = 0 0 -1\n"), "distance");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_crossover_is_linkwitz_riley_and_sums_flat),
        cmocka_unit_test(subwoofers_share_the_lfe_and_nothing_is_panned_to_them),
        cmocka_unit_test(each_output_has_its_own_subwoofers_and_readings),
        cmocka_unit_test(a_subwoofer_stays_with_its_rig),
        cmocka_unit_test(the_crossover_moves_without_a_click),
        cmocka_unit_test(a_reload_makes_a_speaker_a_subwoofer),
        cmocka_unit_test(the_test_signal_is_not_split_and_a_render_waits_for_the_ringing),
        cmocka_unit_test(a_muted_speaker_keeps_its_gain_and_is_named),
        cmocka_unit_test(polar_is_another_way_to_give_the_position),
    };
    return stage_run_tests(tests);
}
