// How wide the narrowest places on a route are. Without this, a crack would pass as much as a door.
#pragma once

#include "daemon/acoustics/routes/route.h"
#include "daemon/acoustics/routes/section.h"

// Measures what has moved, or is new. Returns the route's opening: the gain that its gaps leave,
// which is each one's share of GAP_WIDE.
double route_gauge(Route *route, const Level *level);

// The opening at one corner alone.
double corner_opening(const Route *route, guint index, const Level *level);
