// The convex hull of a few hundred points on the unit sphere. Points in one plane make one face,
// however many they are, so that a symmetric rig has a symmetric hull.
#pragma once

#include <glib.h>

#include "daemon/base/vec3.h"

typedef struct {
    Vec3 normal;     // unit, outward
    double distance; // of its plane from the origin; negative if the origin is outside
    GArray *corners; // of int: indices of points, in order round the face
} HullFace;

// An array of HullFace. There must be three points or more, half a degree apart or more. If all
// lie in one plane there are two faces, back to back.
GArray *hull_faces(const Vec3 *points, int count);

static inline int hull_corner(const HullFace *face, guint corner)
{
    return g_array_index(face->corners, int, corner % face->corners->len);
}
