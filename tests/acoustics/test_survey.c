#include "tests/acoustics/fixtures.h"

#include "daemon/acoustics/triangles.h"

static const Vec3 INSIDE = {0, 1, 0}, OUTSIDE = {100, 1, 0};

// A room 10 m square and 3 m high.
static Tracer *in_a_room(void)
{
    Tracer *tracer = new_tracer(&OPENGL);
    add_box(tracer, (Vec3){-5, 0, -5}, (Vec3){5, 3, 5}, &WALL);
    return tracer;
}

static const TraceReport *settle_with(Tracer *tracer, const TracerSettings *settings, Vec3 listener)
{
    tracer_configure(tracer, settings);
    return settle(tracer, listener);
}

TEST(the_first_report_is_settled_and_gives_each_trace)
{
    Tracer *tracer = in_a_room();
    assert_null(tracer_collect(tracer, 0));
    const TraceReport *report = step(tracer, INSIDE);
    assert_null(tracer_collect(tracer, 0));
    assert_near(report->indooriness, 1, 0);
    assert_int_equal(report->trace_count, 16);

    const Trace *right = &report->traces[4];
    assert_true(right->horizontal.hit && right->went_up && right->upward.hit);
    assert_at(right->horizontal.start, 0, 1, 0);
    assert_at(right->horizontal.end, 5, 1, 0);
    assert_at(right->upward.start, 4.75, 1, 0);
    assert_at(right->upward.end, 4.75, 3, 0);
    assert_string_equal(right->upward.object, "box");

    const Trace *ahead = &settle(tracer, OUTSIDE)->traces[0];
    assert_false(ahead->horizontal.hit || ahead->went_up || ahead->upward.hit);
    assert_at(ahead->horizontal.end, 100, 1, -20);
    assert_string_equal(ahead->horizontal.object, "");
    tracer_free(tracer);
}

TEST(indooriness_glides_and_arrives_within_half_a_second)
{
    Tracer *tracer = in_a_room();
    float value = step(tracer, OUTSIDE)->indooriness;
    assert_near(value, 0, 0);
    for (int frame = 0; frame < 30; frame++) {
        float next = step(tracer, INSIDE)->indooriness;
        assert_near(next - value, 0.03, 0.03);
        value = next;
    }
    assert_near(value, 1, 0);
    assert_near(settle(tracer, OUTSIDE)->indooriness, 0, 0);
    tracer_free(tracer);
}

TEST(dithering_in_a_doorway_does_not_flutter)
{
    Tracer *tracer = in_a_room();
    for (int frame = 0; frame < 120; frame++) {
        float value = step(tracer, frame / 3 % 2 ? INSIDE : OUTSIDE)->indooriness;
        if (frame >= 30)
            assert_near(value, 0.5, 0.05);
    }
    tracer_free(tracer);
}

TEST(the_ring_is_refreshed_a_few_at_a_time)
{
    Tracer *tracer = in_a_room();
    TracerSettings settings = usual_settings(&OPENGL);
    settings.total_trace_results = 10;
    settings.traces_per_frame = 3;
    step(tracer, INSIDE);
    assert_int_equal(settle_with(tracer, &settings, INSIDE)->trace_count, 10);
    for (int frame = 1; frame <= 4; frame++) {
        const TraceReport *report = step(tracer, OUTSIDE);
        int moved = 0;
        for (int i = 0; i < report->trace_count; i++)
            moved += !report->traces[i].horizontal.hit;
        assert_int_equal(moved, MIN(3 * frame, 10));
    }
    tracer_free(tracer);
}

TEST(lengths_limit_the_rays)
{
    Tracer *tracer = in_a_room();
    TracerSettings settings = usual_settings(&OPENGL);
    settings.horizontal_trace_length = 5.1; // only the four square-on traces reach
    const TraceReport *report = settle_with(tracer, &settings, INSIDE);
    for (int i = 0; i < 16; i++)
        assert_int_equal(report->traces[i].horizontal.hit, i % 4 == 0);
    settings.vertical_trace_length = 1.9;
    assert_near(settle_with(tracer, &settings, INSIDE)->indooriness, 0, 0);
    tracer_free(tracer);
}

TEST(a_hall_wider_than_the_rays_is_indoors_and_a_canopy_is_not)
{
    Tracer *tracer = new_tracer(&OPENGL);
    add_box(tracer, (Vec3){-40, 0, -40}, (Vec3){40, 12, 40}, &WALL);
    add_box(tracer, (Vec3){98, 3, -2}, (Vec3){102, 3.1, 2}, &WALL);
    assert_near(settle(tracer, INSIDE)->indooriness, 1, 0);
    assert_near(settle(tracer, OUTSIDE)->indooriness, 0, 0);
    // From here a trace ends under the canopy.
    assert_near(settle(tracer, (Vec3){120, 1, 0})->indooriness, 0, 0);
    tracer_free(tracer);
}

TEST(hits_that_are_too_close_do_not_count)
{
    Tracer *tracer = in_a_room();
    // 0.4 / cos(22.5) is under half a metre, and 0.4 / cos(45) is over.
    const TraceReport *report = step(tracer, (Vec3){4.6, 1, 0});
    assert_near(report->indooriness, 13.0 / 16, 0);
    assert_true(report->traces[4].horizontal.hit && !report->traces[4].went_up);

    TracerSettings settings = usual_settings(&OPENGL);
    settings.min_hit_distance = 0;
    settings.backtrack_offset = 1;
    report = settle_with(tracer, &settings, (Vec3){4.6, 1, 0});
    assert_near(report->indooriness, 1, 0);
    assert_at(report->traces[12].upward.start, -4, 1, 0);
    assert_at(report->traces[4].upward.start, 4.6, 1, 0); // never from behind the listener
    tracer_free(tracer);
}

TEST(the_ground_underfoot_is_not_a_roof)
{
    Tracer *tracer = new_tracer(&OPENGL);
    GString *yard = obj_box(obj_new(), "ground", (Vec3){-9, 0, -9}, (Vec3){9, 0, 9});
    add_obj(tracer, obj_box(yard, "fence", (Vec3){3, -1, -9}, (Vec3){4, 2, 9}), &WALL);
    const TraceReport *report = step(tracer, (Vec3){0, -0.0001, 0});
    assert_true(report->traces[4].went_up);
    assert_near(report->indooriness, 0, 0);
    tracer_free(tracer);
}

TEST(only_the_tracers_channel_is_traced)
{
    Tracer *tracer = in_a_room();
    TracerSettings settings = usual_settings(&OPENGL);
    settings.channel = "Visibility";
    assert_near(settle_with(tracer, &settings, INSIDE)->indooriness, 1, 0);
    settings.channel = "audio";
    assert_near(settle_with(tracer, &settings, INSIDE)->indooriness, 0, 0);
    GeometrySettings room = {.channel = "AUDIO", .enabled = true};
    scenery_set(tracer_scenery(tracer), 0, &room);
    assert_near(settle(tracer, INSIDE)->indooriness, 1, 0);
    room.enabled = false;
    scenery_set(tracer_scenery(tracer), 0, &room);
    assert_near(settle(tracer, INSIDE)->indooriness, 0, 0);
    tracer_free(tracer);
}

// Where the only trace ends, in right, up and forward metres, when it hits nothing.
static Vec3 lone_trace(const Space *space, bool follow, Vec3 forward, Vec3 up)
{
    Tracer *tracer = usual_tracer(space);
    TracerSettings settings = usual_settings(space);
    settings.total_trace_results = 1;
    settings.angle_offset = 30;
    settings.follow_rotation = follow;
    settings.start_offset = vec3_scale(space->axes.up, 2 * space->units_per_metre);
    tracer_configure(tracer, &settings);
    Basis facing = {.up = basis_to_world(&space->axes, up),
                    .forward = basis_to_world(&space->axes, forward)};
    tracer_submit(tracer, &(TraceJob){.facing = facing});
    Vec3 end = basis_to_local(&space->axes, tracer_collect(tracer, 0)->traces[0].horizontal.end);
    tracer_free(tracer);
    return vec3_scale(end, 1 / space->units_per_metre);
}

TEST(offsets_and_rotation_aim_the_traces_in_every_world)
{
    const Space spaces[] = {OPENGL, UNITY, UNREAL, BLENDER};
    const Vec3 right = {1, 0, 0}, up = {0, 1, 0}, down = {0, -1, 0};
    double far = 10 * sqrt(3);
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        assert_at(lone_trace(&spaces[i], false, right, up), 10, 2, far);
        assert_at(lone_trace(&spaces[i], true, right, up), far, 2, -10);
        assert_at(lone_trace(&spaces[i], true, down, right), far, 2, -10);
    }
}

TEST(detectors_count_traces_that_hit_named_things)
{
    Tracer *tracer = new_tracer(&OPENGL);
    const Detector detectors[] = {
        {(const char *[]){"bush", "TREE", NULL}, 0, 4},
        {(const char *[]){"water", NULL}, 0, 1},
        {(const char *[]){"tree", NULL}, 3, 3},
        {(const char *[]){"tree", NULL}, 8, 0},
    };
    tracer_set_detectors(tracer, detectors, 1);
    GString *obj = obj_box(obj_new(), "Oak_Tree.001", (Vec3){4, 0, -0.5}, (Vec3){5, 9, 0.5});
    obj_box(obj, "post", (Vec3){-5, 0, -0.5}, (Vec3){-4, 9, 0.5});
    obj_box(obj, "treetop", (Vec3){-5, 4, -0.5}, (Vec3){-3, 5, 0.5});
    g_string_append(obj, "o fall\nusemtl WhiteWater\nv -1 0 6\nv 1 0 6\nv 0 9 6\nf -3 -2 -1\n");
    add_obj(tracer, obj, &WALL);
    assert_near(step(tracer, INSIDE)->detectors[0], 0.5, 0);

    tracer_set_detectors(tracer, detectors, 4);
    const TraceReport *report = step(tracer, INSIDE);
    assert_int_equal(report->detector_count, 4);
    assert_memory_equal(report->detectors, ((float[]){0.5f, 1, 0, 0.75f}), 4 * sizeof(float));
    assert_string_equal(report->traces[4].horizontal.object, "Oak_Tree.001");
    assert_near(step(tracer, OUTSIDE)->detectors[1], 1, 0.06);
    assert_near(settle(tracer, OUTSIDE)->detectors[1], 0, 0);
    tracer_free(tracer);
}

// The distance along a ray to the nearest of all the triangles, or infinity.
static double brute_force(const Mesh *mesh, Vec3 start, Vec3 direction)
{
    double nearest = INFINITY;
    for (uint32_t i = 0; i < mesh->triangles->len; i++) {
        Vec3 a = vec3_sub(mesh_corner(mesh, i, 0), start);
        Vec3 b = vec3_sub(mesh_corner(mesh, i, 1), start);
        Vec3 c = vec3_sub(mesh_corner(mesh, i, 2), start);
        // The line is inside if it passes all three edges on the same side.
        double u = vec3_dot(direction, vec3_cross(b, c)), v = vec3_dot(direction, vec3_cross(c, a));
        if (u * v < 0)
            continue;
        double w = vec3_dot(direction, vec3_cross(a, b));
        double distance = vec3_dot(a, vec3_cross(b, c)) / (u + v + w);
        if (u * w >= 0 && v * w >= 0 && distance >= 0 && distance < nearest)
            nearest = distance;
    }
    return nearest;
}

static double reference_indooriness(const Mesh *mesh, Vec3 listener)
{
    int roofed = 0;
    for (int i = 0; i < 16; i++) {
        Vec3 out = {sin(i * G_PI / 8), 0, -cos(i * G_PI / 8)};
        double wall = brute_force(mesh, listener, out);
        Vec3 foot = vec3_add(listener, vec3_scale(out, wall - 0.25));
        roofed += wall >= 0.5 && wall <= 20 && brute_force(mesh, foot, (Vec3){0, 1, 0}) <= 20;
    }
    return roofed / 16.0;
}

TEST(a_real_house_agrees_with_brute_force)
{
    const char *path = need_model(MODELS "IFC/AC14-FZK-Haus.ifc");
    Tracer *tracer = new_tracer(&OPENGL);
    Mesh *house = mesh_load(path, &OPENGL, NULL);
    scenery_add(tracer_scenery(tracer), house, &WALL);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int indoors = 0, outdoors = 0;
    for (int place = 0; place < 100; place++) {
        // Its walls enclose 12 by 10 metres.
        Vec3 listener = {.x = g_rand_double_range(random, -3, 15)};
        listener.y = g_rand_double_range(random, 0.2, 5);
        listener.z = g_rand_double_range(random, -13, 3);
        double expected = reference_indooriness(house, listener);
        assert_near(settle(tracer, listener)->indooriness, expected, 0);
        indoors += expected > 0.8;
        outdoors += expected < 0.5;
    }
    assert_true(indoors >= 15 && outdoors >= 15);
    tracer_free(tracer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_report_is_settled_and_gives_each_trace),
        cmocka_unit_test(indooriness_glides_and_arrives_within_half_a_second),
        cmocka_unit_test(dithering_in_a_doorway_does_not_flutter),
        cmocka_unit_test(the_ring_is_refreshed_a_few_at_a_time),
        cmocka_unit_test(lengths_limit_the_rays),
        cmocka_unit_test(a_hall_wider_than_the_rays_is_indoors_and_a_canopy_is_not),
        cmocka_unit_test(hits_that_are_too_close_do_not_count),
        cmocka_unit_test(the_ground_underfoot_is_not_a_roof),
        cmocka_unit_test(only_the_tracers_channel_is_traced),
        cmocka_unit_test(offsets_and_rotation_aim_the_traces_in_every_world),
        cmocka_unit_test(detectors_count_traces_that_hit_named_things),
        cmocka_unit_test(a_real_house_agrees_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
