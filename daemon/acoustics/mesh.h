// A mesh file as triangles in the world's axes and units. Any thread may load one.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "daemon/base/basis.h"

enum {
    MESH_MEBIBYTES_MAX = 512,
    MESH_TRIANGLES_MAX = 8000000, // counting each instance of an object
    MESH_DEPTH_MAX = 256,         // of objects within objects
    MESH_COORDINATE_MAX = 1000000000,
};

#define MESH_ERROR g_quark_from_static_string("earfield-mesh-error")
typedef enum { MESH_ERROR_UNSUPPORTED, MESH_ERROR_BAD, MESH_ERROR_TOO_LARGE } MeshError;

typedef struct {
    Basis axes; // left- or right-handed
    double units_per_metre;
} Space;

typedef struct Mesh Mesh;

// False in a build that refuses every mesh.
bool mesh_is_supported(void);

// Slow: seconds for millions of triangles. An error's message begins with the path.
Mesh *mesh_load(const char *path, const Space *space, GError **error);
void mesh_free(Mesh *mesh);

// Refuses what mesh_load() would, without preparing for rays.
bool mesh_check(const char *path, const Space *space, GError **error);

size_t mesh_triangle_count(const Mesh *mesh);
