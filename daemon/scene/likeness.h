// An output that is `like` another, as a stem is like main unless it has a layout of its own.
#pragma once

#include "daemon/scene/faults.h"

// Gives the output its model's keys and speakers. The outputs before it have been planned.
// Sets `model_first` for a stem that takes its model's layout.
bool scene_copy_likeness(Scene *scene, Section *output, int *model_first, Faults *faults);
