// The quick ways through control and the mixer give what the long ways do.

#include "tests/support/stage.h"

static void a_known_address_finds_whoever_has_the_name_now(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nemitters = 64\n");
    stage_send(0, "/emitter/a/spawn flat loop yes");
    stage_send(0.1, "/emitter/a/gain 0.5");
    stage_send(0.2, "/emitter/a/gain 0.25");
    assert_near(stage_gain(0.3), 0.25, 1e-6);
    assert_near(stage_ask(0.32, "/emitter/a/gain"), 0.25, 0);
    assert_contains(stage_refuse(0.35, "/emitter/a/gain loud"), "not a number");

    // Others take its slot.
    stage_send(0.4, "/emitter/a/kill");
    for (int i = 0; i < 500; i++)
        stage_send(0.41 + i * 1e-4, "/emitter/e%d/spawn flat gain 0 | /emitter/e%d/kill", i, i);
    stage_send(0.5, "/emitter/b/spawn flat loop yes gain 0.125");
    assert_contains(stage_refuse(0.6, "/emitter/a/gain 1"), "unknown emitter");
    stage_send(0.65, "/emitter/A/spawn flat loop yes | /emitter/a/gain 0.5");
    stage_send(0.7, "/emitter/a/gain 0.75");
    assert_near(stage_gain(0.8), 0.125 + 0.75, 1e-6);
}

static void more_addresses_than_are_remembered_all_arrive(void **state)
{
    (void)state;
    enum { EMITTERS = 24000, BUNDLE = 10 };
    stage_open(MONO "[server]\nemitters = 30000\n");
    for (int first = 0; first < EMITTERS; first += BUNDLE) {
        g_autoptr(GString) bundle = g_string_new("/tag/t/gain 1");
        for (int i = first; i < first + BUNDLE; i++)
            g_string_append_printf(bundle,
                                   " | /emitter/%d/spawn flat loop yes gain 0 | /emitter/%d/gain 0 "
                                   "| /emitter/%d/size %d | /emitter/%d/voice_priority 1",
                                   i, i, i, i, i);
        stage_send(0, "%s", bundle->str);
    }
    for (int i = 0; i < EMITTERS; i += 1997) {
        g_autofree char *address = g_strdup_printf("/emitter/%d/size", i);
        double time = 0.1 + i * 1e-4;
        assert_near(stage_ask(time, address), i, 0);
        stage_send(time + 0.02, "%s %d", address, i + 1);
        assert_near(stage_ask(time + 0.04, address), i + 1, 0);
    }
}

// `more` is for each emitter's section.
static void fly_about(const char *rig, const char *more)
{
    g_autofree char *scene = g_strdup_printf(
        "%s[curve none]\ninput = distance\noutput = db\npoints = 0 0, 1 0\n"
        "[sound both]\nsounds = hum tone\norder = together\nloop = yes\n"
        "[emitter a]\nsound = noise1\nloop = yes\nposition = 3 1 0\ncone = 40 200 0.2\n"
        "occlusion = 0.3\nmax_distance = 7\nsize = 1.5\n%s"
        "[emitter b]\nsound = both\nposition = 0 -2 3\n%s",
        rig, more, more);
    stage_open(scene);
    for (int step = 0; step < 90; step++) {
        double time = step / 60.0;
        stage_send(time, "/emitter/a/position %g 1 %g | /emitter/b/position %g -2 3",
                   3 * cos(4 * time), 9 * sin(4 * time), 4 * time);
        if (step > 45)
            stage_send(time, "/listener/rotation %g", 3.0 * step);
    }
}

// Any curve has an emitter heard in full at every tick.
static void a_voice_that_only_moves_sounds_as_if_heard_in_full(void **state)
{
    (void)state;
    for (int i = 0; i < STAGE_RIGS; i++) {
        g_autofree char *rig = stage_rig(i);
        fly_about(rig, "curves = none\n");
        int channel = MIN(1, stage_channels() - 1);
        assert_between(stage_rms(channel, 0, 1.6), 1e-3, 1);
        g_autofree float *full = stage_copy(channel, 0, 1.6);
        fly_about(rig, "");
        assert_between(stage_difference_db(full, channel, 0, 1.6), -INFINITY, -130);
    }
}

// The voice has the tag's gain, and the bus its own, so both must change though the level does not.
static void a_tag_and_a_bus_can_trade_their_gains(void **state)
{
    (void)state;
    stage_open(MONO
               "[bus b]\ngain = 0.5\n[emitter e]\nsound = flat\nloop = yes\ntags = t\nbus = b\n");
    assert_near(stage_gain(0.2), 0.5, 1e-6);
    stage_send(0.3, "/tag/t/gain 0.5 | /bus/b/gain 1");
    assert_near(stage_gain(0.5), 0.5, 1e-6);
}

// The last of the crowd is out of range when the glides begin, and its turn is far off.
static void a_crowd_s_glide_begins_for_all_on_its_frame(void **state)
{
    (void)state;
    enum { CROWD = 30000 };
    g_autoptr(GString) scene = g_string_new(MONO "[server]\nemitters = 30000\n[sound flat]\n"
                                                 "loop = yes\nmax_distance = 5\n");
    for (int i = 0; i < CROWD; i++)
        g_string_append_printf(scene, "[emitter e%d]\nsound = flat\nposition = %d 0 0\n", i,
                               10 * (CROWD - 1 - i));
    stage_open(scene->str);
    stage_send(0.5, "/emitter/*/gain 0 1 linear");
    stage_send(0.51, "/emitter/e%d/gain 0.25", CROWD - 3);
    assert_near(stage_gain(0.52), 0.98, 1e-4);
    stage_send(0.53, "/listener/teleport 10 0 0");
    assert_near(stage_gain(0.555), 0.945, 1e-4);
    stage_send(0.56, "/listener/teleport 20 0 0");
    assert_near(stage_gain(0.6), 0.25, 1e-6);
    // One glide takes over from another that some have yet to be given.
    stage_send(1, "/emitter/*/gain 1 1 linear");
    stage_send(1.01, "/emitter/*/gain 0 1 linear | /listener/teleport 30 0 0");
    assert_near(stage_gain(1.51), 0.505 / 2, 1e-4);
}

// Straight above seven speakers, each has a seventh of the power.
static void the_ring_s_share_reaches_its_speakers_and_its_sends(void **state)
{
    (void)state;
    stage_open("[output]\nlayout = 7.1\n[bus wet]\n");
    stage_send(0, "/emitter/e/spawn flat 0 2 0 loop yes rolloff none");
    stage_send(0.2, "/emitter/e/send/wet 0.5");
    for (int channel = 0; channel < 8; channel++) {
        double share = channel == 3 ? 0 : 0.5 / sqrt(7);
        assert_near(stage_sample(channel, 0.1), share, 1e-6);
        assert_near(stage_sample(channel, 0.4), 1.5 * share, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_address_finds_whoever_has_the_name_now),
        cmocka_unit_test(more_addresses_than_are_remembered_all_arrive),
        cmocka_unit_test(a_voice_that_only_moves_sounds_as_if_heard_in_full),
        cmocka_unit_test(a_tag_and_a_bus_can_trade_their_gains),
        cmocka_unit_test(a_crowd_s_glide_begins_for_all_on_its_frame),
        cmocka_unit_test(the_ring_s_share_reaches_its_speakers_and_its_sends),
    };
    return stage_run_tests(tests);
}
