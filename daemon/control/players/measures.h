// What a sound comes to, with all that it is made of.
#pragma once

#include "daemon/control/players/sounds.h"

// It starts loading those that are not in memory.
const Measures *measures_of(Thing *thing);
// As sound_check(), for one that may be made of sounds.
bool measures_check(Thing *sound, GError **error);
// The same for sound_measure().
bool measures_seconds(Thing *sound, double *seconds);
// After a change to any sound.
void measures_forget(Tree *tree);

// The least seconds between the repeats of a sound or an emitter, or 0 if it has none.
double sound_interval(const Thing *thing);
// The room for the parts of one start, if that repeats at this interval in seconds, or 0.
int measures_room(Thing *sound, double interval);

// Whether it loops by starting again, and not by reading its files round.
bool sound_has_laps(const Thing *sound);
// Whether it goes on for ever, even without a loop.
bool sound_is_endless(Thing *sound);
// Whether even its first start is left to the engine.
bool sound_is_container(const Thing *sound);

// How many files, sounds or inputs it has, and the sound among those, or NULL.
int sound_part_count(Thing *sound);
Thing *sound_part(const Thing *sound, int index);
