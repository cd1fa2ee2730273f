// All that is asked of Assimp and Embree. The build picks the files in backend/ that provide it.
#pragma once

#include "daemon/acoustics/ray.h"
#include "daemon/acoustics/triangles.h"

// False, with the reason, if this build has no geometry. Nothing else here may be called then.
bool backend_is_present(GError **error);

// Fills the vertices, triangles, parts and bounds of an empty mesh.
bool backend_import(Mesh *mesh, const char *path, const Space *space, GError **error);

// The index refers to the mesh's arrays. Any number of threads may cast rays at it.
RayIndex *backend_index_new(const Mesh *mesh, GError **error);
void backend_index_free(RayIndex *index);

typedef struct {
    double distance;
    uint32_t triangle;
    Vec3 normal; // of any length, and to either side
} RayHit;

bool backend_nearest(const RayIndex *index, const Ray *ray, RayHit *hit);
bool backend_blocks(const RayIndex *index, const Ray *ray);
// Ends each ray at what it meets first. Returns a bit for each that meets anything.
unsigned backend_shorten(const RayIndex *index, Bundle *bundle);

// Visits every triangle within `radius` of a point, and some that are further.
void backend_visit(const RayIndex *index, Vec3 point, double radius,
                   void (*visit)(void *data, uint32_t triangle), void *data);
