// Random floor plans, as triangles, and the exact shortest ways through them. Y is up.
#pragma once

#include <glib.h>

#include "daemon/base/vec3.h"

// Triangles, as nine doubles each.
typedef GArray Soup;

Soup *soup_new(void);
// A box between two corners, which may be flat, in tiles of at most that size. 0 is any size.
void soup_add_box(Soup *soup, Vec3 low, Vec3 high, double tile);
// Turns all of it about the Y axis, and then moves it.
void soup_place(Soup *soup, double radians, Vec3 offset);
Vec3 point_placed(Vec3 point, double radians, Vec3 offset);
// For g_free().
char *soup_to_obj(const Soup *soup);

#define PLAN_STOREY 3.0
#define PLAN_DOOR_HEIGHT 2.1

typedef struct {
    int across, deep, storeys; // rooms; there is one storey if that is 0
    double room, wall, door;   // widths
    double door_share;         // of the walls that need no door to join all rooms
    double tile;
    double radians;
    Vec3 offset;
} PlanShape;

// A wall as seen from above.
typedef struct {
    double low[2], high[2];
} Footprint;

typedef struct {
    PlanShape shape;
    Soup *soup;
    GArray *blocks;  // of the lowest storey, before it is turned
    GArray *jambs;   // of Vec3, likewise
    GArray *doors;   // of Footprint, likewise
    double *between; // each two jambs: the distance if they see each other, else infinity
} Plan;

// A closed building. Each storey has a stair in its first room, at the end that the last has not.
Plan *plan_new(PlanShape shape, GRand *random);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// These are before the plan is turned, as are the points that the next two take and give.
Vec3 plan_room_point(const Plan *plan, int room, GRand *random);
Vec3 plan_any_point(const Plan *plan, GRand *random);

typedef struct {
    double length;
    GArray *corners; // of Vec3, from the start on
} Shortest;

// Between two points of the lowest storey that are below the doors' tops.
Shortest plan_shortest(const Plan *plan, Vec3 start, Vec3 end);
// A walk through the middles of rooms and doors, as points `step` apart.
GArray *plan_walk(const Plan *plan, double length, double step, GRand *random);

Vec3 plan_to_world(const Plan *plan, Vec3 point);
