// What a sound loses by bending round edges: Maekawa's chart, as ISO 9613-2 has it.
#pragma once

#include "daemon/acoustics/routes/route.h"

// The share of the power that is left in each band, after a taut route from the listener to a sound
// of that radius.
void barrier_power(const Route *route, const Level *level, double size, float power[BANDS]);

// The power at 1 kHz is divided by this, on a way of many edges that is `extra` longer than
// straight.
double barrier_loss(const Level *level, double extra);
