// Checks the messages of a scene's cues, so that a mistake shows before the show does.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

void scene_check_cues(Scene *scene, Faults *faults);
// Warns of each loop of cues that, fired twice, would run twice over.
void scene_warn_of_loops(Scene *scene, Faults *faults);
