// The rack: what a scene's effects and measured reverbs are made from, and instances made ahead.
// Loading one reads files and starts plug-ins, so it is slow.
#pragma once

#include "daemon/scene/blueprint.h"
#include "daemon/scene/faults.h"

typedef struct Rack Rack;

// What has not changed since `earlier`, which may be NULL, is shared with that. What cannot be
// loaded is a fault, and has no blueprint.
Rack *rack_load(const Scene *scene, int rate, bool is_live, const Rack *earlier, Faults *faults);
// Finds the same faults, but the rack has only blueprints, and so takes little time and memory.
Rack *rack_try(const Scene *scene, int rate, Faults *faults);
void rack_free(Rack *rack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rack, rack_free)

// Makes every instance that the scene asks for and the rack lacks, as a new engine needs them all.
void rack_restock(Rack *rack, const Scene *scene, Faults *faults);

// Of an effect, or of a reverb with a file. NULL if there is none.
const Blueprint *rack_find(const Rack *rack, Kind kind, const char *name);
// Whether any of its plug-ins can have a latency.
bool rack_has_latency(const Rack *rack);

// An Effect for that many channels, or with none a Hall. The caller owns what it takes, which is
// NULL if there is none.
void rack_put(Rack *rack, const Blueprint *blueprint, int channels, void *instance);
void *rack_take(Rack *rack, const Blueprint *blueprint, int channels);
bool rack_has(const Rack *rack, const Blueprint *blueprint, int channels);
