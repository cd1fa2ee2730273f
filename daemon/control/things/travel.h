// What moves by itself: a position that glides, and travel along a path. Both are journeys.
//
// A thing's row hears of each change to its journey as a change of KEY_SPEED.
#pragma once

#include "daemon/control/things/dump_lines.h"

typedef struct {
    Thing thing;
    Course *course; // NULL until it is wanted
} PathThing;

const Course *path_course(Thing *path);

// Begins the glide of `position X Y Z SECONDS`. False if the request is anything else.
bool travel_act(Thing *thing, const Request *request);
// Call when a key of the position's family has changed. A path starts, and any other journey ends.
void travel_restart(Thing *thing);
// Call when its speed, its pause, its path's course or the engine has changed. It goes on from
// where it has got to.
void travel_update(Thing *thing);
// For ALL_KEYS: it goes on, or else sets out.
void travel_send(Thing *thing);
// travel_update() as the `send` of KEY_SPEED's GlideRow.
void travel_follow_speed(Thing *thing, Move move);

// What `underway` says of a journey: `position X Y Z SECONDS`, or `path DISTANCE`.
bool travel_is_underway(const Message *verb);
bool travel_check_underway(const Message *verb, GError **error);
bool travel_resume(Thing *thing, const Message *verb);
void travel_dump(DumpLines *lines, const Thing *thing);
