// Envelopes, curves, parameters and buses.

#include "tests/support/stage.h"

#define ENVELOPES                                                                   \
    MONO "[sound flat]\nloop = yes\n[sound tone]\nloop = yes\n"                     \
         "[curve attack]\ninput = attack_time\npoints = 0 -40, 1 0, 2 -6\n"         \
         "[curve release]\ninput = release_time\npoints = 0 0, 2 -40\n"             \
         "[curve short]\ninput = release_time\npoints = 0 0, 1 -10\n"               \
         "[curve rise]\ninput = attack_time\noutput = pitch\npoints = 0 -12, 1 2\n" \
         "[curve droop]\ninput = release_time\noutput = pitch\npoints = 0 0, 0.5 -5\n"

static double db_at(double seconds)
{
    return decibels(stage_gain(seconds));
}

static void an_attack_adds_to_the_level_and_sustains_and_a_release_adds_to_that(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0.1, "/emitter/a/spawn flat db -3 curves \"attack release\"");
    stage_send(4, "/emitter/a/stop");
    assert_string_equal(stage_ask_text(5, "/emitter/a/state"), "stopping");
    assert_near(db_at(0.1), -43, 0.001);
    assert_near(db_at(0.6), -23, 0.05);
    assert_near(db_at(1.6), -6, 0.05);
    assert_near(db_at(3.9), -9, 0.001);
    assert_near(db_at(5), -29, 0.05);
    assert_near(db_at(5.99), -48.8, 0.05);
    assert_near(stage_peak(0, 6.025, 7), 0, 0);
}

static void the_attack_stands_still_from_the_stop(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn flat curves \"attack release\"");
    stage_send(0.5, "/emitter/a/stop");
    assert_near(db_at(1.5), -20 - 20, 0.05);
}

static void kill_and_a_timed_stop_leave_the_release_out(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn flat curves release");
    stage_send(1, "/emitter/a/kill");
    stage_send(2, "/emitter/a/play");
    stage_send(3, "/emitter/a/stop 4");
    assert_near(stage_peak(0, 1.025, 2), 0, 0);
    assert_db_near(stage_gain(6), cos(M_PI_2 * 0.75), 0.05);
}

static void a_retrigger_resets_both_counters(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn flat curves \"attack release\"");
    stage_send(3, "/emitter/a/stop");
    stage_send(4, "/emitter/a/play");
    assert_near(db_at(4.5), -20, 0.05);
    assert_near(db_at(7), -6, 0.001);
}

static void the_shortest_release_of_the_level_wins_and_the_others_apply(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn flat curves \"short release droop\"");
    stage_send(1, "/emitter/a/stop");
    assert_near(db_at(1.75), -15 - 7.5, 0.05);
    assert_near(stage_peak(0, 2.025, 3), 0, 0);
    assert_contains(stage_faults(ENVELOPES "[sound hum]\ncurves = release short\n"),
                    "warning: curves \"release\" and \"short\" both drive db from release_time");
}

static void pitch_envelopes_add_to_the_pitch(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn tone pitch 3 curves \"rise droop\"");
    stage_send(2, "/emitter/a/stop");
    assert_near(12 * log2(stage_hertz(0, 0.49, 0.51) / 1000), 3 - 5, 0.05);
    assert_near(12 * log2(stage_hertz(0, 1.5, 1.9) / 1000), 3 + 2, 0.001);
    assert_near(12 * log2(stage_hertz(0, 2.24, 2.26) / 1000), 3 + 2 - 2.5, 0.05);
    assert_near(stage_peak(0, 2.525, 3), 0, 0);
}

static void the_counters_are_not_parameters(void **state)
{
    (void)state;
    stage_open(MONO);
    assert_contains(stage_refuse(0, "/param/attack_time 1"), "counter");
    assert_contains(stage_refuse(0, "/param/Release_Time"), "counter");
}

static void each_shape_leads_to_the_next_point_and_the_ends_hold(void **state)
{
    (void)state;
    const char *const shapes[] = {"linear", "fast", "slow", "smooth", "step"};
    const double t = 0.3, ways[] = {t, 1 - (1 - t) * (1 - t), t * t, (1 - cos(M_PI * t)) / 2, 0};
    stage_open(MONO "[curve c]\ninput = p\npoints = 0 0\n[emitter a]\nsound = flat\ncurves = c\n");
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        stage_send(0, "/curve/c/points -5 3 0 1 10 -2 %s 20 -22 30 -30", shapes[i]);
        const double expected[][2] = {{-9, 3}, {13, -2 - 20 * ways[i]}, {20, -22}, {99, -30}};
        for (size_t j = 0; j < G_N_ELEMENTS(expected); j++) {
            stage_send(0, "/param/p %g", expected[j][0]);
            assert_near(decibels(stage_ask(0, "/emitter/a/level")), expected[j][1], 0.001);
        }
    }
}

static void curves_read_distance_angle_and_instances(void **state)
{
    (void)state;
    stage_open(MONO "[sound flat]\nloop = yes\nrolloff = none\n"
                    "[curve far]\ninput = distance\npoints = 0 0, 100 -50\n"
                    "[curve away]\ninput = angle\npoints = 0 0, 180 -18\n"
                    "[curve crowd]\ninput = instances\npoints = 1 0, 5 -12\n");
    stage_send(0, "/emitter/a/spawn flat 0 0 20 curves far");
    stage_send(1, "/emitter/a/curves away | /emitter/a/forward 1 0 0");
    stage_send(
        2, "/emitter/a/curves crowd | /play flat gain 0 | /play flat gain 0 | /play hum gain 0");
    assert_near(db_at(0.5), -10, 0.001);
    assert_near(db_at(1.5), -9, 0.001);
    assert_near(db_at(2.5), -6, 0.001);
}

// A two-pole Butterworth filter, with the bilinear transform's warping.
static double lowpass_gain(double hertz, double cutoff)
{
    return 1 / sqrt(1 + pow(tan(M_PI * hertz / STAGE_RATE) / tan(M_PI * cutoff / STAGE_RATE), 4));
}

static void the_lowest_lowpass_wins_and_glides_in_octaves(void **state)
{
    (void)state;
    stage_open(MONO "[curve dull]\ninput = p\noutput = lowpass\npoints = 0 20000, 1 250\n");
    stage_send(0, "/emitter/a/spawn tone loop 1 lowpass 1000 curves dull");
    stage_send(1, "/param/p 1");
    stage_send(2, "/emitter/a/lowpass 4000 2");
    assert_near(stage_ask(3, "/emitter/a/lowpass"), 2000, 0.1);
    assert_db_near(stage_amplitude(0, 1000, 0.5, 1), 0.5 * M_SQRT1_2, 0.05);
    assert_db_near(stage_amplitude(0, 1000, 1.5, 2), 0.5 * lowpass_gain(1000, 250), 0.05);
}

static void a_parameter_has_a_range_a_glide_a_foreign_address_and_goes_stale(void **state)
{
    (void)state;
    stage_open(MONO
               "[param p]\nrange = 0 10\ndefault = 2\nglide = 1\naddress = /sensor/1\nstale = 3\n");
    assert_near(stage_ask(0, "/param/p"), 2, 0);
    stage_send(1, "/sensor/1 99 | /sensor/2 5");
    assert_near(stage_ask(1.5, "/param/p"), 6, 1e-5);
    stage_send(3, "/param/p 4 0");
    assert_near(stage_ask(5.9, "/param/p"), 4, 0);
    assert_near(stage_ask(6.5, "/param/p"), 3, 1e-5);
    assert_near(stage_ask(7, "/param/p"), 2, 0);
    assert_contains(stage_refuse(7, "/censor/1 5"), "unknown address");
}

static void a_scene_takes_what_it_wants_of_a_sensor(void **state)
{
    (void)state;
    stage_open(
        "[param cm]\naddress = /sensor/near\n[param third]\naddress = /sensor/near\nargument = 3\n"
        "[param door]\naddress = /sensor/each\nid = 7\n[param hall]\naddress = /sensor/each\nid = "
        "A8\n");
    control_submit(stage_control(),
                   &MESSAGE("/sensor/near", TEXT_ATOM("17"), FLOAT_ATOM(140), TEXT_ATOM("5")), 1, 0,
                   &(Peer){.type = PEER_SCORE});
    assert_near(stage_ask(0, "/param/cm"), 140, 0);
    assert_near(stage_ask(0, "/param/third"), 5, 0);
    assert_contains(stage_refuse(0, "/sensor/near 8"),
                    "\"third\", which needs a number as argument 3");
    stage_send(0, "/sensor/each 7.0 30 | /sensor/each a8 40 | /sensor/each 9 50");
    assert_near(stage_ask(0, "/param/door"), 30, 0);
    assert_near(stage_ask(0, "/param/hall"), 40, 0);
    stage_send(0, "/sensor/battery 90");
    stage_send(0, "/sensor/battery 89");
    assert_string_equal(stage_log(),
                        "/sensor/battery is no parameter's `address`, so it is ignored\n");
}

static void ducking_the_world_leaves_the_music_alone(void **state)
{
    (void)state;
    stage_open(MONO "[ambience air]\nsound = flat\ngain = 0.25\n");
    stage_send(0, "/play flat loop 1 gain 0.125 | /play flat 0 0 1 loop 1 gain 0.5");
    stage_send(1, "/bus/world/gain 0.4");
    stage_send(2, "/bus/master/gain 0.5");
    assert_near(stage_gain(1.5), 0.125 + 0.4 * 0.75, 1e-6);
    assert_near(stage_gain(2.5), 0.5 * (0.125 + 0.4 * 0.75), 1e-6);
}

static void buses_form_a_tree_with_mutes_filters_and_meters(void **state)
{
    (void)state;
    stage_open(
        MONO
        "[bus leaf]\nparent = branch\ngain = 0.5\n[bus branch]\nparent = world\nlowpass = 1000\n");
    stage_send(0, "/play tone loop 1 bus leaf");
    assert_near(stage_ask(1, "/bus/leaf/level"), decibels(0.25), 0.05);
    assert_near(stage_ask(1, "/bus/master/level"), decibels(0.25 * M_SQRT1_2), 0.1);
    stage_send(1, "/bus/branch/mute 1");
    assert_near(stage_ask(1.1, "/status/voices"), 0, 0);
    assert_db_near(stage_amplitude(0, 1000, 0.5, 1), 0.25 * M_SQRT1_2, 0.05);
    assert_below(stage_peak(0, 1.05, 1.5), 1e-9);
}

static void a_bus_s_level_ducks_another_quickly_and_lets_go_slowly(void **state)
{
    (void)state;
    stage_open(MONO "[bus speech]\n[bus music]\ncurves = duck\n"
                    "[curve duck]\ninput = speech.level\npoints = -50 0, -20 -12\n");
    stage_send(0, "/play hum loop 1 bus music");
    stage_send(1, "/play tone bus speech gain 0.5");
    assert_db_near(stage_amplitude(0, 100, 0.5, 1), 0.5, 0.01);
    assert_db_near(stage_amplitude(0, 100, 1.04, 1.1), 0.5 * pow(10, -12.0 / 20), 0.05);
    assert_db_near(stage_amplitude(0, 100, 2, 2.1), 0.5 * pow(10, -12.0 / 20), 0.05);
    assert_db_near(stage_amplitude(0, 100, 2.8, 3), 0.5, 0.01);
}

static void a_stop_cuts_a_longer_fade_short_through_the_release(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn flat curves \"attack short\"");
    stage_send(0.5, "/emitter/a/stop 1000");
    stage_send(3, "/emitter/a/stop");
    assert_near(db_at(3.5), -20 - 5, 0.05);
    assert_near(stage_peak(0, 4.025, 5), 0, 0);
}

static void envelopes_stand_still_in_a_pause(void **state)
{
    (void)state;
    stage_open(ENVELOPES);
    stage_send(0, "/emitter/a/spawn flat curves \"attack release\"");
    stage_send(0.25, "/emitter/a/pause 1");
    stage_send(2, "/emitter/a/pause 0");
    stage_send(5, "/emitter/a/stop");
    stage_send(5.5, "/emitter/a/pause 1");
    stage_send(9, "/emitter/a/pause 0");
    assert_near(db_at(2.25), -20, 0.05);
    assert_near(db_at(9.5), -6 - 20, 0.05);
}

static void an_emitter_moved_to_another_bus_goes_through_that_one_s_filter(void **state)
{
    (void)state;
    stage_open(MONO "[bus dull]\nlowpass = 250\n");
    stage_send(0, "/emitter/a/spawn tone loop 1");
    stage_send(0.5, "/emitter/a/bus dull");
    assert_db_near(stage_amplitude(0, 1000, 1, 1.5), 0.5 * lowpass_gain(1000, 250), 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_attack_adds_to_the_level_and_sustains_and_a_release_adds_to_that),
        cmocka_unit_test(the_attack_stands_still_from_the_stop),
        cmocka_unit_test(kill_and_a_timed_stop_leave_the_release_out),
        cmocka_unit_test(a_retrigger_resets_both_counters),
        cmocka_unit_test(the_shortest_release_of_the_level_wins_and_the_others_apply),
        cmocka_unit_test(pitch_envelopes_add_to_the_pitch),
        cmocka_unit_test(the_counters_are_not_parameters),
        cmocka_unit_test(each_shape_leads_to_the_next_point_and_the_ends_hold),
        cmocka_unit_test(curves_read_distance_angle_and_instances),
        cmocka_unit_test(the_lowest_lowpass_wins_and_glides_in_octaves),
        cmocka_unit_test(a_parameter_has_a_range_a_glide_a_foreign_address_and_goes_stale),
        cmocka_unit_test(a_scene_takes_what_it_wants_of_a_sensor),
        cmocka_unit_test(ducking_the_world_leaves_the_music_alone),
        cmocka_unit_test(buses_form_a_tree_with_mutes_filters_and_meters),
        cmocka_unit_test(a_bus_s_level_ducks_another_quickly_and_lets_go_slowly),
        cmocka_unit_test(a_stop_cuts_a_longer_fade_short_through_the_release),
        cmocka_unit_test(envelopes_stand_still_in_a_pause),
        cmocka_unit_test(an_emitter_moved_to_another_bus_goes_through_that_one_s_filter),
    };
    return stage_run_tests(tests);
}
