// A mesh as it stands in the world.
//
// Meshes never change. A ray is carried into each one's own frame, in doubles, so moving a door
// rebuilds nothing, threads share meshes without a lock, and distance from the origin costs no
// precision.
#pragma once

#include "daemon/acoustics/material.h"
#include "daemon/acoustics/mesh.h"
#include "daemon/acoustics/ray.h"
#include "daemon/acoustics/transform.h"

// A channel's name, hashed so that it can be copied between threads and compared at once.
typedef uint64_t TraceChannel;

TraceChannel channel_named(const char *name);

typedef struct {
    Box bounds;        // in the world
    Mesh *mesh;        // NULL if there is nothing to meet
    Surface *surfaces; // one for each of its parts; shared by count, as the mesh is
    TraceChannel channel;
    Transform pose;
    Vec3 half; // of the mesh's own extents
} Obstacle;

Obstacle obstacle_make(Mesh *mesh, Surface *surfaces, TraceChannel channel, const Transform *pose);
// Whether both are one mesh in one place.
bool obstacle_stands_as(const Obstacle *a, const Obstacle *b);
// In the world.
void obstacle_triangle(const Obstacle *obstacle, uint32_t triangle, Vec3 corners[3]);

typedef void TriangleVisit(void *data, const Vec3 corners[3]);
// Visits every triangle within `radius` of a point, and some that are further. Unless `normal` is
// zero, it leaves out those that lie well to one side of the plane through the point.
void obstacle_visit(const Obstacle *obstacle, Vec3 point, double radius, Vec3 normal,
                    TriangleVisit *visit, void *data);

typedef struct {
    double distance;
    Vec3 normal; // a unit vector, to the side that the ray came from
    const Obstacle *obstacle;
    uint32_t triangle;
} Hit;

// Leaves `hit` as it is if there is none.
bool obstacle_nearest(const Obstacle *obstacle, const Ray *ray, Hit *hit);
bool obstacle_blocks(const Obstacle *obstacle, const Ray *ray);
// Ends each ray at what it meets first. Returns a bit for each that meets anything.
unsigned obstacle_shorten(const Obstacle *obstacle, Bundle *bundle);

const Part *hit_part(const Hit *hit);
const Surface *hit_surface(const Hit *hit);
