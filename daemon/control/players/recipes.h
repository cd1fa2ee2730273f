// Lends the engine the recipes of the sounds that it may have to start by itself.
#pragma once

#include "daemon/control/things/dump_lines.h"
#include "daemon/model/recipe.h"

// The engine has the recipe, and those of the sound's parts, until each hold is released. One that
// the scene names then stays.
void recipe_hold(Thing *thing);
void recipe_release(Thing *thing);

// The functions of a sound's row.
void recipe_lend(Thing *thing);
void recipe_follow_key(Thing *sound, KeyId key, Pace pace);
void recipe_renew(Thing *sound);
void recipe_dump(Thing *thing, DumpLines *lines);
bool recipe_act(Thing *thing, const Request *request);

// After an edit, or when a file has been mended.
void recipes_renew_all(Tree *tree);
// For a change in how long a sound lasts, which each sound that holds it has to know.
void recipe_renew_with_holders(Thing *sound);

// The keys of its glides.
extern const KeyId RECIPE_KEYS[RECIPE_GLIDES];

// A sound's, or an emitter's.
Chances chances_of(const Thing *thing);
