// Checks the sounds that are made of sounds, and the keys that time music.
#pragma once

#include "daemon/scene/faults.h"

void scene_check_containers(const Scene *scene, Faults *faults);
