// Rooms for tests, as the text of a scene. Y is up, and lengths are metres.
#pragma once

#include <glib.h>

#include "daemon/base/vec3.h"

#define DOOR_WIDTH 0.8
#define DOOR_HEIGHT 2.1

// Begins a geometry, with a material of its own. The rest add to the latest one.
void building_begin(GString *scene, const char *name, double low, double middle, double high);
void building_add_panel(GString *scene, Vec3 corner, Vec3 along, Vec3 across);
// `along` is level. The doorway begins `door` along it; with a negative one there is none.
void building_add_wall(GString *scene, Vec3 foot, Vec3 along, double height, double door);
// Its walls at the lowest and the highest X have doorways, as above.
void building_add_room(GString *scene, Vec3 corner, Vec3 size, double low_door, double high_door);

// A storey of `count` by `count` rooms, each 7 by 3 by 7, with a doorway in most inner walls.
void building_add_storey(GString *scene, int count);
// How far along its wall a doorway of that storey begins: the wall at X = 7 `line`, or with
// `is_along_x` at Z = 7 `line`, of the room that is `room` along it. Negative if there is none.
double building_storey_door(int count, int line, int room, gboolean is_along_x);

// Writes impulse.wav for the stage: one frame of IMPULSE, and then silence.
#define IMPULSE 0.25
void building_write_impulse(void);
