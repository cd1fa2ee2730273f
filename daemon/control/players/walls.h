// What stands between a player and each listener, as its `occlusion` or the tracer has it.
#pragma once

#include "daemon/acoustics/tracer/tracer.h"
#include "daemon/control/players/players.h"

// Measures a player that starts or jumps, and must not wait for the tracer's next frame.
void walls_measure(Player *player);
// Call when its values have changed: begins to trace it, or clears what tracing had found.
void walls_follow_values(Player *player);

// False unless the listener needs it traced: it is in range, on an output that the listener hears.
bool walls_source(const Player *player, const Thing *listener, Vec3 place, TraceSource *source);
// What the tracer has found for one that it was asked about.
void walls_update(Player *player, const Thing *listener, const Passage *passage);
// NULL if it is not traced for that listener.
const Shelter *walls_shelter(const Player *player, const Thing *listener);

// A listener may yet be moved on the frame on which a player starts.
void walls_note_start(const Player *player);
void walls_follow_listener(const Thing *listener);
// Call when an output may have other listeners.
void walls_follow_outputs(Tree *tree);

// Answers `route`.
bool walls_answer_route(const Player *player, const Answer *answer);

// The parts of the GlideRow of `occlusion`.
double walls_set_by_hand(const Thing *thing);
void walls_send_by_hand(Thing *thing, Move move);
