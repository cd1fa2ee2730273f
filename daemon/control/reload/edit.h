// The one way in which a scene is applied: at the start, by a reload or a reset, and to a new
// engine. What is unchanged plays on, and an edited key replaces what a message had set.
#pragma once

#include "daemon/control/level/meshes.h"

#define EDIT_PACE ((Pace){0.25, FADE_POWER})

// Refuses a scene for which there is no room. `*emitters` gets the slots that the engine needs.
bool edit_make_room(Tree *tree, const Scene *scene, int *emitters, GError **error);

// Takes the scene, and returns the one that it replaces. For a new engine every thing is sent
// again, but for the players, which it has been given already.
Scene *edit_apply(Tree *tree, Scene *scene, Meshes *meshes, bool is_new_engine);

void edit_panic(Tree *tree);
void edit_reset(Tree *tree);

// Before a new engine takes over, which could not stop a player until it had the scene's buses.
void edit_end_leaving_players(Tree *tree, const Scene *scene);
