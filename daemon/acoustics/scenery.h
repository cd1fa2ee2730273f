// The geometry as it is being set, from which each Level is made. One thread calls these functions.
// Strings are copied, and their ASCII case is ignored.
#pragma once

#include "daemon/acoustics/level.h"
#include "daemon/acoustics/trace.h"

typedef struct Scenery Scenery;

Scenery *scenery_new(const Space *space);
void scenery_free(Scenery *scenery);
// From now on, a mesh that takes long to build is built by a job, and the old one serves until
// then.
void scenery_allow_jobs(Scenery *scenery);

// Takes the mesh, which may be NULL. Returns a number below GEOMETRIES_MAX, or -1 if that many
// exist.
int scenery_add(Scenery *scenery, Mesh *mesh, const GeometrySettings *settings);
void scenery_set(Scenery *scenery, int geometry, const GeometrySettings *settings);
// The angles are yaw, pitch and roll. A move costs the same for any size of mesh.
void scenery_move(Scenery *scenery, int geometry, Vec3 position, Vec3 angles);
// Nine numbers for each triangle. `name` is what a ray that hits them reports.
void scenery_add_triangles(Scenery *scenery, int geometry, const char *name, const double *numbers,
                           size_t count);
// The number may be given out again.
void scenery_remove(Scenery *scenery, int geometry);

// Each replaces all of its kind. Of two materials that match, the earlier wins.
void scenery_set_materials(Scenery *scenery, const Material *materials, int count);
void scenery_set_detectors(Scenery *scenery, const Detector *detectors, int count);

// It lasts until the next call to any of these, unless level_ref() keeps it.
const Level *scenery_level(Scenery *scenery);
