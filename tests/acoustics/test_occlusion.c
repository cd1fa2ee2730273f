#include "tests/acoustics/fixtures.h"

#define assert_hears(tracer, listener, source, size, expected_gain, expected_lowpass) \
    do {                                                                              \
        Occlusion heard = measure(tracer, listener, source, size).through;            \
        assert_near(sqrtf(heard.power[BAND_MID]), expected_gain, 1e-6);               \
        assert_near(heard.lowpass, expected_lowpass, 0);                              \
    } while (0)

#define assert_clear(tracer, listener, source) assert_hears(tracer, listener, source, 0, 1, 20000)
#define assert_walled(tracer, listener, source) assert_hears(tracer, listener, source, 0, 0.1f, 500)

static Vec3 at(double x, double y, double z)
{
    return (Vec3){x, y, z};
}

TEST(every_wall_counts_and_the_lowest_cutoff_wins)
{
    Tracer *tracer = new_tracer(&OPENGL);
    GString *two_walls = obj_box(obj_new(), "a", at(1, -9, -9), at(1.45, 9, 9));
    add_obj(tracer, obj_box(two_walls, "b", at(3, -9, -9), at(3, 9, 9)), &WALL);
    GeometrySettings other = {.channel = "other", .enabled = true, .db = -40, .lowpass = 900};
    int third = add_box(tracer, at(6, -9, -9), at(6.1, 9, 9), &other);

    assert_clear(tracer, at(0, 0, 0), at(0.9, 0, 3));
    assert_clear(tracer, at(0, 0, 0), at(0, 0, 0));
    assert_clear(tracer, at(0, 0, 0), at(0, 4, 0));
    assert_walled(tracer, at(0, 0, 0), at(2, 0, 0));
    assert_walled(tracer, at(0.9, 0, -8), at(1.6, 0, 8));
    assert_hears(tracer, at(0, 0, 0), at(5, 0, 0), 0, 0.01, 500);
    assert_hears(tracer, at(5, 0, 0), at(8, 0, 0), 2, 0.01f, 900);
    assert_hears(tracer, at(0, 0, 0), at(8, 0, 0), 0, 0.01 * 0.01, 500);

    other.db = -96;
    scenery_set(tracer_scenery(tracer), third, &other);
    assert_hears(tracer, at(5, 0, 0), at(8, 0, 0), 0, 0, 900);
    scenery_remove(tracer_scenery(tracer), third);
    assert_clear(tracer, at(5, 0, 0), at(8, 0, 0));
    assert_int_equal(add_box(tracer, at(6, -9, -9), at(7, 9, 9), &WALL), third);
    tracer_free(tracer);
}

TEST(faces_within_half_a_metre_are_one_wall_as_solid_as_the_most_solid)
{
    Tracer *tracer = new_tracer(&OPENGL);
    const Material materials[] = {{"a", (const char *[]){"a", NULL},
                                   .transmission = {-10, -30, -20}, .has_transmission = true},
                                  {"b", (const char *[]){"b", NULL},
                                   .transmission = {-20, -10, -40}, .has_transmission = true}};
    scenery_set_materials(tracer_scenery(tracer), materials, 2);
    GString *obj = obj_box(obj_new(), "a1", at(1, -9, -9), at(1.2, 9, 9));
    obj_box(obj, "b1", at(1.3, -9, -9), at(1.49, 9, 9));
    add_obj(tracer, obj_box(obj, "b2", at(1.51, -9, -9), at(1.6, 9, 9)), &WALL);
    const double one[] = {-20, -30, -40}, two[] = {-40, -40, -80};
    for (int band = 0; band < BANDS; band++) {
        assert_near(10 * log10f(measure(tracer, at(0, 0, 0), at(1.5, 1, 2), 0).through.power[band]),
                    one[band], 1e-3);
        assert_near(10 * log10f(measure(tracer, at(0, 0, 0), at(3, 0, 0), 0).through.power[band]),
                    two[band], 1e-3);
    }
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
    const double thicknesses[] = {0, 0.2, 0.4}, gaps[] = {0, 0.0005, 0.01, 0.1};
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
    int bent = 0, differing = 0;
    for (int i = 0; i < 200; i++) {
        double xyz[6];
        for (int k = 0; k < 6; k++)
            xyz[k] = g_rand_double_range(random, -6, 6);
        Vec3 listener = vec3_from(xyz), source = at(xyz[3], i % 2 ? xyz[4] : 0, xyz[5]);
        Passage expected = measure(here, listener, source, 1);
        Passage found =
            measure(there, vec3_add(listener, far.position), vec3_add(source, far.position), 1);
        assert_int_equal(found.through.walls, expected.through.walls);
        differing += fabsf(found.extra - expected.extra) > 0.05;
        bent += expected.extra > 0;
    }
    assert_in_range(bent, 100, 200);
    assert_in_range(differing, 0, bent / 20);
    // A distant source, and an absurd one.
    assert_walled(here, at(4, 1, 0), at(-1e7, 1, 0));
    assert_true(measure(here, at(1e12, 1, 0), at(-1e12, 1, 7), 1e12f).through.power[0] <= 1);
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
    bool blocked = measure(tracer, moved.position, beyond, 0).through.walls > 0;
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
    for (size_t i = 0; i < report->passage_count; i++) {
        SourcePassage found = report->passages[i];
        assert_int_equal(found.generation, found.slot + 7);
        assert_int_equal(found.passage.through.walls, found.slot % 2);
        turns_taken[found.slot]++;
    }
}

TEST(the_budget_favours_the_loudest_and_starves_none)
{
    enum { FRAMES = TRACER_FRAME_RATE };
    Tracer *tracer = house(0.2, &WALL);
    TraceSource sources[CROWD];
    TraceJob job = crowd(sources);
    int taken[CROWD] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        job.listener.z += 0.01;
        tracer_submit(tracer, &job);
        const TraceReport *report = tracer_collect(tracer, 0);
        assert_in_range(report->passage_count, 1, PASSAGES_PER_FRAME);
        count_turns(report, taken);
    }
    for (int i = 0; i < CROWD; i++)
        assert_in_range(taken[i], i < CROWD - LOUD_PASSAGES ? 3 : 20,
                        i < CROWD - LOUD_PASSAGES ? 4 : 20);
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
    count_turns(tracer_collect(tracer, 0), taken);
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
    int leaf = add_box(tracer, at(0, 4, 0), at(1, 6, 0.1), &door);
    int taken[CROWD] = {0};
    for (int reports = 0; reports < 40; g_thread_yield()) {
        door.yaw++;
        scenery_set(tracer_scenery(tracer), leaf, &door);
        tracer_submit(tracer, &job);
        assert_int_equal(tracer_measure(tracer, 0, job.listener, &sources[1], false).through.walls,
                         1);
        const TraceReport *report = tracer_collect(tracer, 0);
        if (!report)
            continue;
        count_turns(report, taken);
        if (++reports % 15 == 0) {
            tracer_set_detectors(tracer, &(Detector){(const char *[]){"wall", NULL}, 0, 1}, 1);
            tracer_submit(tracer, &job);
            scenery_remove(tracer_scenery(tracer), leaf);
            do {
                while (!(report = tracer_collect(tracer, 0)))
                    g_thread_yield();
                count_turns(report, taken);
            } while (!report->detector_count);
            assert_near(report->detectors[0], 1, 0);
            leaf = add_box(tracer, at(0, 4, 0), at(1, 6, 0.1), &door);
        }
    }
    for (int i = 2; i < CROWD; i++)
        assert_true(taken[i] > 0);
    tracer_submit(tracer, &job);
    tracer_free(tracer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_wall_counts_and_the_lowest_cutoff_wins),
        cmocka_unit_test(faces_within_half_a_metre_are_one_wall_as_solid_as_the_most_solid),
        cmocka_unit_test(touching_a_surface_neither_blocks_nor_leaks),
        cmocka_unit_test(a_loudspeaker_on_the_ceiling_is_in_the_room_below),
        cmocka_unit_test(ten_million_units_away_is_as_at_the_origin),
        cmocka_unit_test(rotations_mean_the_same_in_every_world),
        cmocka_unit_test(the_budget_favours_the_loudest_and_starves_none),
        cmocka_unit_test(an_uncollected_report_loses_no_measurement),
        cmocka_unit_test(its_own_thread_gives_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
