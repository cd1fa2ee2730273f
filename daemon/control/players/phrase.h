// A performance as text: the verb `parts`, which takes a container or a queue up in mid-phrase. It
// is written and read here, for dumps and for a new engine alike. docs/formats.md describes it.
#pragma once

#include "daemon/control/players/players.h"

// Appends the arguments, which point at the sounds' names. `copy` is from a bookmark.
void phrase_write(const Tree *tree, const struct Performance *copy, GArray *atoms);

bool phrase_check(const Message *verb, GError **error);
// Replaces what the player plays. Parts whose sounds have left the scene are left out.
void phrase_resume(Player *player, const Message *verb);
