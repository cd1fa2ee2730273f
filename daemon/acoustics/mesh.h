// A mesh file as triangles in the world's axes and units. Any thread may load one.
#pragma once

#include "daemon/acoustics/triangles.h"

// Slow: seconds for millions of triangles. An error's message begins with the path.
Mesh *mesh_load(const char *path, const Space *space, GError **error);
void mesh_free(Mesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mesh, mesh_free)

// Refuses what mesh_load() would, without preparing for rays.
bool mesh_check(const char *path, const Space *space, GError **error);

const Part *mesh_part_of(const Mesh *mesh, uint32_t triangle);
