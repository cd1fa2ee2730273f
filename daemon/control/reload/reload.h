// A reload's course: read the scene and load all that it needs, in the background, and only then
// change anything. A scene with a fault is refused whole. Messages go on meanwhile; syncs wait.
#pragma once

#include "daemon/control/things/things.h"

// Gives an empty tree its first scene, its loader and its engine. The tree has taken the scene, and
// needs reloads_close() even if this fails.
bool reloads_open(Tree *tree, Scene *scene, GError **error);
void reloads_close(Tree *tree);

// For the peer whose message is being dispatched.
// `is_saved` says that the edits only write down what messages have set, so those all stay.
void reload_ask(Tree *tree, bool is_saved);
// Applies the present scene again, with sounds and an engine at another rate.
void reload_at_rate(Tree *tree, int rate);
// Applies the present text again, for files that have come or changed. `awaited` may name sounds
// that are to be in the scene though they have no file yet.
void reload_files(Tree *tree, const GPtrArray *awaited);
// Has reloads read this copy of an earlier version, or with NULL the scene itself again.
void reloads_read_from(Tree *tree, const char *copy);

bool reloads_are_under_way(const Tree *tree);
void reloads_cancel(Tree *tree);
