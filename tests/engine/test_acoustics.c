// [acoustics] among the other features. tests/acoustics/test_room_sound.c measures the rooms.

#include "daemon/acoustics/backend.h"
#include "tests/support/building.h"
#include "tests/support/ringing.h"
#include "tests/support/stage.h"

#define ROOM "[geometry room]\nbox = 0 0 0 10 4 8\n"
// What plays on the bus `dry` is heard only by way of the rooms.
#define WET \
    "[bus dry]\n[bus wet]\n[output]\nlayout = mono\nbuses = wet\n" ROOM "[acoustics]\nbus = wet\n"

static int set_up(void **state)
{
    stage_setup(state);
    building_write_impulse();
    return 0;
}

static void need_geometry(void)
{
    if (!backend_is_present(NULL))
        skip();
}

static double energy_of(int channel, double from, double until)
{
    return signal_energy(stage_audio(channel, from, until), (int)((until - from) * STAGE_RATE));
}

// The first frame that is not silent, in seconds.
static double onset(int channel, double from, double until)
{
    const float *audio = stage_audio(channel, from, until);
    int frame = 0;
    while (frame < (until - from) * STAGE_RATE - 1 && audio[frame] == 0)
        frame++;
    return from + (double)frame / STAGE_RATE;
}

static void air_dulls_by_iso_9613_and_counts_in_the_level(void **state)
{
    (void)state;
    const double hertz[] = {250, 500, 1000, 2000, 4000, 8000};
    const double db_per_km[] = {1.32, 2.73, 4.66, 9.86, 29.4, 104}, metres[] = {20, 100, 300};
    for (size_t i = 0; i < G_N_ELEMENTS(metres); i++) {
        stage_open(MONO "[world]\naxes = unreal\n[acoustics]\n");
        stage_send(0, "/emitter/e/spawn flat %g 0 0 rolloff none mute yes", 100 * metres[i]);
        stage_send(0, "/play impulse %g 0 0 rolloff none", 100 * metres[i]);
        stage_send(0.6, "/emitter/e/mute no");
        assert_db_near(stage_ask(0.6, "/emitter/e/level"), pow(10, -4.66 * metres[i] / 20000),
                       0.01);
        assert_contains(stage_ask_text(0.6, "/emitter/e/explain"), "air");
        for (size_t band = 0; band < G_N_ELEMENTS(hertz); band++) {
            double gain = stage_amplitude(0, hertz[band], 0, 0.5) * STAGE_RATE / 4 / IMPULSE;
            double expected = -db_per_km[band] * metres[i] / 1000;
            if (expected > -15)
                assert_near(decibels(gain), expected, 1.2);
            else
                assert_between(decibels(gain), -60, -15);
        }
    }
}

static void without_the_section_there_is_no_air_and_no_room_until_it_is_enabled(void **state)
{
    (void)state;
    need_geometry();
    stage_open(MONO ROOM);
    stage_send(0, "/play impulse 3 0 0");
    assert_string_equal(stage_ask_text(0, "/acoustics/enabled"), "0");
    stage_send(0.2, "/acoustics/enabled yes");
    stage_send(0.3, "/play impulse 3 0 0");
    assert_near(stage_peak(0, 0, 0.001), IMPULSE / 3, 1e-6);
    assert_true(stage_peak(0, 0.001, 0.29) == 0);
    assert_true(stage_peak(0, 0.4, 0.5) > 1e-4);
}

static void a_start_travels_to_each_listener_in_its_own_time(void **state)
{
    (void)state;
    stage_open(MONO "[output far]\nlayout = mono\n[listener far]\nposition = 0 0 102.9\n"
                    "[world]\nspeed_of_sound = 343\n[acoustics]\ntravel = yes\nair = no\n"
                    "[curve rise]\ninput = attack_time\npoints = 0 -20, 0.1 0\n");
    stage_send(0.01, "/emitter/e/spawn blip 0 0 -68.6 rolloff none");
    stage_send(1, "/play flat 0 0 -68.6 rolloff none loop yes offset 0.5 curves rise");
    assert_near(onset(0, 0, 1), 0.21, 1.5 / STAGE_RATE);
    assert_near(onset(1, 0, 1), 0.51, 1.5 / STAGE_RATE);
    for (int channel = 0; channel < 2; channel++) {
        double arrival = channel ? 1.5 : 1.2;
        assert_near(energy_of(channel, 0, 1), 0.25 * 0.1 * STAGE_RATE, 0.5);
        assert_near(onset(channel, 1, 2), arrival, 2.5 / STAGE_RATE);
        assert_db_near(2 * stage_sample(channel, arrival + 0.05), pow(10, -0.5), 0.3);
    }
}

static void a_pause_holds_a_start_in_flight(void **state)
{
    (void)state;
    stage_open(MONO "[world]\nspeed_of_sound = 343\n[acoustics]\ntravel = yes\nair = no\n");
    stage_send(0, "/emitter/e/spawn blip 0 0 -171.5");
    stage_send(0.2, "/emitter/e/pause yes");
    stage_send(0.6, "/emitter/e/pause no");
    assert_near(onset(0, 0, 1.2), 0.9, 1.5 / STAGE_RATE);
}

static double wet_gain(const char *scene, const char *messages)
{
    stage_open(scene);
    stage_send(0, "%s", messages);
    return sqrt(energy_of(0, 0, 0.3));
}

static void the_room_follows_the_gains_and_not_the_rolloff(void **state)
{
    (void)state;
    need_geometry();
#define SHOT "/play impulse 3 0 0 bus dry"
    const struct {
        const char *messages;
        double ratio;
    } cases[] = {
        {SHOT " gain 0.5", 0.5},
        {SHOT " room 2", 2},
        {SHOT " min_distance 0.25", 0.25},
        {SHOT " min_distance 20", 1},
        {SHOT " attenuation 9", 1},
        {SHOT " max_distance 3.15789", 0.5},
        {SHOT " cone 10 20 0", 1},
        {"/play impulse 3 0 0 relative yes bus dry", 1},
        {"/bus/dry/gain 0.5 | " SHOT, 0.5},
        {"/bus/wet/gain 0.5 | " SHOT, 0.5},
        {"/acoustics/db 0 | " SHOT, pow(10, 6.0 / 20)},
    };
    double plain = wet_gain(WET, SHOT);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_db_near(wet_gain(WET, cases[i].messages) / plain, cases[i].ratio, 0.05);
    assert_true(wet_gain(WET, SHOT " room 0") == 0);
    assert_true(wet_gain(WET, "/play impulse bus dry") == 0);
    assert_true(wet_gain(WET, SHOT " occlusion 1") < plain / 8 / 3);
    assert_true(wet_gain(WET, SHOT " lowpass 1000") < plain / 3);
}

static void a_shot_is_right_when_the_listener_jumps_on_its_frame(void **state)
{
    (void)state;
    need_geometry();
    double plain = wet_gain(WET, SHOT);
    stage_open(WET "[listener]\nposition = 100 0 0\n");
    stage_send(0.52, SHOT);
    stage_send(0.52, "/listener/teleport 0 0 0");
    assert_db_near(sqrt(energy_of(0, 0.52, 0.82)), plain, 0.5);
}

static void explain_gives_the_level_that_the_room_has(void **state)
{
    (void)state;
    need_geometry();
    stage_open(WET "air = no\n");
    stage_send(0, "/emitter/e/spawn noise1 3 0 0 bus dry db -12");
    g_autofree char *text = g_strdup(stage_ask_text(1.8, "/emitter/e/explain"));
    double heard = stage_rms(0, 0.8, 1.8);
    stage_open(MONO);
    stage_send(0, "/play noise1");
    assert_contains(text, "audible");
    assert_near(g_ascii_strtod(strstr(text, "room") + strlen("room"), NULL),
                decibels(heard / stage_rms(0, 0.8, 1.8)), 0.5);
}

// Speakers' gains keep the power, and so does each ear but for the head's colour.
static void every_layout_has_the_rooms_at_the_same_level(void **state)
{
    (void)state;
    need_geometry();
    double plain = wet_gain(WET "air = no\n", SHOT);
    for (int rig = 0; rig < STAGE_RIGS; rig++) {
        g_autofree char *sections = stage_rig(rig);
        g_autofree char *scene = g_strconcat(sections, ROOM "[acoustics]\nair = no\n", NULL);
        stage_open(scene);
        stage_send(0, "/play impulse 3 0 0 cone 10 20 0");
        double sum = 0;
        for (int channel = 0; channel < (strstr(scene, "ambix") ? 1 : stage_channels()); channel++)
            sum += energy_of(channel, 0, 0.3);
        assert_db_near(sqrt(sum), plain, 1);
    }
}

static void play_busy_scene(const char *layout, StageOptions options)
{
    g_autoptr(GString) scene = g_string_new(NULL);
    g_string_printf(scene, "[output]\nlayout = %s\n[acoustics]\ntravel = yes\n", layout);
    building_begin(scene, "storey", 0.1, 0.3, 0.15);
    building_add_storey(scene, 3);
    stage_open_with(scene->str, options);
    for (int step = 0; step < 40; step++) {
        double time = step * 0.0173;
        stage_send(time, "/listener/position %g 1.6 %g", 9 + 3 * time, 10 - time);
        stage_send(time,
                   step ? "/emitter/e/position 11 1 %g" : "/emitter/e/spawn noise1 11 1 %g db -12",
                   8 + 5 * time);
        if (step % 8 == 3)
            stage_send(time, "/play pair %d 1 %d db -20 pitch 1", 1 + step / 2, 3 + step / 3);
    }
}

static void the_period_cannot_be_heard(void **state)
{
    (void)state;
    need_geometry();
    const char *const layouts[] = {"stereo", "binaural"};
    const int periods[] = {16, 100, 1024};
    for (size_t layout = 0; layout < G_N_ELEMENTS(layouts); layout++) {
        play_busy_scene(layouts[layout], (StageOptions){.period = 256});
        g_autofree float *first = stage_copy(0, 0, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
            play_busy_scene(layouts[layout], (StageOptions){.period = periods[i]});
            assert_between(stage_difference_db(first, 0, 0, 1), -INFINITY, -120);
        }
    }
}

static void no_change_clicks(void **state)
{
    (void)state;
    need_geometry();
    const char *const changes[] = {"/acoustics/db 0",
                                   "/acoustics/bus other",
                                   "/acoustics/reflections no",
                                   "/acoustics/reflections yes",
                                   "/acoustics/air no",
                                   "/emitter/e/teleport -4 -1.9 3",
                                   "/listener/teleport 4 1 -3",
                                   "/listener/position -4 0 3 0.25",
                                   "/emitter/e/room 0",
                                   "/emitter/e/room 1",
                                   "/emitter/e/seek 0.3",
                                   "/emitter/e/bus other",
                                   "/geometry/room/position 0.5 0 0",
                                   "/geometry/room/material carpet",
                                   "/geometry/room/rotation 20",
                                   "/bus/other/pause yes",
                                   "/bus/other/pause no",
                                   "/acoustics/enabled no",
                                   "/acoustics/enabled yes",
                                   "/geometry/room/remove",
                                   "/geometry/hall/box 0 0 0 20 8 14",
                                   "/emitter/e/highpass 200",
                                   "/emitter/e/kill",
                                   "/server/panic"};
    stage_open("[bus other]\n" ROOM "[acoustics]\n");
    stage_send(0, "/emitter/e/spawn hum 2 0 -1 loop yes db -9");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        stage_send(1 + 0.3 * i, "%s", changes[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        double db = stage_click_db(0, 0.99 + 0.3 * i, 1.3 + 0.3 * i);
        if (db > NO_CLICK)
            fail_msg("%s clicks at %.1f dBFS", changes[i], db);
    }
    double panic = 1 + 0.3 * (G_N_ELEMENTS(changes) - 1);
    assert_true(stage_peak(0, panic - 0.05, panic) > 1e-3);
    assert_between(stage_peak(0, panic + 0.05, panic + 0.3), 0, 1e-6);
}

static void a_tail_stays_behind_when_the_listener_jumps_away(void **state)
{
    (void)state;
    need_geometry();
    double tails[2];
    for (int jumps = 0; jumps < 2; jumps++) {
        stage_open(WET);
        stage_send(0, SHOT);
        stage_send(0.1, "/listener/teleport %d 0 0", jumps ? 200 : 1);
        tails[jumps] = stage_rms(0, 0.4, 0.5);
    }
    assert_true(tails[1] < tails[0] / 100);
}

static void play_visitors(int only)
{
    const char *const layouts[] = {"stereo", "binaural", "mono"};
    g_autoptr(GString) scene = g_string_new("[acoustics]\ntravel = yes\n");
    building_begin(scene, "storey", 0.1, 0.3, 0.15);
    building_add_storey(scene, 3);
    for (int i = 0; i < 3; i++) {
        g_autofree char *name = i && only < 0 ? g_strdup_printf("v%d", i) : g_strdup("main");
        if (only < 0 || only == i)
            g_string_append_printf(
                scene,
                "[path p%d]\npoints = %d 1.6 10, 18 1.6 %d\n[listener %s]\npath = p%d\n"
                "speed = 3\n[output %s]\nlayout = %s\n",
                i, 2 + 6 * i, 3 + 7 * i, name, i, name, layouts[i]);
    }
    stage_open(scene->str);
    // More than one frame of the tracer measures, so that they take turns.
    for (int i = 0; i < 60; i++)
        stage_send(i * 0.007, "/play %s %d 1 %d.5 db -30 max_distance 12 loop %d pitch %d",
                   i % 2 ? "noise1" : "blip", 1 + i % 6 * 3 + i % 6 / 2, i * 7 % 20, i % 2, i % 3);
}

static void each_output_has_the_rooms_that_it_would_have_alone(void **state)
{
    (void)state;
    need_geometry();
    float *together[3];
    play_visitors(-1);
    for (int i = 0; i < 3; i++)
        together[i] = stage_copy(2 * i, 0, 1.5);
    for (int i = 0; i < 3; i++) {
        play_visitors(i);
        assert_true(stage_rms(0, 1, 1.5) > 1e-3);
        assert_between(stage_difference_db(together[i], 0, 0, 1.5), -INFINITY, -100);
        g_free(together[i]);
    }
}

static void a_dump_keeps_a_fade_of_the_rooms(void **state)
{
    (void)state;
    stage_open("[acoustics]\n");
    stage_send(0, "/acoustics/db -26 2");
    g_auto(GStrv) dump = stage_dump(1);
    stage_restore("[acoustics]\n", dump);
    assert_near(stage_ask(0.5, "/acoustics/db"), -21, 0.01);
}

static void a_render_waits_for_the_tail(void **state)
{
    (void)state;
    need_geometry();
    stage_open(WET);
    stage_send(0, SHOT);
    double decay = stage_ask(0, "/acoustics/decay");
    assert_between(stage_run_out(), decay, 3 * decay);
}

static void a_voice_that_is_shed_takes_its_room_with_it(void **state)
{
    (void)state;
    need_geometry();
    stage_open(WET);
    stage_send(0, "/play hum 2 0 0 bus dry loop yes | /play tone 2 0 1 bus dry loop yes db -20");
    double before = stage_amplitude(0, 1000, 0.5, 1);
    engine_limit_voices(control_engine(stage_control()), 1);
    assert_true(stage_amplitude(0, 1000, 2, 2.5) < before / 1000);
    assert_true(stage_amplitude(0, 100, 2, 2.5) > before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(air_dulls_by_iso_9613_and_counts_in_the_level),
        cmocka_unit_test(without_the_section_there_is_no_air_and_no_room_until_it_is_enabled),
        cmocka_unit_test(a_start_travels_to_each_listener_in_its_own_time),
        cmocka_unit_test(a_pause_holds_a_start_in_flight),
        cmocka_unit_test(the_room_follows_the_gains_and_not_the_rolloff),
        cmocka_unit_test(a_shot_is_right_when_the_listener_jumps_on_its_frame),
        cmocka_unit_test(explain_gives_the_level_that_the_room_has),
        cmocka_unit_test(every_layout_has_the_rooms_at_the_same_level),
        cmocka_unit_test(the_period_cannot_be_heard),
        cmocka_unit_test(no_change_clicks),
        cmocka_unit_test(a_tail_stays_behind_when_the_listener_jumps_away),
        cmocka_unit_test(each_output_has_the_rooms_that_it_would_have_alone),
        cmocka_unit_test(a_dump_keeps_a_fade_of_the_rooms),
        cmocka_unit_test(a_render_waits_for_the_tail),
        cmocka_unit_test(a_voice_that_is_shed_takes_its_room_with_it),
    };
    return cmocka_run_group_tests(tests, set_up, stage_teardown);
}
