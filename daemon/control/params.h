// Parameters, and the rules that they share with tags: both exist from their first mention.
#pragma once

#include "daemon/control/properties.h"
#include "daemon/control/schedule.h"

typedef struct {
    Thing thing;
    Timer stale;
} Param;

// Where its value has been sent, within its range.
double param_value(const Control *control, const Thing *param);

// With NO_SECONDS it takes the parameter's own glide.
void param_set(Control *control, Thing *param, double value, double seconds);
// 0 means never.
void param_go_stale_in(Control *control, Thing *param, double seconds);
void param_follow_settings(Control *control, Thing *param, KeyId key, Pace pace);

// In implicit.c.

// Finds a tag or a parameter, or makes it. NULL if there is no room.
void *implicit_mention(Control *control, Kind kind, const char *name);
// Forgets those that nothing uses, if that is what it takes to have room for `count` more.
bool implicit_make_room(Control *control, Kind kind, int count, GError **error);
void implicit_cancel_timers(Thing *thing);
