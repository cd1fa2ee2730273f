#include "tests/acoustics/fixtures.h"

#define assert_hears(tracer, listener, source, size, expected_gain, expected_lowpass) \
    do {                                                                              \
        Occlusion heard = tracer_occlusion_now(tracer, listener, source, size);       \
        assert_near(heard.gain, expected_gain, 0);                                    \
        assert_near(heard.lowpass, expected_lowpass, 0);                              \
    } while (0)

#define assert_clear(tracer, listener, source) assert_hears(tracer, listener, source, 0, 1, 20000)
#define assert_walled(tracer, listener, source) assert_hears(tracer, listener, source, 0, 0.1f, 500)

static Vec3 at(double x, double y, double z)
{
    return (Vec3){x, y, z};
}

TEST(each_geometry_counts_once_and_the_lowest_cutoff_wins)
{
    Tracer *tracer = new_tracer(&OPENGL);
    GString *two_walls = obj_box(obj_new(), "a", at(1, -9, -9), at(2, 9, 9));
    add_obj(tracer, obj_box(two_walls, "b", at(3, -9, -9), at(4, 9, 9)), &WALL);
    GeometrySettings other = {.channel = "other", .enabled = true, .db = -40, .lowpass = 900};
    int third = add_box(tracer, at(6, -9, -9), at(7, 9, 9), &other);

    assert_clear(tracer, at(0, 0, 0), at(0.9, 0, 3));
    assert_clear(tracer, at(0, 0, 0), at(0, 0, 0));
    assert_clear(tracer, at(0, 0, 0), at(0, 4, 0));
    assert_walled(tracer, at(0, 0, 0), at(5, 0, 0));
    assert_hears(tracer, at(5, 0, 0), at(8, 0, 0), 2, 0.01f, 900);
    assert_hears(tracer, at(0, 0, 0), at(8, 0, 0), 0, 0.1f * 0.01f, 500);

    other.db = -96;
    scenery_set(tracer_scenery(tracer), third, &other);
    assert_hears(tracer, at(5, 0, 0), at(8, 0, 0), 0, 0, 900);
    scenery_remove(tracer_scenery(tracer), third);
    assert_clear(tracer, at(5, 0, 0), at(8, 0, 0));
    assert_int_equal(add_box(tracer, at(6, -9, -9), at(7, 9, 9), &WALL), third);
    tracer_free(tracer);
}

TEST(an_edge_covers_a_sound_by_degrees)
{
    Tracer *tracer = new_tracer(&OPENGL);
    add_box(tracer, at(0, -9, 0), at(0, 9, 9), &WALL);
    Occlusion half = tracer_occlusion_now(tracer, at(-3, 0, 0), at(3, 0, 0), 0);
    assert_near(half.gain, (1 + 0.1) / 2, 1e-6);
    assert_near(half.lowpass, sqrt(20000.0 * 500), 0.01);

    float gain = 1;
    for (int cm = -50; cm <= 50; cm++) {
        float next =
            tracer_occlusion_now(tracer, at(-3, 0, cm / 100.0), at(3, 0, cm / 100.0), 0).gain;
        assert_near(gain - next, 0.06, 0.06);
        gain = next;
    }
    assert_near(gain, 0.1f, 0);
    // A large source shows round an edge that hides a small one.
    assert_true(tracer_occlusion_now(tracer, at(-3, 0, 0.5), at(3, 0, 0.5), 3).gain > 0.2);
    tracer_free(tracer);
}

// Two storeys of two rooms. The upper floor's top is at y = 0, and the wall's face at x = 0.
static Tracer *house(double thickness, const GeometrySettings *settings)
{
    Tracer *tracer = new_tracer(&OPENGL);
    GString *obj = obj_box(obj_new(), "floor", at(-9, -thickness, -9), at(9, 0, 9));
    add_obj(tracer, obj_box(obj, "wall", at(-thickness, -3, -9), at(0, 3, 9)), settings);
    return tracer;
}

TEST(touching_a_surface_neither_blocks_nor_leaks)
{
    const double thicknesses[] = {0, 0.2, 1}, gaps[] = {0, 0.0005, 0.01, 0.1};
    for (size_t t = 0; t < G_N_ELEMENTS(thicknesses); t++) {
        Tracer *tracer = house(thicknesses[t], &WALL);
        for (size_t g = 0; g < G_N_ELEMENTS(gaps); g++) {
            double gap = gaps[g];
            const Vec3 places[] = {
                {3, gap, 1}, {6, gap, -4}, {gap, 1, 2}, {gap, gap, 5}, {4, 1.7, 0}};
            for (size_t a = 0; a < G_N_ELEMENTS(places); a++) {
                assert_hears(tracer, at(4, 1.7, 3), places[a], 5, 1, 20000);
                assert_clear(tracer, places[a], at(4, 1.7, 3));
                assert_clear(tracer, places[a], at(2, gap, -1));
                assert_walled(tracer, at(4, -2, 3), places[a]);
                // A point exactly on a wall of no thickness is as much in one room as the other.
                if (thicknesses[t] > 0 || places[a].x > 0.002) {
                    assert_hears(tracer, at(-4, gap, 3), places[a], 2, 0.1f, 500);
                    assert_walled(tracer, places[a], at(-4, 1, 3));
                }
            }
        }
        tracer_free(tracer);
    }
}

TEST(a_loudspeaker_on_the_ceiling_is_in_the_room_below)
{
    Tracer *tracer = house(0.2, &WALL);
    assert_clear(tracer, at(4, -2, 3), at(3, -0.2, 0));
    assert_walled(tracer, at(4, 2, 3), at(3, -0.2, 0));
    tracer_free(tracer);
}

TEST(ten_million_units_away_is_as_at_the_origin)
{
    GeometrySettings far = WALL;
    far.position = at(1e7, -1e7, 1e7);
    Tracer *here = house(0.2, &WALL), *there = house(0.2, &far);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int partial = 0;
    for (int i = 0; i < 500; i++) {
        double xyz[6];
        for (int k = 0; k < 6; k++)
            xyz[k] = g_rand_double_range(random, -6, 6);
        Vec3 listener = vec3_from(xyz), source = at(xyz[3], i % 2 ? xyz[4] : 0, xyz[5]);
        Occlusion expected = tracer_occlusion_now(here, listener, source, 1);
        assert_hears(there, vec3_add(listener, far.position), vec3_add(source, far.position), 1,
                     expected.gain, expected.lowpass);
        partial += expected.gain > 0.1f && expected.gain < 1;
    }
    assert_true(partial >= 10);
    // A distant source, and an absurd one.
    assert_walled(here, at(4, 1, 0), at(-1e7, 1, 0));
    assert_true(tracer_occlusion_now(here, at(1e300, 1, 0), at(-1e300, 1, 7), 1e30f).gain <= 1);
    tracer_free(here);
    tracer_free(there);
}

// Whether a small block 3 m along `from` is carried to 3 m along `to`: right, up and forward.
static bool turns(const Space *space, Vec3 from, double yaw, double pitch, double roll, Vec3 to)
{
    double metre = space->units_per_metre;
    Vec3 centre = basis_to_world(&space->axes, vec3_scale(from, 3 * metre));
    Vec3 half = {metre, metre, metre};
    Tracer *tracer = new_tracer(space);
    int block = add_box(tracer, vec3_sub(centre, half), vec3_add(centre, half), &WALL);
    GeometrySettings moved = {NULL, true, -20, 500, {7, 8, 9}, yaw, pitch, roll};
    scenery_set(tracer_scenery(tracer), block, &moved);
    Vec3 beyond = vec3_add(moved.position, basis_to_world(&space->axes, vec3_scale(to, 6 * metre)));
    bool blocked = tracer_occlusion_now(tracer, moved.position, beyond, 0).gain == 0.1f;
    tracer_free(tracer);
    return blocked;
}

TEST(rotations_mean_the_same_in_every_world)
{
    const Space spaces[] = {OPENGL, UNITY, UNREAL, BLENDER};
    const Vec3 right = {1, 0, 0}, up = {0, 1, 0}, forward = {0, 0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        assert_true(turns(&spaces[i], forward, 90, 0, 0, right));
        assert_false(turns(&spaces[i], forward, 90, 0, 0, forward));
        assert_true(turns(&spaces[i], forward, 0, 90, 0, up));
        assert_true(turns(&spaces[i], up, 0, 0, 90, right));
        assert_true(turns(&spaces[i], forward, 90, 45, 70, at(M_SQRT1_2, M_SQRT1_2, 0)));
    }
}

TEST(a_door_lets_the_sound_in_as_it_swings)
{
    Tracer *tracer = new_tracer(&OPENGL);
    GString *wall = obj_box(obj_new(), "left", at(-9, -9, 0), at(0, 9, 0.1));
    add_obj(tracer, obj_box(wall, "right", at(1, -9, 0), at(9, 9, 0.1)), &WALL);
    GeometrySettings door = WALL;
    int leaf = add_box(tracer, at(0, -1, 0), at(1, 1, 0.04), &door);
    const Vec3 listener = {0.5, 0, 4}, radio = {0.5, 0, -4};
    assert_walled(tracer, listener, radio);

    float gain = 0.1f;
    for (int degrees = 0; degrees <= 90; degrees++) {
        door.yaw = degrees;
        scenery_set(tracer_scenery(tracer), leaf, &door);
        float next = tracer_occlusion_now(tracer, listener, radio, 0).gain;
        assert_near(next - gain, 0.06, 0.06);
        gain = next;
    }
    assert_clear(tracer, listener, radio);
    door.yaw = 0;
    door.enabled = false;
    scenery_set(tracer_scenery(tracer), leaf, &door);
    assert_clear(tracer, listener, radio);
    tracer_free(tracer);
}

enum { CROWD = 300 };

// Louder with each slot. The odd ones are behind the wall of house().
static TraceJob crowd(TraceSource sources[CROWD])
{
    for (uint32_t i = 0; i < CROWD; i++)
        sources[i] = (TraceSource){i, i + 7, {i % 2 ? -3 : 3, 1, 0}, .level = i};
    return (TraceJob){{5, 1, 1}, OPENGL.axes, sources, CROWD};
}

static void count_turns(const TraceReport *report, int turns_taken[CROWD])
{
    for (size_t i = 0; i < report->occlusion_count; i++) {
        SourceOcclusion found = report->occlusions[i];
        assert_int_equal(found.generation, found.slot + 7);
        assert_near(found.gain, found.slot % 2 ? 0.1f : 1, 0);
        turns_taken[found.slot]++;
    }
}

TEST(the_budget_favours_the_loudest_and_starves_none)
{
    enum { HALF = OCCLUSIONS_PER_FRAME / 2, FRAMES = CROWD / HALF };
    Tracer *tracer = house(0.2, &WALL);
    TraceSource sources[CROWD];
    TraceJob job = crowd(sources);
    int taken[CROWD] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        tracer_submit(tracer, &job);
        const TraceReport *report = tracer_collect(tracer);
        assert_int_equal(report->occlusion_count, OCCLUSIONS_PER_FRAME);
        count_turns(report, taken);
    }
    for (int i = 0; i < CROWD; i++)
        assert_in_range(taken[i], i < CROWD - HALF ? 1 : FRAMES, i < CROWD - HALF ? 2 : FRAMES);
    tracer_free(tracer);
}

TEST(an_uncollected_report_loses_no_measurement)
{
    Tracer *tracer = house(0.2, &WALL);
    TraceSource sources[CROWD];
    TraceJob job = crowd(sources);
    for (int frame = 0; frame < 30; frame++)
        tracer_submit(tracer, &job);
    int taken[CROWD] = {0};
    count_turns(tracer_collect(tracer), taken);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(taken[i], 1);
    tracer_free(tracer);
}

// For ThreadSanitizer, too: everything is changed while rays are in flight.
TEST(its_own_thread_gives_the_same_answers)
{
    Tracer *tracer = house(0.2, &WALL);
    assert_true(tracer_start(tracer));
    TraceSource sources[CROWD];
    TraceJob job = crowd(sources);
    GeometrySettings door = {.enabled = true, .lowpass = 20000};
    int leaf = add_box(tracer, at(0, 0, 0), at(1, 2, 0.1), &door);
    int taken[CROWD] = {0};
    for (int reports = 0; reports < 40; g_thread_yield()) {
        door.yaw++;
        scenery_set(tracer_scenery(tracer), leaf, &door);
        tracer_submit(tracer, &job);
        assert_walled(tracer, job.listener, sources[1].position);
        const TraceReport *report = tracer_collect(tracer);
        if (!report)
            continue;
        count_turns(report, taken);
        if (++reports % 15 == 0) {
            tracer_set_detectors(tracer, &(Detector){(const char *[]){"wall", NULL}, 0, 1}, 1);
            tracer_submit(tracer, &job);
            scenery_remove(tracer_scenery(tracer), leaf);
            while (!(report = tracer_collect(tracer)))
                g_thread_yield();
            assert_near(report->detectors[0], 1, 0);
            leaf = add_box(tracer, at(0, 0, 0), at(1, 2, 0.1), &door);
        }
    }
    for (int i = 0; i < CROWD; i++)
        assert_true(taken[i] > 0);
    tracer_submit(tracer, &job);
    tracer_free(tracer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_geometry_counts_once_and_the_lowest_cutoff_wins),
        cmocka_unit_test(an_edge_covers_a_sound_by_degrees),
        cmocka_unit_test(touching_a_surface_neither_blocks_nor_leaks),
        cmocka_unit_test(a_loudspeaker_on_the_ceiling_is_in_the_room_below),
        cmocka_unit_test(ten_million_units_away_is_as_at_the_origin),
        cmocka_unit_test(rotations_mean_the_same_in_every_world),
        cmocka_unit_test(a_door_lets_the_sound_in_as_it_swings),
        cmocka_unit_test(the_budget_favours_the_loudest_and_starves_none),
        cmocka_unit_test(an_uncollected_report_loses_no_measurement),
        cmocka_unit_test(its_own_thread_gives_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
