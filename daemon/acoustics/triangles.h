// What a Mesh is made of.
#pragma once

#include <stdint.h>

#include "daemon/acoustics/box.h"
#include "daemon/acoustics/mesh.h"

typedef struct {
    float x, y, z;
} Vertex;

typedef struct {
    uint32_t corners[3];
} Triangle;

// A run of triangles of one object and one material.
typedef struct {
    uint32_t first_triangle;
    char *object, *material;
    uint64_t detectors; // a bit for each detector that matches either name
} Part;

typedef struct RayIndex RayIndex;

struct Mesh {
    GArray *vertices, *triangles, *parts;
    Box bounds;
    RayIndex *index;
};

static inline Vec3 mesh_corner(const Mesh *mesh, uint32_t triangle, int corner)
{
    uint32_t vertex = g_array_index(mesh->triangles, Triangle, triangle).corners[corner];
    Vertex v = g_array_index(mesh->vertices, Vertex, vertex);
    return (Vec3){v.x, v.y, v.z};
}

const Part *mesh_part_of(const Mesh *mesh, uint32_t triangle);

// Where the axes of a right-handed, Y-up file lie in a world: the X, Y and Z axes, as the right,
// up and forward of the result.
Basis mesh_y_up_axes(const Basis *world);
