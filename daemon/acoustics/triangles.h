// What a Mesh is made of.
#pragma once

#include <stdint.h>

#include "daemon/acoustics/box.h"
#include "daemon/base/basis.h"
#include "protocol/error.h"

enum {
    MESH_MEBIBYTES_MAX = 512,
    MESH_TRIANGLES_MAX = 8000000, // counting each instance of an object
    MESH_DEPTH_MAX = 256,         // of objects within objects
    MESH_COORDINATE_MAX = 1000000000,
};

typedef struct {
    Basis axes; // left- or right-handed
    double units_per_metre;
} Space;

typedef struct {
    float x, y, z;
} Vertex;

typedef struct {
    uint32_t corners[3];
} Triangle;

// A run of triangles of one object and one material.
typedef struct {
    uint32_t first_triangle;
    char *object;
    char *material; // NULL if the part is from no file
} Part;

typedef struct RayIndex RayIndex;

typedef struct {
    GArray *vertices, *triangles, *parts;
    Box bounds;
    RayIndex *index;
} Mesh;

static inline const Vertex *mesh_vertex(const Mesh *mesh, uint32_t triangle, int corner)
{
    uint32_t vertex = g_array_index(mesh->triangles, Triangle, triangle).corners[corner];
    return &g_array_index(mesh->vertices, Vertex, vertex);
}

static inline Vec3 mesh_corner(const Mesh *mesh, uint32_t triangle, int corner)
{
    const Vertex *v = mesh_vertex(mesh, triangle, corner);
    return (Vec3){v->x, v->y, v->z};
}
