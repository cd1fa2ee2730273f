// The scene's mesh files, and their way from the disk to their geometry.
#pragma once

#include "daemon/control/things/things.h"

typedef struct Meshes Meshes;

// Notes which meshes are loaded, for a thread that must not look at the tree.
Meshes *meshes_new(const Tree *tree);
void meshes_free(Meshes *meshes);
// Loads a scene's new and changed meshes. Any thread may call this. With `is_forgiving`, one that
// fails is only logged.
bool meshes_load(Meshes *meshes, const Scene *scene, bool is_forgiving, GError **error);
bool meshes_have_news(const Meshes *meshes);
// Gives them to their geometry, once that scene is bound. True if it has made a new tracer.
bool meshes_adopt(Tree *tree, Meshes *meshes);
