// Which emitter makes way past max_instances.

#include "tests/support/stage.h"

#define LIMITED MONO "[sound flat]\nloop = yes\nmax_instances = 2\n"
#define CURVES                                                  \
    "[curve swell]\ninput = attack_time\npoints = 0 -96, 1 0\n" \
    "[curve die]\ninput = release_time\npoints = 0 0, 1 -20\n"  \
    "[curve dim]\ninput = x\npoints = 0 0, 1 -20\n"

// Of the emitters a, b and c, the letter of the one that no longer plays.
static int loser(double seconds)
{
    int found = 0;
    for (int name = 'a'; name <= 'c'; name++) {
        g_autofree char *address = g_strdup_printf("/emitter/%c/state", name);
        if (g_str_has_prefix(stage_ask_text(seconds, address), "stop")) {
            assert_int_equal(found, 0);
            found = name;
        }
    }
    return found;
}

static void the_least_audible_stops_and_of_equals_the_oldest(void **state)
{
    (void)state;
    const struct {
        const char *a, *b, *c;
        char loser;
    } cases[] = {
        {"", "", "", 'a'},
        {"2 0 0", "900 0 0", "900 0 0", 'b'},
        {"2 0 0", "3 0 0", "4 0 0", 'c'},
        {"2 0 0", "3 0 0", "4 0 0 | /emitter/c/position 1 0 0", 'b'},
        {"", "90 0 0 max_distance 9", "50 0 0 max_distance 9", 'b'},
        {"", "gain 0.5", "", 'b'},
        {"", "mute 1", "gain 0.01", 'b'},
        {"", "tags t | /tag/t/gain 0.5", "", 'b'},
        {"", "bus world | /bus/world/gain 0.5", "", 'b'},
        {"", "occlusion 1", "", 'b'},
        {"", "curves dim param/x 1", "", 'b'},
        {"", "", "curves swell", 'a'},
        {"", "", "random_db -9 -9", 'a'},
        {"", "", "gain 0 | /emitter/c/gain 1 2", 'a'},
        {"500 0 1", "20 0 0", "2 0 0", 'b'}, // the first is beside another listener
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        stage_open(LIMITED CURVES "[listener far]\nposition = 500 0 0\n[output far]\n");
        stage_send(0, "/emitter/a/spawn flat %s", cases[i].a);
        stage_send(0.1, "/emitter/b/spawn flat %s", cases[i].b);
        stage_send(0.2, "/emitter/c/spawn flat %s", cases[i].c);
        assert_int_equal(loser(0.2), cases[i].loser);
    }
}

static void a_sound_made_of_sounds_counts_as_one(void **state)
{
    (void)state;
    stage_open(
        MONO "[sound both]\nsounds = flat hum\norder = together\nloop = yes\nmax_instances = 2\n");
    stage_send(0, "/emitter/a/spawn both 2 0 0");
    stage_send(0.1, "/emitter/b/spawn both 9 0 0");
    stage_send(0.2, "/emitter/c/spawn both 3 0 0");
    assert_int_equal(loser(0.3), 'b');
}

static void a_start_that_loses_is_never_heard(void **state)
{
    (void)state;
    stage_open(LIMITED "curves = die\n" CURVES);
    stage_send(0, "/play flat gain 0.4 | /play flat gain 0.4 | /server/subscribe /event/ended");
    stage_send(0.5, "/emitter/c/spawn flat gain 0.3");
    assert_near(stage_peak(0, 0.1, 1), 0.4, 1e-6);
    assert_contains(stage_replies(), "0.5 /event/ended c replaced");
}

static void a_burst_or_a_lower_limit_leaves_the_loudest(void **state)
{
    (void)state;
    stage_open(LIMITED);
    for (int i = 0; i < 1000; i++)
        stage_send(0, "/play flat gain %g", i == 0 ? 0.3 : i == 500 ? 0.4 : 0.001);
    assert_near(stage_gain(0.05), 0.7, 1e-6);
    for (int i = 0; i < 600; i++)
        stage_send(0.1, "/play flat gain %g max_instances 0", i == 590 ? 0.2 : 0.0001);
    stage_send(0.2, "/play flat gain 0.1 max_instances 1");
    assert_near(stage_gain(0.3), 0.2, 1e-6);
}

static void one_that_made_way_comes_back_with_its_spawn_and_ages_outlast_a_dump(void **state)
{
    (void)state;
    const char *scene = LIMITED "curves = die\n" CURVES;
    stage_open(scene);
    stage_send(0, "/emitter/a/spawn flat");
    stage_send(0.1, "/emitter/b/spawn flat");
    stage_send(0.2, "/emitter/c/spawn flat");
    assert_string_equal(stage_ask_text(0.3, "/emitter/a/state"), "stopping");
    stage_send(0.3, "/emitter/a/spawn flat");
    assert_int_equal(loser(0.3), 'b');
    g_auto(GStrv) dump = stage_dump(0.4);
    stage_restore(scene, dump);
    stage_send(0.1, "/emitter/b/spawn flat");
    assert_int_equal(loser(0.1), 'c');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_audible_stops_and_of_equals_the_oldest),
        cmocka_unit_test(a_sound_made_of_sounds_counts_as_one),
        cmocka_unit_test(a_start_that_loses_is_never_heard),
        cmocka_unit_test(a_burst_or_a_lower_limit_leaves_the_loudest),
        cmocka_unit_test(one_that_made_way_comes_back_with_its_spawn_and_ages_outlast_a_dump),
    };
    return stage_run_tests(tests);
}
