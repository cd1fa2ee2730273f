// /server/saved: a scene that only writes down what messages have set must change nothing.
#pragma once

#include "daemon/control/things/things.h"

// Refuses a new section that takes a key from a wildcard, where no line could have undone that.
bool saving_check(const Tree *tree, const Scene *scene, GError **error);

// Notes that what a message set has been taken back, since a save may be writing it down just now.
void saving_note_revert(Thing *thing, KeyId key);
// Before a scene is applied. If it was saved, those keys get their present values as by message.
void saving_keep_reverts(Tree *tree, const Scene *scene);
