// Building an engine for a scene, and moving the players from one engine to the next.
#pragma once

#include "daemon/control/things/things.h"

// An engine, with what it points to.
typedef struct {
    Engine *engine;
    GPtrArray *panners, *hrtfs;
    int emitters;
} EngineKit;

// Whether an edit leaves alone all that shapes an engine.
bool engine_suits(const Scene *old, const Scene *new);

// `kit->emitters` is the fewest slots that it may have. Any thread may call these two.
bool engine_kit_build(EngineKit *kit, const Scene *scene, int rate, Loader *loader, GError **error);
void engine_kit_clear(EngineKit *kit);

// Puts another engine to work from `now`, with each player where the old one has it. The old one
// may play on, but is told nothing more. The rate and the loader may be the present ones.
void engine_take_over(Tree *tree, Engine *engine, int rate, Loader *loader);
