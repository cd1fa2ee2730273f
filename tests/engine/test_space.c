// Distance, panning, the listener, cones, axes and movement.

#include "tests/support/stage.h"

static double power_at(double seconds, int channels)
{
    double sum = 0;
    for (int channel = 0; channel < channels; channel++)
        sum += pow(2 * stage_sample(channel, seconds), 2);
    return sum;
}

static void expect_level(const char *properties, double distance, double level)
{
    stage_send(0, "/emitter/a/kill | /emitter/a/spawn flat %g 0 0 %s", distance, properties);
    assert_near(stage_ask(0, "/emitter/a/level"), level, 1e-4 * level);
}

static void each_rolloff_follows_its_formula(void **state)
{
    (void)state;
    stage_open("[emitter a]\nsound = hum\n");
    expect_level("", 0.5, 1);
    expect_level("", 8, 1.0 / 8);
    expect_level("min_distance 5 attenuation 10", 4, 1);
    expect_level("min_distance 5 attenuation 10", 7, 5.0 / (5 + 10 * 2));
    expect_level("attenuation 0", 500, 1);
    expect_level("attenuation 100", 2, 1.0 / 101);
    expect_level("max_distance 100", 90, 1.0 / 90);
    expect_level("max_distance 100", 95, 0.5 / 95);
    expect_level("max_distance 100", 100, 0);
    expect_level("rolloff linear", 15, 1);
    expect_level("rolloff linear", 24, 0.8);
    expect_level("rolloff linear", 60, 0);
    expect_level("rolloff linear exponent 2 min_distance 5 max_distance 22", 10, pow(12.0 / 17, 2));
    expect_level("rolloff linear min_distance 99999 max_distance 100000", 5000, 1);
    expect_level("rolloff linear min_distance 80", 70, 1);
    expect_level("rolloff none max_distance 10", 1e6, 1);
    expect_level("min_distance 5 attenuation 10", 7, 0.2);
    assert_near(sqrt(power_at(0.1, 2)), 0.2, 1e-5);
    assert_contains(stage_refuse(1, "/emitter/a/min_distance 0"), "above 0");
}

static void stereo_gains_are_the_cosine_and_sine(void **state)
{
    (void)state;
    stage_open("");
    stage_send(0, "/emitter/a/spawn flat 0 0 1 loop 1 rolloff none");
    Vec3 places[20];
    for (int i = 0; i < 20; i++) {
        places[i] = (Vec3){random_between(-9, 9), random_between(1, 9), random_between(-9, 9)};
        stage_send(i * 0.1, "/emitter/a/position %.9g %.9g %.9g", places[i].x, places[i].y,
                   places[i].z);
    }
    for (int i = 0; i < 20; i++) {
        double angle = (vec3_unit(places[i]).x + 1) * M_PI_4;
        assert_near(2 * stage_sample(0, i * 0.1 + 0.025), cos(angle), 1e-5);
        assert_near(2 * stage_sample(1, i * 0.1 + 0.025), sin(angle), 1e-5);
    }
}

static void a_near_or_large_sound_spreads_to_the_centre(void **state)
{
    (void)state;
    stage_open("");
    stage_send(0, "/emitter/a/spawn flat 1 0 0 loop 1 rolloff none");
    stage_send(1, "/emitter/a/position 0.5 0 0");
    stage_send(2, "/emitter/a/position 0 0 0");
    stage_send(3, "/emitter/a/position 5 0 0 | /emitter/a/size 10");
    assert_near(stage_sample(0, 0.5), 0, 1e-6);
    assert_between(2 * stage_sample(0, 1.5), 0.1, 0.6);
    assert_near(power_at(1.5, 2), 1, 1e-5);
    assert_near(2 * stage_sample(0, 2.5), M_SQRT1_2, 1e-5);
    assert_near(stage_sample(0, 3.5), stage_sample(0, 1.5), 1e-6);
}

static void a_stereo_file_plays_straight_until_it_is_placed(void **state)
{
    (void)state;
    stage_open("");
    stage_send(0, "/emitter/a/spawn pair loop 1");
    stage_send(1, "/emitter/a/position -4 0 0");
    assert_near(stage_amplitude(0, 1000, 0.5, 1), 0.5, 1e-6);
    assert_near(stage_amplitude(0, 2000, 0.5, 1), 0, 1e-6);
    assert_near(stage_amplitude(1, 2000, 0.5, 1), 0.5, 1e-6);
    assert_between(stage_amplitude(0, 2000, 1.5, 2), 0.25 / 4, 0.5 / 4);
    assert_near(stage_peak(1, 1.5, 2), 0, 1e-6);
}

// The worked example of SFML's page, which says right. Its own back end, OpenAL, says left.
static void a_listener_at_10_0_5_facing_x_hears_15_0_3_on_the_left(void **state)
{
    (void)state;
    stage_open("[listener]\ntarget = 15 0 5\nposition = 10 0 5\n");
    stage_send(0, "/play flat 15 0 3");
    assert_string_equal(stage_ask_text(0, "/listener/pose"), "10 0 5 1 0 0 0 1 0");
    assert_string_equal(stage_ask_text(0, "/listener/target"), "15 0 5");
    double angle = (1 - 2 / sqrt(29)) * M_PI_4;
    assert_db_near(stage_sample(0, 0.1) / stage_sample(1, 0.1), 1 / tan(angle), 0.01);
}

static void a_relative_sound_goes_with_the_listener(void **state)
{
    (void)state;
    stage_open("");
    stage_send(0, "/emitter/a/spawn flat 2 0 0 loop 1 relative yes");
    stage_send(1, "/listener/pose 50 1 9 0 0 1 0 1 0");
    stage_send(2, "/emitter/a/position 0 0 0");
    assert_near(2 * stage_sample(1, 1.5), 0.5, 1e-6);
    assert_near(2 * stage_sample(0, 2.5), M_SQRT1_2, 1e-5);
    assert_near(2 * stage_sample(1, 2.5), M_SQRT1_2, 1e-5);
}

static void looking_straight_up_keeps_left_and_right(void **state)
{
    (void)state;
    stage_open("");
    stage_send(0, "/play flat 1 0 0");
    stage_send(0.1, "/listener/forward 0 1 0");
    assert_near(2 * stage_sample(1, 0.5), 1, 1e-5);
}

static void a_cone_falls_linearly_between_its_angles(void **state)
{
    (void)state;
    stage_open("[emitter a]\nsound = hum\n");
    expect_level("cone 60 120 0.2 forward -1 0 0", 1, 1);
    expect_level("cone 60 120 0.2 forward -1 1 0", 1, 0.6);
    expect_level("cone 60 120 0.2", 1, 0.2);
}

static void overlapping_zone_sounds_crossfade_as_the_listener_walks(void **state)
{
    (void)state;
    stage_open(MONO
               "[sound hum]\nloop = yes\nrolloff = linear\nmin_distance = 30\nmax_distance = 80\n"
               "[emitter homes]\nsound = hum\nposition = 0 0 0\ngain = 0.703125\n"
               "[emitter market]\nsound = tone\nposition = 150 0 0\ngain = 0.78125\nloop = yes\n"
               "rolloff = linear\nmin_distance = 30\nmax_distance = 80\n");
    assert_near(stage_ask(0.5, "/status/voices"), 1, 0);
    stage_send(1, "/listener/position 75 0 0");
    stage_send(2, "/emitter/homes/max_distance 120 | /emitter/market/min_distance 75");
    stage_send(2, "/emitter/market/gain 0.5");
    assert_db_near(stage_amplitude(0, 100, 0.5, 1), 0.5 * 90 / 128, 0.01);
    assert_db_near(stage_amplitude(0, 100, 1.5, 2), 0.5 * 90 / 128 * 0.1, 0.01);
    assert_db_near(stage_amplitude(0, 1000, 1.5, 2), 0.5 * 100 / 128 * 0.1, 0.01);
    assert_db_near(stage_amplitude(0, 100, 2.025, 2.125), 0.5 * 90 / 128 * 0.5, 0.01);
    assert_db_near(stage_amplitude(0, 1000, 2.025, 2.125), 0.25, 0.01);
}

static void each_engine_s_right_is_right_and_its_up_is_up(void **state)
{
    (void)state;
    const struct {
        const char *name, *right, *up, *forward;
    } engines[] = {
        {"opengl", "2 0 0", "0 2 0", "0 0 -2"}, {"godot", "2 0 0", "0 2 0", "0 0 -2"},
        {"unity", "2 0 0", "0 2 0", "0 0 2"},   {"unreal", "0 200 0", "0 0 200", "200 0 0"},
        {"blender", "2 0", "0 0 2", "0 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_autofree char *scene =
            g_strdup_printf("[world]\naxes = %s\n[output]\nlayout = ambix1\n", engines[i].name);
        stage_open(scene);
        stage_send(0, "/play blip %s", engines[i].right);
        stage_send(1, "/play blip %s", engines[i].up);
        stage_send(2, "/play blip %s", engines[i].forward);
        stage_send(3, "/listener/forward %s | /play blip %s", engines[i].right, engines[i].forward);
        // AmbiX's channels 1, 2 and 3 point left, up and forward. Two metres halve the level.
        assert_near(stage_sample(1, 0.05), -0.25, 1e-5);
        assert_near(stage_sample(2, 1.05), 0.25, 1e-5);
        assert_near(stage_sample(3, 2.05), 0.25, 1e-5);
        assert_near(stage_sample(1, 3.05), 0.25, 1e-5);
    }
}

static void walk_past(double origin)
{
    stage_open("");
    stage_send(0, "/listener/position %.17g 0 %.17g", origin - 6, origin);
    stage_send(0, "/play tone %.17g 0 %.17g loop 1 doppler 1 max_distance 4", origin, origin + 0.3);
    for (int i = 1; i < 120; i++)
        stage_send(i / 60.0, "/listener/position %.17g 0 %.17g", origin - 6 + i / 8.0, origin);
}

static void ten_million_units_out_sounds_as_the_origin_does(void **state)
{
    (void)state;
    walk_past(0);
    g_autofree float *near = stage_copy(0, 0, 2);
    assert_between(stage_peak(0, 0, 2), 0.3, 0.5);
    walk_past(1e7);
    assert_below(stage_difference_db(near, 0, 0, 2), -90);
}

// The sender's positions are a sixtieth of a second apart, and arrive up to `jitter` off time.
static void approach(const char *mover, double speed, int updates, double jitter)
{
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn tone 0 0 0 loop 1 doppler 1 rolloff none");
    for (int i = 1; i < 3 * updates; i++)
        stage_send((double)i / updates + random_between(-jitter, jitter), "%s/position %.9g 0 0",
                   mover, 1000 - speed * i / updates);
}

static void doppler_follows_the_formula(void **state)
{
    (void)state;
    const double speeds[] = {-40, 3, 30, 120};
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
        approach("/emitter/a", speeds[i], 60, 0);
        assert_near(stage_hertz(0, 0.2, 0.3) * (343.5 - speeds[i]) / 343.5, 1000, 2);
        assert_near(stage_hertz(0, 3.2, 3.3), 1000, 0.01);
        approach("/listener", speeds[i], i % 2 ? 60 : 10, 0);
        assert_near(stage_hertz(0, 0.4, 0.5) * 343.5 / (343.5 + speeds[i]), 1000, 2);
    }
}

static void jitter_makes_the_pitch_waver_by_under_five_cents(void **state)
{
    (void)state;
    const int rates[] = {20, 60, 120};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        approach(i == 1 ? "/emitter/a" : "/listener", 30, rates[i], 0.004);
        double expected = i == 1 ? 343.5 / (343.5 - 30) : (343.5 + 30) / 343.5;
        for (int window = 50; window < 290; window++)
            assert_near(
                1200 * log2(stage_hertz(0, window * 0.01, (window + 1) * 0.01) / 1000 / expected),
                0, 5);
    }
}

static void a_jump_gives_no_chirp(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn tone 100 0 0 loop 1 doppler 1 rolloff none");
    for (int i = 1; i < 120; i++)
        stage_send(i / 60.0, "/emitter/a/%s %g 0 0", i == 90 ? "teleport" : "position",
                   100 + i / 60.0 + (i >= 30) * 3 - (i >= 60) * 80 + (i >= 90) * 0.1);
    for (int window = 10; window < 190; window++)
        assert_near(stage_hertz(0, window * 0.01, (window + 1) * 0.01), 1000 * 343.5 / 344.5, 0.5);
}

static void positions_at_20_hz_give_a_gain_without_steps(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn flat 15 0 0 loop 1 rolloff linear");
    for (int i = 1; i < 60; i++)
        stage_send(i / 20.0, "/emitter/a/position %g 0 0", 15 + i / 2.0);
    for (int i = 50; i < 290; i++)
        assert_near((stage_gain(i * 0.01) - stage_gain(i * 0.01 + 0.01)) / 0.01, 10.0 / 45, 0.02);
}

static void a_sound_that_travels_with_the_listener_is_not_shifted(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play tone 2 0 0 loop 1 doppler 1 relative 1");
    for (int i = 1; i < 60; i++)
        stage_send(i / 60.0, "/listener/position %g 0 0", i / 2.0);
    assert_near(stage_hertz(0, 0.5, 0.9), 1000, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rolloff_follows_its_formula),
        cmocka_unit_test(stereo_gains_are_the_cosine_and_sine),
        cmocka_unit_test(a_near_or_large_sound_spreads_to_the_centre),
        cmocka_unit_test(a_stereo_file_plays_straight_until_it_is_placed),
        cmocka_unit_test(a_listener_at_10_0_5_facing_x_hears_15_0_3_on_the_left),
        cmocka_unit_test(a_relative_sound_goes_with_the_listener),
        cmocka_unit_test(looking_straight_up_keeps_left_and_right),
        cmocka_unit_test(a_cone_falls_linearly_between_its_angles),
        cmocka_unit_test(overlapping_zone_sounds_crossfade_as_the_listener_walks),
        cmocka_unit_test(each_engine_s_right_is_right_and_its_up_is_up),
        cmocka_unit_test(ten_million_units_out_sounds_as_the_origin_does),
        cmocka_unit_test(doppler_follows_the_formula),
        cmocka_unit_test(jitter_makes_the_pitch_waver_by_under_five_cents),
        cmocka_unit_test(a_jump_gives_no_chirp),
        cmocka_unit_test(positions_at_20_hz_give_a_gain_without_steps),
        cmocka_unit_test(a_sound_that_travels_with_the_listener_is_not_shifted),
    };
    return stage_run_tests(tests);
}
