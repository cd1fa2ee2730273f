// A mesh file as triangles in the world's axes and units. Any thread may load one.
#pragma once

#include "daemon/acoustics/triangles.h"

// Slow: seconds for millions of triangles. An error's message begins with the path.
Mesh *mesh_load(const char *path, const Space *space, GError **error);
// A new mesh with the triangles of `base`, which may be NULL, and one more for each three corners.
// Those are an object of that name. NULL if there is no memory for its index.
Mesh *mesh_extended(const Mesh *base, const char *name, const Vertex *corners, size_t count);
Mesh *mesh_ref(const Mesh *mesh);
void mesh_free(Mesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mesh, mesh_free)

// As mesh_load(), but no ray can be cast at it.
Mesh *mesh_read(const char *path, const Space *space, GError **error);

const Part *mesh_part_of(const Mesh *mesh, uint32_t triangle);
