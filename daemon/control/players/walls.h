// What stands between a player and the listener, as its `occlusion` or the tracer has it.
#pragma once

#include "daemon/acoustics/tracer.h"
#include "daemon/control/players/players.h"

// Measures a player that starts or jumps, and must not wait for the tracer's next frame.
void walls_measure(Player *player);
// Call when its values have changed: begins to trace it, or clears what tracing had found.
void walls_follow_values(Player *player);
// What the tracer has found for one that it was asked about.
void walls_update(Player *player, Occlusion occlusion);

// The listener may yet be moved on the frame on which a player starts.
void walls_note_start(const Player *player);
void walls_follow_listener(Tree *tree);

// The parts of the GlideRow of `occlusion`.
double walls_set_by_hand(const Thing *thing);
void walls_send_by_hand(Thing *thing, Move move);
