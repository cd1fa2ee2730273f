// A reload that brings a new engine cannot be heard in a render, whatever is ringing at the time.

#include "tests/support/stage.h"

#define SECOND_OUTPUT "[output annex]\nlayout = mono\n"
#define SOUNDS                                                                              \
    "[emitter hum]\nsound = hum\nloop = yes\ngain = 0.2\nbus = world\n[sound blip]\nbus = " \
    "world\ngain = 0.2\n"
#define ECHO "[effect e]\ntype = delay\ntime = 0.3\nfeedback = 0.7\n"
#define CONVOLUTION "[effect e]\ntype = convolution\nfile = noise1.wav\nmix = 0.01\n"
#define ON_WORLD "[bus world]\neffects = e\n"

static const char *const TAILS[] = {
    "reverb = 1\n[reverb r]\ndecay = 5\n",
    "reverb = 1\n[reverb r]\nfile = noise1.wav\ndb = -40\n",
    ON_WORLD ECHO,
    ON_WORLD CONVOLUTION,
    "[speaker centre]\neffects = e\n" ECHO,
    "[bus wet]\neffects = e\n[bus world]\nsend/wet = 1\n" ECHO,
    ON_WORLD "[effect e]\ntype = peak\nfrequency = 100\nq = 40\ndb = 6\n",
};

static void play(const char *tail, const char *before, const char *after, bool reloads)
{
    g_autofree char *first = g_strconcat(MONO SECOND_OUTPUT SOUNDS, tail, NULL);
    g_autofree char *second = g_strconcat(MONO SOUNDS, tail, NULL);
    stage_open(first);
    stage_send(0, "/play blip");
    stage_send(0.12, "%s", before);
    stage_write_scene(second);
    if (reloads)
        stage_send(0.2, "/server/reload");
    stage_send(0.6, "%s", after);
}

static void assert_unheard(const char *before, const char *after)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TAILS); i++) {
        play(TAILS[i], before, after, false);
        g_autofree float *plain = stage_copy(0, 0, 1.3);
        assert_true(stage_rms(0, 0.7, 1.3) > 1e-4);
        play(TAILS[i], before, after, true);
        assert_below(stage_difference_db(plain, 0, 0, 1.3), -110);
    }
}

static void nothing_dips_and_the_tails_ring_on(void **state)
{
    (void)state;
    assert_unheard("/server/sync", "/server/sync");
    assert_unheard("/bus/world/mute 1", "/bus/world/mute 0");
    assert_unheard("/bus/world/gain 0.1 0.8", "/server/sync");
}

static void a_paused_bus_keeps_its_tails(void **state)
{
    (void)state;
    assert_unheard("/bus/world/pause 1", "/bus/world/pause 0");
    assert_unheard("/bus/master/pause 1", "/bus/master/pause 0");
}

// Taking the reverb's tail puts a step in the echo's input, and a new time one in its feedback.
static void no_click_echoes_when_the_same_edit_changes_an_effect(void **state)
{
    (void)state;
    const char *const effects[] = {
        "",
        ON_WORLD "[effect e]\ntype = delay\ntime = 0.033\nfeedback = 0.5\n",
        ON_WORLD "[effect e]\ntype = delay\ntime = 0.412\nfeedback = 0.5\n",
        ON_WORLD "[effect e]\ntype = delay\ntime = 0.412\nfeedback = 0.1\n",
        ON_WORLD "[effect e]\ntype = convolution\nfile = noise1.wav\nmix = 0.05\n",
        ("[speaker centre]\neffects = e\n" ECHO),
    };
    const char *common = MONO "[emitter hum]\nsound = hum\nloop = yes\ngain = 0.1\nbus = world\n"
                              "reverb = 1\ncurves = rise\n[reverb r]\n"
                              "[curve rise]\ninput = attack_time\npoints = 0 -96, 0.2 0\n";
    for (size_t before = 0; before < G_N_ELEMENTS(effects); before++) {
        for (size_t after = 0; after < G_N_ELEMENTS(effects); after++) {
            g_autofree char *first = g_strconcat(common, effects[before], NULL);
            g_autofree char *second = g_strconcat(common, SECOND_OUTPUT, effects[after], NULL);
            stage_open(first);
            stage_write_scene(second);
            stage_send(0.8, "/server/reload");
            assert_below(stage_click_db(0, 0.7, 1.6), NO_CLICK);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_dips_and_the_tails_ring_on),
        cmocka_unit_test(a_paused_bus_keeps_its_tails),
        cmocka_unit_test(no_click_echoes_when_the_same_edit_changes_an_effect),
    };
    return stage_run_tests(tests);
}
