// The files behind a scene: paths that it gives, and the sounds that lie in its folder.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

void scene_find_files(Scene *scene, const char *folder, Faults *faults);

// Lists the sounds folder again, if any folder in it has changed.
void listing_update(Listing *listing);
