// Keeps a route as short as the edges that it passes allow, while its ends and the geometry move.
#pragma once

#include "daemon/acoustics/routes/route.h"

// For a new one. False if a leg is blocked, and no way round that is found.
bool route_pull(Route *route, const Level *level);

// Moves its ends. False if it is lost, as when one has gone through a wall.
bool route_follow(Route *route, const Level *level, Vec3 start, Vec3 end);

// Takes a route that was clear in one level into another, in which its corners have moved with
// their geometry. False if it is lost.
bool route_carry(Route *route, const Level *from, const Level *to);

// About how long it would be once taut, with no ray cast. This spoils the route.
double route_estimate(Route *route, const Level *level);
