// An edit leaves the server as a fresh start would, and loses nothing that it does not touch.

#include <stdio.h>

#include "tests/support/stage.h"

static void an_emitter_whose_bus_has_gone_moves_to_its_default_bus(void **state)
{
    (void)state;
    stage_open(MONO "[bus fx]\ngain = 0.1\n[bus world]\ngain = 0.5\n");
    stage_send(0, "/emitter/e/spawn flat 0 0 -1 loop 1 bus fx");
    assert_near(stage_gain(0.4), 0.1, 1e-4);
    stage_write_scene(MONO "[bus world]\ngain = 0.5\n");
    stage_send(0.5, "/server/reload");
    assert_near(stage_gain(1), 0.5, 1e-4);
    stage_send(1.1, "/bus/world/mute 1");
    assert_near(stage_gain(1.5), 0, 1e-6);
}

#define RADIO MONO "[geometry wall]\nfile = wall.obj\n[emitter radio]\nsound = flat\nloop = yes\n"

static void an_emitter_that_loses_its_position_is_no_longer_behind_a_wall(void **state)
{
    (void)state;
    stage_open(RADIO "rolloff = none\nposition = 0 0 -3\n");
    assert_below(stage_gain(0.9), 0.5);
    stage_write_scene(RADIO);
    stage_send(1, "/server/reload");
    assert_near(stage_gain(2), 1, 1e-4);
}

static const char *const VERSIONS[] = {
    "",
    "gain = 0.3\n",
    "position = 0 0 -4\n",
    "position = 2 0 2\nrolloff = linear\nmin_distance = 1\nmax_distance = 9\n",
    "position = 0 0 2\ncone = 10 20 0.5\nforward = 1 0 0\n",
    "bus = b\n[bus b]\ngain = 0.2\n",
    "bus = b\n[bus b]\nparent = c\n[bus c]\ndb = -9\n",
    "tags = t\n[tag t]\ngain = 0.6\n",
    "curves = c\n[curve c]\ninput = p\npoints = 0 -20, 1 0\n[param p]\ndefault = 0.5\n",
    "curves = c\n[curve c]\ninput = q\npoints = 0 -3, 1 0\n",
    "lowpass = 100\nocclusion = 0.5\n",
};

static void any_edit_ends_where_a_fresh_start_does(void **state)
{
    (void)state;
    for (size_t to = 0; to < G_N_ELEMENTS(VERSIONS); to++) {
        g_autofree char *edited = g_strconcat(RADIO, VERSIONS[to], NULL);
        stage_open(edited);
        double fresh = stage_gain(0.5);
        for (size_t from = 0; from < G_N_ELEMENTS(VERSIONS); from++) {
            g_autofree char *first = g_strconcat(RADIO, VERSIONS[from], NULL);
            stage_open(first);
            stage_write_scene(edited);
            stage_send(0.1, "/server/reload");
            if (fabs(stage_gain(1.5) - fresh) > 1e-4)
                fail_msg("from version %zu to %zu: %g, not %g", from, to, stage_gain(1.5), fresh);
        }
    }
}

static void a_new_engine_keeps_places_fades_and_the_schedule(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/e/spawn ramp | /emitter/e/gain 0 4 linear | /at 2 /param/p 1");
    stage_write_scene(MONO "[server]\nvoices = 7\n");
    stage_send(1, "/server/reload");
    assert_near(stage_ask(1.99, "/param/p"), 0, 0);
    assert_near(stage_ask(2.01, "/param/p"), 1, 0);
    assert_near(stage_gain(3), 3.0 / 4 * (1 - 3.0 / 4), 1e-3);
}

static void a_loop_keeps_its_place_though_stream_has_changed(void **state)
{
    (void)state;
    stage_open(MONO "[emitter e]\nsound = ramp\nloop = yes\n");
    stage_send(0.5, "/emitter/e/stream yes");
    stage_send(1, "/server/reload");
    assert_near(stage_ask(2, "/emitter/e/time"), 2, 1e-6);
}

// Its first frame is its peak, so any start that is not faded clicks.
static void write_cosine(const char *name, double hertz)
{
    g_autofree float *samples = g_new(float, STAGE_RATE);
    for (int i = 0; i < STAGE_RATE; i++)
        samples[i] = (float)(0.25 * cos(2 * M_PI * hertz * i / STAGE_RATE));
    const char *part = soundfile_write_samples(".part", (ToneFile){.frames = STAGE_RATE}, samples);
    assert_int_equal(rename(part, soundfile_path(name)), 0);
}

static void a_loop_that_an_edit_starts_again_is_crossfaded(void **state)
{
    (void)state;
    const char *const players[] = {
        "[emitter e]\nloop = yes\n",
        "[emitter e]\nloop = yes\nstream = yes\n",
        "[ambience e]\n",
        ("[acoustics]\n[geometry g]\nfile = wall.obj\nposition = 0 0 -9\n"
         "[emitter e]\nloop = yes\nposition = 3 0 0\nrolloff = none\n"),
    };
    // The file is replaced, alone or within a container; or the player is given another sound.
    const char *const sounds[][2] = {{"loop", "loop"}, {"box", "box"}, {"loop", "other"}};
    write_cosine("other.wav", 200);
    for (size_t i = 0; i < G_N_ELEMENTS(players) * G_N_ELEMENTS(sounds); i++) {
        char scenes[2][512];
        for (int j = 0; j < 2; j++)
            g_snprintf(scenes[j], sizeof scenes[j],
                       MONO "[sound box]\nsounds = loop\norder = together\n%ssound = %s\n",
                       players[i / G_N_ELEMENTS(sounds)], sounds[i % G_N_ELEMENTS(sounds)][j]);
        write_cosine("loop.wav", 100);
        stage_open(scenes[0]);
        stage_sample(0, 0.4);
        write_cosine("loop.wav", 200);
        stage_write_scene(scenes[1]);
        stage_send(0.5 + 0.0013 * (double)i, "/server/reload");
        if (stage_click_db(0, 0.4, 0.9) > NO_CLICK || stage_amplitude(0, 200, 0.7, 0.9) < 0.1)
            fail_msg("%g dBFS, and then %g, in\n%s", stage_click_db(0, 0.4, 0.9),
                     stage_amplitude(0, 200, 0.7, 0.9), scenes[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_emitter_whose_bus_has_gone_moves_to_its_default_bus),
        cmocka_unit_test(an_emitter_that_loses_its_position_is_no_longer_behind_a_wall),
        cmocka_unit_test(any_edit_ends_where_a_fresh_start_does),
        cmocka_unit_test(a_loop_keeps_its_place_though_stream_has_changed),
        cmocka_unit_test(a_new_engine_keeps_places_fades_and_the_schedule),
        cmocka_unit_test(a_loop_that_an_edit_starts_again_is_crossfaded),
    };
    return stage_run_tests(tests);
}
