#include "tests/support/building.h"

#include "tests/support/soundfile.h"

void building_begin(GString *scene, const char *name, double low, double middle, double high)
{
    g_string_append_printf(scene,
                           "[material %s]\nabsorption = %g %g %g\ntransmission = -96 -96 -96\n",
                           name, low, middle, high);
    g_string_append_printf(scene, "[geometry %s]\nmaterial = %s\n", name, name);
}

void building_add_panel(GString *scene, Vec3 corner, Vec3 along, Vec3 across)
{
    Vec3 near = vec3_add(corner, along), far = vec3_add(near, across);
    const Vec3 corners[] = {corner, near, far, corner, far, vec3_add(corner, across)};
    g_string_append(scene, "triangles =");
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        g_string_append_printf(scene, " %.9g %.9g %.9g", corners[i].x, corners[i].y, corners[i].z);
    g_string_append_c(scene, '\n');
}

void building_add_wall(GString *scene, Vec3 foot, Vec3 along, double height, double door)
{
    Vec3 up = {0, height, 0}, way = vec3_unit(along);
    if (door < 0)
        return building_add_panel(scene, foot, along, up);
    Vec3 before = vec3_scale(way, door), through = vec3_scale(way, door + DOOR_WIDTH);
    building_add_panel(scene, foot, before, up);
    building_add_panel(scene, vec3_add(foot, through), vec3_sub(along, through), up);
    building_add_panel(scene, vec3_add(vec3_add(foot, before), (Vec3){0, DOOR_HEIGHT, 0}),
                       vec3_scale(way, DOOR_WIDTH), (Vec3){0, height - DOOR_HEIGHT, 0});
}

static void add_floor_and_ceiling(GString *scene, Vec3 corner, Vec3 size)
{
    Vec3 width = {size.x, 0, 0}, depth = {0, 0, size.z};
    building_add_panel(scene, corner, width, depth);
    building_add_panel(scene, vec3_add(corner, (Vec3){0, size.y, 0}), width, depth);
}

void building_add_room(GString *scene, Vec3 corner, Vec3 size, double low_door, double high_door)
{
    Vec3 width = {size.x, 0, 0}, depth = {0, 0, size.z};
    add_floor_and_ceiling(scene, corner, size);
    building_add_wall(scene, corner, width, size.y, -1);
    building_add_wall(scene, vec3_add(corner, depth), width, size.y, -1);
    building_add_wall(scene, corner, depth, size.y, low_door);
    building_add_wall(scene, vec3_add(corner, width), depth, size.y, high_door);
}

double building_storey_door(int count, int line, int room, gboolean is_along_x)
{
    bool is_shut = is_along_x ? (2 * line + room) % 5 == 0 : (line + 3 * room) % 4 == 0;
    return line == 0 || line == count || is_shut ? -1 : 1 + (line + 2 * room + is_along_x) % 5;
}

void building_add_storey(GString *scene, int count)
{
    add_floor_and_ceiling(scene, (Vec3){0}, (Vec3){7.0 * count, 3, 7.0 * count});
    for (int line = 0; line <= count; line++) {
        for (int room = 0; room < count; room++) {
            building_add_wall(scene, (Vec3){7.0 * line, 0, 7.0 * room}, (Vec3){0, 0, 7}, 3,
                              building_storey_door(count, line, room, false));
            building_add_wall(scene, (Vec3){7.0 * room, 0, 7.0 * line}, (Vec3){7, 0, 0}, 3,
                              building_storey_door(count, line, room, true));
        }
    }
}

void building_write_impulse(void)
{
    const float samples[64] = {IMPULSE};
    soundfile_write_samples("impulse.wav", (ToneFile){.frames = G_N_ELEMENTS(samples)}, samples);
}
