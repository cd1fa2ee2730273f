// The materials that every scene has.
#pragma once

#include "daemon/model/scene.h"

// Gives each built-in material a section after the scene's own, or fills in the one that it has.
// Every material then has a `match`.
void scene_add_materials(Scene *scene);
