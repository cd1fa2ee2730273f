// What can be wrong between the lines of a scene, when each is valid by itself.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

void scene_check(Scene *scene, Faults *faults);

// These report a name that refers to nothing, and mark what it refers to as used.
bool scene_check_name(Scene *scene, Kind kind, const char *name, int line, Faults *faults);
void scene_check_names(Scene *scene, const Setting *setting, int line, Faults *faults);
