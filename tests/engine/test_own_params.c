// An emitter's own values of parameters, words for values, and the curve outputs power and rate.

#include "tests/support/stage.h"

#define DIMMED                                      \
    MONO "[sound flat]\nloop = yes\ncurves = dim\n" \
         "[curve dim]\ninput = x\npoints = 0 0, 40 -40\n"
#define SURFACES DIMMED "[param x]\nchoices = wood stone, Grass\n"

static double db_at(double seconds)
{
    return decibels(stage_gain(seconds));
}

static void an_own_value_beats_the_sound_s_which_beats_the_parameter_s(void **state)
{
    (void)state;
    stage_open(DIMMED);
    stage_send(0, "/emitter/a/spawn flat | /emitter/b/spawn flat param/x 6 | /param/x 20");
    assert_db_near(stage_ask(0.1, "/emitter/a/level"), 0.1, 0.001);
    assert_near(decibels(stage_ask(0.1, "/emitter/b/level")), -6, 0.001);
    assert_near(stage_ask(0.1, "/emitter/a/param/x"), 20, 0);
    stage_send(0.2, "/sound/flat/param/x 12");
    assert_near(decibels(stage_ask(0.3, "/emitter/a/level")), -12, 0.001);
    assert_near(decibels(stage_ask(0.3, "/emitter/b/level")), -6, 0.001);
    assert_near(stage_ask(0.3, "/sound/flat/param/x"), 12, 0);
    assert_near(stage_ask(0.3, "/param/x"), 20, 0);
}

static void an_own_value_glides_from_the_parameter_s_and_keeps_to_its_range(void **state)
{
    (void)state;
    stage_open(DIMMED "[param x]\nrange = 0 30\ndefault = 10\nglide = 2\n");
    stage_send(0, "/emitter/a/spawn flat");
    stage_send(1, "/emitter/a/param/x 99");
    assert_near(stage_ask(2, "/emitter/a/param/x"), 20, 1e-4);
    stage_send(4, "/emitter/a/param/x 0 1");
    stage_send(6, "/param/x/range 5 30");
    assert_near(db_at(2), -20, 0.02);
    assert_near(db_at(3.5), -30, 0.001);
    assert_near(db_at(4.5), -15, 0.02);
    assert_near(db_at(6.5), -5, 0.001);
}

static void an_own_value_s_glide_goes_on_after_a_dump(void **state)
{
    (void)state;
    stage_open(DIMMED);
    stage_send(0, "/emitter/a/spawn flat param/x 10 | /emitter/a/param/x 30 2");
    g_auto(GStrv) dump = stage_dump(1);
    stage_restore(DIMMED, dump);
    assert_near(db_at(0.5), -25, 0.02);
    assert_near(db_at(1.5), -30, 0.001);
}

static void an_own_value_goes_with_its_parameter_or_its_line(void **state)
{
    (void)state;
    stage_open(DIMMED "[param y]\n[emitter a]\nsound = flat\nparam/x = 20\n");
    stage_send(0, "/emitter/a/param/y 1");
    stage_write_scene(DIMMED "[emitter a]\nsound = flat\n");
    stage_send(0.5, "/server/reload");
    stage_send(1, "/param/x 6");
    assert_near(db_at(0.4), -20, 0.001);
    assert_near(db_at(1.1), -6, 0.001);
    assert_contains(stage_refuse(1.2, "/emitter/a/param/y 1"), "unknown param");
    g_auto(GStrv) dump = stage_dump(1.2);
    g_autofree char *text = g_strjoinv("\n", dump);
    assert_null(strstr(text, "param/y"));
}

static void a_scatter_passes_its_own_values_on(void **state)
{
    (void)state;
    stage_open(DIMMED "[scatter s]\nsound = flat\ninterval = 2 2\nrolloff = none\nparam/x = 20\n");
    assert_near(db_at(2.5), -20, 0.001);
}

static void words_stand_for_values_wherever_one_is_given(void **state)
{
    (void)state;
    stage_open(SURFACES "default = stone\naddress = /floor\n[emitter a]\nsound = flat\n"
                        "param/x = GRASS\n[cue c]\ndo = /emitter/a/param/x wood\n");
    assert_near(stage_ask(0, "/param/x"), 1, 0);
    assert_near(stage_ask(0, "/emitter/a/param/x"), 2, 0);
    stage_send(0.1, "/param/x grass | /cue/c | /emitter/b/spawn flat param/x stone gain 0");
    assert_near(stage_ask(0.1, "/param/x"), 2, 0);
    assert_near(stage_ask(0.1, "/emitter/a/param/x"), 0, 0);
    assert_near(stage_ask(0.1, "/emitter/b/param/x"), 1, 0);
    stage_send(0.2, "/floor wood");
    assert_near(stage_ask(0.2, "/param/x"), 0, 0);
}

static void slips_are_refused_with_their_cause(void **state)
{
    (void)state;
    stage_open(SURFACES "[param speed]\n");
    assert_contains(stage_refuse(0, "/param/x stoen"), "did you mean \"stone\"");
    assert_contains(stage_refuse(0, "/play flat param/speed fast"), "is not a number");
    assert_contains(stage_refuse(0, "/play flat param/sped 1"), "did you mean \"speed\"");
    assert_contains(stage_faults("[param x]\nchoices = low 2\n"), "2 is a number already");
    assert_contains(stage_faults(SURFACES "default = mud\n"), "use one of wood, stone, Grass");
    assert_contains(stage_faults("[sound flat]\nparam/rpm = 1\n"), "[param NAME]");
    assert_contains(stage_faults(SURFACES "[cue c]\ndo = /param/x mud\n"), "use one of wood");
    assert_contains(stage_faults("[cue c]\ndo = /play flat param/unheard 1\n"), "unheard");
}

static void only_so_many_own_values_fit(void **state)
{
    (void)state;
    g_autoptr(GString) scene = g_string_new("[emitter a]\nsound = flat\n");
    for (int i = 0; i <= PARAMS_EACH_MAX; i++)
        g_string_append_printf(scene, "[param p%d]\n", i);
    stage_open(scene->str);
    for (int i = 0; i < PARAMS_EACH_MAX; i++)
        stage_send(0, "/emitter/a/param/p%d 1", i);
    assert_contains(stage_refuse(0, "/emitter/a/param/p%d 1", PARAMS_EACH_MAX), "at most 32");
    stage_send(0, "/emitter/a/param/p0 2");
}

static void power_is_the_square_of_a_gain_and_rate_a_ratio_of_speeds(void **state)
{
    (void)state;
    stage_open(MONO "[sound tone]\nloop = yes\ncurves = loud fast\n"
                    "[curve loud]\ninput = rpm\noutput = power\npoints = 0 0, 4000 1\n"
                    "[curve fast]\ninput = rpm\noutput = rate\npoints = 0 0, 4000 2\n");
    stage_send(0, "/emitter/a/spawn tone param/rpm 1000");
    stage_send(1, "/emitter/a/param/rpm 3000");
    stage_send(2, "/emitter/a/param/rpm 0");
    assert_near(stage_hertz(0, 0.2, 0.8), 500, 0.05);
    assert_db_near(stage_amplitude(0, 500, 0.2, 0.8), 0.5 * sqrt(0.25), 0.01);
    assert_near(stage_hertz(0, 1.2, 1.8), 1500, 0.05);
    assert_db_near(stage_amplitude(0, 1500, 1.2, 1.8), 0.5 * sqrt(0.75), 0.01);
    assert_near(stage_peak(0, 2.1, 2.2), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_own_value_beats_the_sound_s_which_beats_the_parameter_s),
        cmocka_unit_test(an_own_value_glides_from_the_parameter_s_and_keeps_to_its_range),
        cmocka_unit_test(an_own_value_s_glide_goes_on_after_a_dump),
        cmocka_unit_test(an_own_value_goes_with_its_parameter_or_its_line),
        cmocka_unit_test(a_scatter_passes_its_own_values_on),
        cmocka_unit_test(words_stand_for_values_wherever_one_is_given),
        cmocka_unit_test(slips_are_refused_with_their_cause),
        cmocka_unit_test(only_so_many_own_values_fit),
        cmocka_unit_test(power_is_the_square_of_a_gain_and_rate_a_ratio_of_speeds),
    };
    return stage_run_tests(tests);
}
