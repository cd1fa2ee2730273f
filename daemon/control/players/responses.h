// Which players need their rooms measured at once, so that a sound is right from its first frame.
// The acoustics' row measures them when its turn comes among the dirty things.
#pragma once

#include "daemon/control/players/players.h"

// Whether the scene's section, or a message, has turned the rooms on.
bool responses_are_wanted(const Tree *tree);

// Call when its values have changed.
void responses_follow_values(Player *player);
// For a player that starts or jumps.
void responses_ask(Player *player);
// A listener may yet be moved on the frame on which a player starts.
void responses_follow_listener(Tree *tree);

// The next player to be measured, or NULL.
Player *responses_next(Tree *tree);
