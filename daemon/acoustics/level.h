// All of the geometry at one moment, and rays against it. It never changes, so threads may share
// it.
#pragma once

#include "daemon/acoustics/obstacle.h"

typedef struct LevelNode LevelNode;

typedef struct {
    const Space *space;
    const Obstacle *obstacles; // by their geometry's number
    int count;
    uint64_t version;     // differs after any change
    TraceChannel channel; // a copy may set this, to meet only that channel
    LevelNode *nodes;     // a tree of boxes over the obstacles; NULL if there are none
} Level;

// Takes the array of obstacles, and keeps their meshes and surfaces.
Level *level_new(const Space *space, Obstacle *obstacles, int count, uint64_t version);
Level *level_ref(const Level *level);
void level_free(Level *level);

// With no hit, `hit->distance` is the ray's length.
bool level_nearest(const Level *level, Ray ray, Hit *hit);
bool level_blocks(const Level *level, Ray ray);
// As obstacle_shorten(), for rays that all lie within the box.
unsigned level_shorten(const Level *level, Box box, Bundle *bundle);
// Whether any obstacle's bounds reach into the box.
bool level_overlaps(const Level *level, Box box);

typedef void ObstacleVisit(void *data, const Obstacle *obstacle);
// Visits those whose bounds reach into the box.
void level_visit(const Level *level, Box box, ObstacleVisit *visit, void *data);
// Visits those that the ray may meet.
void level_visit_along(const Level *level, Ray ray, ObstacleVisit *visit, void *data);
// As obstacle_visit(), for all.
void level_visit_triangles(const Level *level, Vec3 point, double radius, Vec3 normal,
                           TriangleVisit *visit, void *data);

// Empty if there is nothing in it.
Box level_bounds(const Level *level);

static inline bool level_is_clear(const Level *level, Vec3 from, Vec3 to)
{
    return !level_blocks(level, ray_between(from, to));
}

// NULL if that geometry has nothing to meet.
static inline const Obstacle *level_obstacle(const Level *level, int geometry)
{
    return geometry < level->count && level->obstacles[geometry].mesh ? &level->obstacles[geometry]
                                                                      : NULL;
}

static inline double level_units(const Level *level, double metres)
{
    return metres * level->space->units_per_metre;
}
