// How much of a sound the geometry lets through to the listener.
#pragma once

#include "daemon/acoustics/level.h"
#include "daemon/acoustics/trace.h"

Occlusion occlusion_measure(const Level *level, Vec3 listener, Vec3 source, double size);
