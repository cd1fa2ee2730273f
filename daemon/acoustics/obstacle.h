// A mesh as it stands in the world, and rays against a set of them.
//
// Meshes never change. A ray is carried into each one's own frame, in doubles, so moving a door
// rebuilds nothing, threads share meshes without a lock, and distance from the origin costs no
// precision.
#pragma once

#include "daemon/acoustics/mesh.h"
#include "daemon/acoustics/ray.h"
#include "daemon/acoustics/trace.h"
#include "daemon/acoustics/transform.h"

// A channel's name, hashed so that it can be copied between threads and compared at once.
typedef uint64_t TraceChannel;

TraceChannel channel_named(const char *name);

typedef struct {
    Box bounds; // in the world
    Mesh *mesh;
    bool enabled;
    TraceChannel channel;
    Occlusion through;
    Transform pose;
} Obstacle;

Obstacle obstacle_make(Mesh *mesh, const GeometrySettings *settings, const Space *space);
bool obstacle_blocks(const Obstacle *obstacle, const Ray *ray);

// All of the geometry. An unused place is an obstacle that is not enabled.
typedef struct {
    const Space *space;
    const Obstacle *obstacles;
    int count;
} Level;

typedef struct {
    int count;
    const Obstacle *items[GEOMETRIES_MAX];
} Selection;

void level_select_channel(const Level *level, TraceChannel channel, Selection *selection);
void level_select_within(const Level *level, Box region, Selection *selection);

typedef struct {
    double distance;
    Vec3 normal; // of any length, and to either side
    const Mesh *mesh;
    uint32_t triangle;
} Hit;

// With no hit, `hit->distance` is the ray's length.
bool selection_nearest(const Selection *selection, Ray ray, Hit *hit);
