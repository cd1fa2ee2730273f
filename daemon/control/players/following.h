// Sounds that follow one another on an emitter, and what the engine says of its performance.
#pragma once

#include "daemon/control/players/players.h"

// Makes the emitter that a `next` or a `queue` names, if there is none.
void following_make_emitter(Tree *tree, const Request *request);
// For one more in its queue. `player` may be NULL.
bool following_has_room(const Player *player, GError **error);
// The verbs `next` and `queue`.
void player_follow(Player *player, const Setting *verb);

// Makes the sound the player's own, with no new start.
void player_take_sound(Player *player, Thing *sound);

// A function of their rows: a marker has been passed, or a follower has begun.
void player_progressed(Thing *thing, const Event *event);
