// Layouts, beds and headphones, through a whole scene.

#include "tests/support/stage.h"

static double total_rms(int channels, double from, double until)
{
    double power = 0;
    for (int channel = 0; channel < channels; channel++)
        power += pow(stage_rms(channel, from, until), 2);
    return sqrt(power);
}

static void open_layout(const char *layout, const char *rest)
{
    g_autofree char *scene = g_strdup_printf("[output]\nlayout = %s\n%s", layout, rest);
    stage_open(scene);
}

// Once round in four seconds while it climbs from below to overhead, a position each sixtieth of a
// second.
static void expect_an_even_orbit(int channels)
{
    stage_send(0, "/emitter/a/spawn hum 0 -3 0 loop 1 rolloff none");
    for (int i = 1; i <= 240; i++) {
        double azimuth = i * M_PI / 120, elevation = (i - 120) * M_PI / 240;
        stage_send(i / 60.0, "/emitter/a/position %g %g %g", 3 * sin(azimuth) * cos(elevation),
                   3 * sin(elevation), 3 * cos(azimuth) * cos(elevation));
    }
    for (int window = 0; window < 200; window++)
        assert_db_near(total_rms(channels, window * 0.02, (window + 1) * 0.02), 0.5 / M_SQRT2, 0.3);
    for (int channel = 0; channel < channels; channel++)
        assert_below(stage_click_db(channel, 0.01, 4.1), NO_CLICK);
}

static void an_orbit_keeps_its_power_on_each_layout_and_avoids_the_lfe(void **state)
{
    (void)state;
    const char *const layouts[] = {"mono", "stereo", "quad", "5.1", "7.1", "7.1.4"};
    const int channels[] = {1, 2, 4, 6, 8, 12};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        open_layout(layouts[i], "");
        expect_an_even_orbit(channels[i]);
        if (channels[i] > 4)
            assert_near(stage_peak(3, 0, 4), 0, 0);
    }
}

static void an_orbit_keeps_its_power_on_fifty_random_rigs(void **state)
{
    (void)state;
    for (int rig = 0; rig < 50; rig++) {
        g_autoptr(GString) scene = g_string_new(rig % 5 ? "" : "panning = dbap\n");
        int count = 1 + random_below(12);
        for (int i = 0; i < count; i++)
            g_string_append_printf(scene, "[speaker s%d]\nposition = %g %g %g\n", i,
                                   random_between(-5, 5), rig % 2 * random_between(-1, 4),
                                   random_between(-5, 5));
        open_layout("custom", scene->str);
        expect_an_even_orbit(count);
    }
}

#define RIG                                                       \
    "[speaker door]\nposition = -2 0 -2\ndb = -6\ndelay = 0.01\n" \
    "[speaker window]\nposition = 2 0 -2\n[speaker back]\nposition = 0 0 3\n"

static void a_speaker_has_its_trim_and_delay_and_can_be_named(void **state)
{
    (void)state;
    stage_open(RIG);
    stage_send(0.1, "/play blip speakers door");
    stage_send(1, "/play flat 0 0 -5 speakers \"back\" rolloff none");
    assert_near(stage_peak(0, 0, 0.11), 0, 0);
    assert_db_near(2 * stage_sample(0, 0.11), pow(10, -6.0 / 20), 0.001);
    assert_near(stage_peak(1, 0, 2), 0, 0);
    assert_near(2 * stage_sample(2, 1.5), 1, 1e-5);
}

static void one_scene_serves_another_layout(void **state)
{
    (void)state;
    open_layout("stereo", RIG "[emitter a]\nsound = flat\nspeakers = door\n");
    assert_near(2 * stage_sample(0, 0.5), M_SQRT1_2, 1e-5);
    assert_contains(stage_faults("[speaker here]\nposition = 0 0 0\n" RIG), "\"here\"");
}

static void dbap_speakers_stay_in_the_world(void **state)
{
    (void)state;
    open_layout("custom", "panning = dbap\n" RIG);
    stage_send(0, "/play flat 2 0 -2 loop 1 rolloff none");
    stage_send(1, "/listener/pose 9 0 9 0 0 1 0 1 0");
    assert_between(2 * stage_sample(1, 0.5), 0.95, 1);
    assert_near(stage_sample(1, 1.5), stage_sample(1, 0.5), 1e-6);
}

static void the_test_signal_sounds_on_one_speaker_at_minus_20_dbfs(void **state)
{
    (void)state;
    open_layout("5.1", "");
    stage_send(0, "/speaker/lfe/test 2");
    assert_near(decibels(stage_rms(3, 0.1, 2)), -20, 1);
    assert_near(stage_peak(2, 0, 2) + stage_peak(3, 2.025, 3), 0, 0);
}

static void a_surround_bed_plays_straight_or_folds_down(void **state)
{
    (void)state;
    soundfile_write("six.wav", (ToneFile){.channels = 6, .frames = STAGE_RATE, .hertz = 200});
    open_layout("5.1", "[emitter a]\nsound = six\ngain = 0.5\n");
    for (int channel = 0; channel < 6; channel++)
        assert_near(stage_amplitude(channel, 200 * (channel + 1), 0, 1), 0.25, 1e-5);
    // ITU-R BS.775: the centre and the surround of its own side, each 3 dB down.
    const double left[] = {1, 0, M_SQRT1_2, 0, M_SQRT1_2, 0};
    open_layout("stereo", "[emitter a]\nsound = six\ngain = 0.5\n");
    for (int channel = 0; channel < 6; channel++)
        assert_near(stage_amplitude(0, 200 * (channel + 1), 0, 1), 0.25 * left[channel], 1e-4);
}

static void an_ambience_surrounds_the_listener_on_a_big_rig(void **state)
{
    (void)state;
    open_layout("7.1", "[ambience a]\nsound = hum\n");
    assert_db_near(total_rms(8, 0.5, 1), 0.5 / M_SQRT2, 0.01);
    assert_between(stage_rms(4, 0.5, 1), 0.1, 0.2);
}

static void an_ambix_ambience_stays_put_as_the_listener_turns(void **state)
{
    (void)state;
    // A plane wave from the left has W and Y alone, and equal.
    g_autofree float *field = g_new0(float, 4 * STAGE_RATE);
    for (int i = 0; i < STAGE_RATE; i++)
        field[4 * i] = field[4 * i + 1] = (float)tone_at(3000, 0, (double)i / STAGE_RATE) / 2;
    soundfile_write_samples("field.wav", (ToneFile){.channels = 4, .frames = STAGE_RATE}, field);
    const char *const layouts[] = {"stereo", "quad", "binaural"};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        open_layout(layouts[i], "[ambience a]\nsound = field\n");
        stage_send(1, "/listener/forward 0 0 1");
        assert_between(decibels(stage_rms(0, 0.5, 1) / stage_rms(1, 0.5, 1)), 3, INFINITY);
        assert_between(decibels(stage_rms(1, 1.5, 2) / stage_rms(0, 1.5, 2)), 3, INFINITY);
    }
}

static void ambix_gains_are_the_spherical_harmonics(void **state)
{
    (void)state;
    open_layout("ambix2", "");
    stage_send(0, "/play flat 2 3 -6 rolloff none");
    const double x = 6.0 / 7, y = -2.0 / 7, z = 3.0 / 7, root3 = sqrt(3);
    const double sn3d[] = {1,
                           y,
                           z,
                           x,
                           root3 * x * y,
                           root3 * y * z,
                           (3 * z * z - 1) / 2,
                           root3 * x * z,
                           root3 / 2 * (x * x - y * y)};
    for (int channel = 0; channel < 9; channel++)
        assert_near(2 * stage_sample(channel, 0.5), sn3d[channel], 1e-5);
}

static void headphones_are_as_loud_as_stereo_and_move_without_a_click(void **state)
{
    (void)state;
    open_layout("binaural", "");
    stage_send(0, "/emitter/a/spawn hum 1 0 0 loop 1");
    for (int i = 1; i < 120; i++)
        stage_send(i / 60.0, "/emitter/a/position %g 0 %g", cos(i * 0.1), sin(i * 0.1));
    stage_send(2, "/emitter/a/kill");
    stage_send(2.5, "/play noise1 1 0 0");
    assert_db_near(total_rms(2, 0.1, 2), 0.5 / M_SQRT2, 3);
    assert_below(fmax(stage_click_db(0, 0.01, 2.4), stage_click_db(1, 0.01, 2.4)), NO_CLICK);
    assert_between(decibels(stage_rms(1, 2.5, 4) / stage_rms(0, 2.5, 4)), 6, 30);
}

static void a_reverb_can_be_kept_to_one_room(void **state)
{
    (void)state;
    stage_open(RIG "[reverb hall]\nspeakers = door\n");
    stage_send(0, "/play blip speakers door reverb 1");
    assert_between(stage_peak(0, 0.2, 0.4), 0.001, 1);
    assert_near(stage_peak(1, 0, 0.4), 0, 0);
}

static void a_whisper_passes_the_ear_and_spreads_only_in_the_head(void **state)
{
    (void)state;
    const double metres[] = {1, 0.24, 0.15, 0};
    double differences[G_N_ELEMENTS(metres)];
    stage_open("[output]\nlayout = binaural\n[world]\nunits_per_metre = 100\n");
    stage_send(0, "/emitter/a/spawn hum 100 0 0 loop 1");
    for (size_t i = 0; i < G_N_ELEMENTS(metres); i++) {
        double at = 0.25 * (double)i;
        stage_send(at, "/emitter/a/position %g 0 0", 100 * metres[i]);
        differences[i] =
            decibels(stage_rms(1, at + 0.1, at + 0.2) / stage_rms(0, at + 0.1, at + 0.2));
    }
    assert_between(differences[1] - differences[0], 6, 9);
    assert_near(differences[2] - differences[0], 14.5, 1); // a rigid sphere's, at 100 Hz
    assert_near(differences[3], 0, 0.01);
    for (int i = 0; i <= 60; i++)
        stage_send(1 + i / 60.0, "/emitter/a/position %d 0 -3", 4 * i - 120);
    for (int ear = 0; ear < 2; ear++)
        assert_below(stage_click_db(ear, 0.02, 2.1), NO_CLICK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_orbit_keeps_its_power_on_each_layout_and_avoids_the_lfe),
        cmocka_unit_test(an_orbit_keeps_its_power_on_fifty_random_rigs),
        cmocka_unit_test(a_speaker_has_its_trim_and_delay_and_can_be_named),
        cmocka_unit_test(one_scene_serves_another_layout),
        cmocka_unit_test(dbap_speakers_stay_in_the_world),
        cmocka_unit_test(the_test_signal_sounds_on_one_speaker_at_minus_20_dbfs),
        cmocka_unit_test(a_surround_bed_plays_straight_or_folds_down),
        cmocka_unit_test(an_ambience_surrounds_the_listener_on_a_big_rig),
        cmocka_unit_test(an_ambix_ambience_stays_put_as_the_listener_turns),
        cmocka_unit_test(ambix_gains_are_the_spherical_harmonics),
        cmocka_unit_test(headphones_are_as_loud_as_stereo_and_move_without_a_click),
        cmocka_unit_test(a_reverb_can_be_kept_to_one_room),
        cmocka_unit_test(a_whisper_passes_the_ear_and_spreads_only_in_the_head),
    };
    return stage_run_tests(tests);
}
