// What is valid in a scene, but is probably not what its author meant.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

void scene_advise(const Scene *scene, Faults *faults);
// For a value as it was typed, whether or not it is valid.
void scene_advise_on_text(KeyId id, const char *text, int line, Faults *faults);
