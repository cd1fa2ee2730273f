#include "daemon/acoustics/outline.h"
#include "tests/acoustics/fixtures.h"

static double length_of(OutlineSegment segment)
{
    return vec3_length(vec3_sub(segment.to, segment.from));
}

static size_t outline_of(const Tracer *tracer, double height, OutlineSegment *lines, size_t room)
{
    Level *level = level_ref(scenery_level(tracer_scenery(tracer)));
    size_t count = outline_cut(level, height, lines, room);
    level_free(level);
    return count;
}

TEST(a_room_is_four_walls_longest_first)
{
    Tracer *tracer = new_tracer(&BLENDER);
    GeometrySettings placed = {.enabled = true, .position = {100, 0, 10}, .yaw = 90};
    add_box(tracer, (Vec3){-9, -9, 0}, (Vec3){9, 9, 99}, &(GeometrySettings){.enabled = false});
    int room = add_box(tracer, (Vec3){-4, -1, 0}, (Vec3){4, 1, 3}, &placed);

    OutlineSegment segments[16];
    assert_int_equal(outline_of(tracer, 1, segments, 16), 0);
    assert_int_equal(outline_of(tracer, 11, segments, 16), 4);
    for (int i = 0; i < 4; i++) {
        assert_near(length_of(segments[i]), i < 2 ? 8 : 2, 1e-9);
        assert_near(fabs(segments[i].from.x - 100), 1, 1e-9);
        assert_near(fabs(segments[i].to.y), 4, 1e-9);
        assert_near(segments[i].to.z, 11, 1e-9);
        assert_int_equal(segments[i].geometry, room);
    }
    OutlineSegment longest;
    assert_int_equal(outline_of(tracer, 11, &longest, 1), 1);
    assert_near(length_of(longest), 8, 1e-9);
    tracer_free(tracer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_is_four_walls_longest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
