// How much of a sound the walls on a straight line let through.
#pragma once

#include "daemon/acoustics/level.h"
#include "daemon/acoustics/trace.h"

// Every wall counts, until nothing is left of the sound.
Occlusion occlusion_measure(const Level *level, Vec3 listener, Vec3 source);
