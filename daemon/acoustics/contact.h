// Games put things exactly on floors and walls, where rounding would decide which side they are on.
#pragma once

#include "daemon/acoustics/level.h"

// In metres. A gap narrower than this is taken for the inside of a wall or a slab.
#define CONTACT_REACH 0.45

// Moves a point a few millimetres off any surface that it touches, into the open. Where both sides
// of a wall are open, it goes towards `other`.
Vec3 contact_resolve(const Level *level, Vec3 point, Vec3 other);
