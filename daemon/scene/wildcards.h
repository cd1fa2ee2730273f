// Sections such as [emitter lamp*], whose keys go to each section that the name matches.
#pragma once

#include "daemon/scene/faults.h"

// Adds one, after checking its name.
Section *wildcards_add(Scene *scene, Kind kind, const char *pattern, GError **error);
// Whether one may have this key.
bool wildcards_check_key(KeyId key, GError **error);

// Gives their keys to the sections that lack them, for the kinds whose KIND_BIT() is in `kinds`. Of
// two that match, the later counts.
void scene_apply_wildcards(Scene *scene, unsigned kinds, Faults *faults);
// The settings that they would give to a new, empty section.
GPtrArray *wildcards_offer(const Scene *scene, Kind kind, const char *name);
