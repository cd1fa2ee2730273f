// A route: a way from one point to another as straight legs, none of which meets the geometry.
#pragma once

#include "daemon/acoustics/level.h"

enum { ROUTE_POINTS_MAX = 96 };

// In metres: how far a route keeps from the edges that it bends round.
#define ROUTE_CLEARANCE 0.003

// A corner that presses on an edge slides along it, as on a rail. Any other is loose.
typedef struct {
    Vec3 point;
    Vec3 checked;    // where it was when rays last found its legs clear
    Vec3 gauged;     // and when its gaps were last measured
    Vec3 along, out; // the edge's direction, and the way from the edge to the point; else zeros
    float low, high; // how far back and on along the edge its ends are
    float gap;       // the width that the route has here, in the world's units
    float leg_gap;   // and on the leg that comes here
    float hinge_gap; // over the door, if that leg passes the end of its hinge; else 0
    int geometry;    // whose edge it is
    bool is_loose;   // it is yet to be pulled onto an edge, or straightened out
    bool is_wedged;  // its edge leads into a nook, so it need not try to pass the end
    bool is_gauged;
} Corner;

// An array of Corner, whose first and last are the route's ends.
typedef GArray Route;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, g_array_unref)

static inline Route *route_new(void)
{
    return g_array_sized_new(FALSE, FALSE, sizeof(Corner), 8);
}

static inline Corner *route_at(const Route *route, guint index)
{
    return &g_array_index(route, Corner, index);
}

static inline Corner *route_end(const Route *route)
{
    return route_at(route, route->len - 1);
}

static inline Corner corner_loose(Vec3 point)
{
    return (Corner){point, point, .is_loose = true};
}

static inline void route_add(Route *route, Vec3 point)
{
    Corner corner = corner_loose(point);
    g_array_append_val(route, corner);
}

static inline bool corner_has_edge(const Corner *corner)
{
    return vec3_differ(corner->along, (Vec3){0});
}

// Whether a route through these three points bends towards the corner's edge.
static inline bool corner_presses(Vec3 before, const Corner *corner, Vec3 after)
{
    Vec3 in = vec3_unit(vec3_sub(corner->point, before));
    Vec3 on = vec3_unit(vec3_sub(after, corner->point));
    return vec3_dot(vec3_sub(in, on), corner->out) > 0;
}

Route *route_between(Vec3 start, Vec3 end);
void route_copy(Route *to, const Route *from);
double route_length(const Route *route);

// A leg is tried a little past its end. Otherwise a point that lies just on a wall would be in
// sight from both sides of it.
Ray leg_between(const Level *level, Vec3 from, Vec3 to);
bool leg_is_clear(const Level *level, Vec3 from, Vec3 to);
