// What a pause holds, and what waits for its end.

#include "tests/support/stage.h"

#define SCENE                                                                         \
    MONO "[sound flat]\nloop = yes\ntags = t\nbus = inner\n[bus outer]\n[bus side]\n" \
         "[bus inner]\nparent = outer\n[curve dim]\ninput = x\npoints = 0 0, 40 -40\n"

static const char *const PAUSERS[] = {"/emitter/a", "/tag/t", "/bus/inner", "/bus/outer"};

// Each takes two seconds, and has the gain at `midway` after one.
static const struct {
    const char *message;
    double midway, end;
    size_t first_pauser, last_pauser;
} GLIDES[] = {
    {"/emitter/a/gain 0.25 2 linear", 0.625, 0.25, 0, 3},
    {"/emitter/a/param/x 12.0412 2", 0.5, 0.25, 0, 3},
    {"/emitter/a/send/side 0.25 2 linear", 1.125, 1.25, 0, 1},
    {"/tag/t/fade 0.25 2 db", 0.5, 0.25, 1, 1},
    {"/bus/inner/gain 0.25 2 linear", 0.625, 0.25, 2, 3},
};

static void begin_and_pause(size_t glide, size_t pauser)
{
    stage_open(SCENE);
    stage_send(0, "/emitter/a/spawn flat curves dim");
    stage_send(0.5, "%s", GLIDES[glide].message);
    stage_send(1, "%s/pause 1", PAUSERS[pauser]);
}

static void a_pause_holds_a_glide_and_so_does_its_dump(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(GLIDES); i++) {
        for (size_t pauser = GLIDES[i].first_pauser; pauser <= GLIDES[i].last_pauser; pauser++) {
            begin_and_pause(i, pauser);
            g_auto(GStrv) dump = stage_dump(3);
            for (int is_restored = 0; is_restored < 2; is_restored++) {
                if (is_restored)
                    stage_restore(SCENE, dump);
                stage_send(4, "%s/pause 0", PAUSERS[pauser]);
                assert_near(stage_peak(0, 1.1, 4), 0, 0);
                assert_near(stage_gain(4.5), GLIDES[i].midway, 0.002);
                assert_near(stage_gain(5.6), GLIDES[i].end, 1e-5);
            }
        }
    }
}

static void a_glide_sent_in_a_pause_begins_at_its_end_and_a_jump_at_once(void **state)
{
    (void)state;
    begin_and_pause(0, 0);
    assert_near(stage_ask(2, "/emitter/a/gain"), 1 - 0.75 / 4, 1e-6);
    stage_send(2, "/emitter/a/gain 0.5");
    stage_send(2.5, "/emitter/a/gain 0 1 linear");
    assert_near(stage_ask(4, "/emitter/a/gain"), 0.5, 0);
    stage_send(5, "/emitter/a/pause 0");
    assert_near(stage_gain(5.5), 0.25, 0.002);
}

static void a_paused_tag_s_fade_lands_later_but_its_lease_runs_on(void **state)
{
    (void)state;
    stage_open(SCENE);
    stage_send(0, "/server/subscribe /event/* | /emitter/a/spawn flat | /tag/t/fade 0.5 1");
    stage_send(0.25, "/tag/t/pause 1 | /tag/t/lease 2");
    assert_string_equal(stage_ask_text(2, "/tag/t/state"), "out");
    stage_audio(0, 0, 3.1);
    const char *events = stage_replies();
    assert_contains(events, "2.25 /event/ended a expired");
    assert_contains(events, "3 /event/faded t");
}

static void only_the_latest_one_shot_of_each_sound_waits(void **state)
{
    (void)state;
    const char *scene = MONO "[sound blip]\ntags = t\n[sound flat]\ntags = t\n";
    stage_open(scene);
    stage_send(0, "/play blip gain 0.01");
    stage_send(0.02, "/tag/t/pause 1 | /play flat gain 0.02 loop 1 | /play flat gain 0.02 loop 1");
    for (int i = 1; i <= 20; i++)
        stage_send(i * 0.1, "/play blip gain %g | /play flat gain 0.1", i * 0.01);
    stage_send(2.1, "/emitter/named/spawn blip gain 0.3");
    assert_near(stage_ask(2.2, "/status/emitters"), 6, 0);
    g_auto(GStrv) dump = stage_dump(2.2);
    stage_restore(scene, dump);
    stage_send(0.1, "/play blip gain 0.4");
    stage_send(1, "/tag/t/pause 0");
    assert_near(stage_gain(1.04), 0.01 + 2 * 0.02 + 0.1 + 0.3 + 0.4, 1e-4);
}

// The sound begins again on its exact frame, or was never paused, and the bus wakes at a tick.
static void a_pause_leaves_no_click_in_an_echo(void **state)
{
    (void)state;
    const char *const sounds[] = {"bus echo", "send/echo 1"};
    for (int i = 0; i < 4; i++) {
        stage_open(MONO "[bus echo]\neffects = e\n[effect e]\ntype = delay\ntime = 0.1\n");
        stage_send(0, "/play hum loop 1 gain 0.2 %s", sounds[i % 2]);
        stage_send(0.9, "/bus/echo/mute %d", i / 2);
        stage_send(1.003, "/bus/echo/pause 1");
        stage_send(1.105, "/bus/echo/pause 0 | /bus/echo/mute 0");
        assert_below(stage_click_db(0, 0.95, 1.5), NO_CLICK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_holds_a_glide_and_so_does_its_dump),
        cmocka_unit_test(a_glide_sent_in_a_pause_begins_at_its_end_and_a_jump_at_once),
        cmocka_unit_test(a_paused_tag_s_fade_lands_later_but_its_lease_runs_on),
        cmocka_unit_test(only_the_latest_one_shot_of_each_sound_waits),
        cmocka_unit_test(a_pause_leaves_no_click_in_an_echo),
    };
    return stage_run_tests(tests);
}
