// What can be wrong with a scene's buses and effects, short of reading their files and plug-ins.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

// Declares send/BUS for each bus too.
void scene_check_desk(const Scene *scene, Faults *faults);
