// Ambiences, their zones, and scatters.

#include "tests/support/stage.h"

static double level_of(double seconds, const char *name)
{
    g_autofree char *address = g_strdup_printf("/ambience/%s/level", name);
    return stage_ask(seconds, address);
}

static void priorities_share_the_level_and_the_gain_is_its_root(void **state)
{
    (void)state;
    stage_open(MONO "[ambience top]\nsound = hum\npriority = 2\nweight = 0.5\n"
                    "[ambience middle]\nsound = tone\npriority = 1\nweight = 0.5\n"
                    "[ambience bottom]\nsound = tone\npitch = 12\n");
    assert_near(level_of(0, "top"), 0.5, 1e-6);
    assert_near(level_of(0, "middle"), 0.25, 1e-6);
    assert_near(level_of(0, "bottom"), 0.25, 1e-6);
    assert_db_near(stage_amplitude(0, 100, 1.5, 2), 0.5 * sqrt(0.5), 0.01);
    assert_db_near(stage_amplitude(0, 1000, 1.5, 2), 0.5 * sqrt(0.25), 0.01);
    assert_db_near(stage_amplitude(0, 2000, 1.5, 2), 0.5 * sqrt(0.25), 0.01);
}

static void lowering_the_exterior_s_weight_lets_the_interior_through(void **state)
{
    (void)state;
    stage_open(MONO "[ambience interior]\nsound = flat\n"
                    "[ambience exterior]\nsound = flat\ngain = 0\npriority = 1\n");
    stage_send(1, "/ambience/exterior/weight 0 2");
    assert_near(stage_ask(1.5, "/ambience/exterior/weight"), 0.75, 1e-6);
    assert_near(stage_gain(0.9), 0, 0);
    assert_db_near(stage_gain(1.5), sqrt(0.25), 0.05);
    assert_near(stage_gain(3.1), 1, 1e-6);
}

static void ties_split_their_share_and_groups_keep_apart(void **state)
{
    (void)state;
    stage_open("[ambience a]\nsound = hum\npriority = 1\n"
               "[ambience b]\nsound = hum\npriority = 1\nweight = 0.5\n"
               "[ambience c]\nsound = hum\n[ambience d]\nsound = hum\ngroup = weather\n");
    assert_near(level_of(0, "a"), 1 / 1.5, 1e-6);
    assert_near(level_of(0, "b"), 0.5 / 1.5, 1e-6);
    assert_near(level_of(0, "c"), 0, 0);
    assert_near(level_of(0, "d"), 1, 0);
    stage_send(1, "/ambience/a/weight 0.25 | /ambience/d/group other | /ambience/d/priority 9");
    assert_near(level_of(1, "b"), 0.5, 1e-6);
    assert_near(level_of(1, "c"), 0.25, 1e-6);
}

static void a_parameter_or_a_curve_sets_the_weight_but_never_above_the_most(void **state)
{
    (void)state;
    stage_open("[ambience rain]\nsound = hum\nweight_param = rain\nmax_weight = 0.8\ncurves = c\n"
               "[curve c]\ninput = hour\noutput = weight\npoints = 0 1, 10 0\n");
    assert_near(level_of(0, "rain"), 0, 0);
    stage_send(0, "/param/rain 0.3");
    assert_near(level_of(0, "rain"), 0.3, 1e-6);
    stage_send(0, "/param/rain 7");
    assert_near(level_of(0, "rain"), 0.8, 1e-6);
    stage_send(0, "/param/hour 6");
    assert_near(level_of(0, "rain"), 0.4, 1e-6);
}

static void expect_proximity(const char *place, double proximity)
{
    stage_send(0, "/listener/position %s", place);
    assert_near(level_of(0, "zone"), proximity, 1e-5);
    assert_near(level_of(0, "outside"), 1 - proximity, 1e-5);
}

#define ZONES                           \
    "[ambience outside]\nsound = hum\n" \
    "[ambience zone]\nsound = tone\npriority = 1\nattenuation_distance = 10\n"

static void spheres_and_boxes_fade_over_the_attenuation_distance(void **state)
{
    (void)state;
    stage_open(ZONES "sphere = 100 0 0 5\n");
    expect_proximity("103 4 0", 1);
    expect_proximity("100 0 -7", 0.8);
    expect_proximity("0 0 0", 0);
    stage_send(0, "/ambience/zone/box 40 0 0 20 6 2");
    expect_proximity("49 -3 1", 1);
    expect_proximity("53 7 0", 0.5);
    // A quarter of a right angle each way would mirror; to the right, +X swings towards +Z.
    stage_send(0, "/ambience/zone/box 0 0 0 20 2 2 45");
    expect_proximity("5 0 5", 1);
    expect_proximity("5 0 -5", 1 - (sqrt(50) - 1) / 10);
}

static void a_polygon_may_be_concave_and_has_a_height(void **state)
{
    (void)state;
    stage_open(ZONES "polygon = 0 0, 10 0, 10 4, 4 4, 4 10, 0 10\nheight = 3\n");
    expect_proximity("2 1 8", 1);
    expect_proximity("9 1 6", 0.8);
    expect_proximity("-3 1 -4", 0.5);
    expect_proximity("2 7 2", 0.6);
    expect_proximity("13 -4 2", 0.5);
    stage_open("[world]\naxes = unreal\n" ZONES "polygon = 0 0, 10 0, 0 20\nheight = 50 60\n");
    expect_proximity("1 15 55", 1);
    expect_proximity("1 15 48", 0.8);
}

static void a_spawned_ambience_takes_over_and_gives_way_without_a_gap(void **state)
{
    (void)state;
    stage_open(MONO "[ambience wind]\nsound = hum\n");
    stage_send(1, "/ambience/storm/spawn tone priority 5 sphere 0 0 0 9 weight 0");
    stage_send(1, "/ambience/storm/weight 1 0.5");
    assert_near(level_of(1.9, "wind"), 0, 0);
    stage_send(2, "/ambience/storm/stop 1");
    assert_near(level_of(2.5, "storm"), 0.5, 1e-5);
    assert_near(stage_ask(3.1, "/status/emitters"), 1, 0);
    for (int window = 0; window < 70; window++)
        assert_db_near(stage_rms(0, window * 0.05, (window + 1) * 0.05), 0.5 / M_SQRT2, 0.1);
}

static void a_scatter_keeps_its_intervals_and_distances_and_follows_its_gate(void **state)
{
    (void)state;
    stage_open("[listener]\nposition = 500 0 0\n"
               "[ambience forest]\nsound = flat\ngain = 0\n"
               "[scatter birds]\nsound = blip\ninterval = 0.2 0.4\ndistance = 3 3\nheight = 4 4\n"
               "ambience = forest\n");
    stage_send(10, "/ambience/forest/weight 0");
    const float *left = stage_audio(0, 0, 12), *right = stage_audio(1, 0, 12);
    int last = 0, on_the_left = 0, count = 0;
    for (int i = 1; i < 10 * STAGE_RATE; i++) {
        if (left[i - 1] != 0 || left[i] == 0)
            continue;
        assert_between((double)(i - last) / STAGE_RATE, 0.2, 0.4);
        assert_near(hypotf(left[i], right[i]), 0.5 / 5, 1e-5);
        on_the_left += left[i] > right[i];
        last = i;
        count++;
    }
    assert_between(count, 25, 50);
    assert_between(on_the_left, 5, count - 5);
    assert_near(stage_peak(0, 10.025, 12), 0, 0);
}

static void a_scatter_rests_while_its_tag_is_paused(void **state)
{
    (void)state;
    stage_open(MONO "[scatter birds]\nsound = blip\ninterval = 0.2 0.2\ntags = level\n");
    stage_send(0.25, "/tag/level/pause 1");
    assert_near(stage_ask(20, "/status/emitters"), 1, 0);
    stage_send(20.05, "/tag/level/pause 0");
    assert_between(stage_peak(0, 21, 22), 0.01, 0.5 / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(priorities_share_the_level_and_the_gain_is_its_root),
        cmocka_unit_test(lowering_the_exterior_s_weight_lets_the_interior_through),
        cmocka_unit_test(ties_split_their_share_and_groups_keep_apart),
        cmocka_unit_test(a_parameter_or_a_curve_sets_the_weight_but_never_above_the_most),
        cmocka_unit_test(spheres_and_boxes_fade_over_the_attenuation_distance),
        cmocka_unit_test(a_polygon_may_be_concave_and_has_a_height),
        cmocka_unit_test(a_spawned_ambience_takes_over_and_gives_way_without_a_gap),
        cmocka_unit_test(a_scatter_keeps_its_intervals_and_distances_and_follows_its_gate),
        cmocka_unit_test(a_scatter_rests_while_its_tag_is_paused),
    };
    return stage_run_tests(tests);
}
