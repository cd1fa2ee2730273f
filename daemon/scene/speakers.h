// What a scene's speakers imply, and what is doubtful about them.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

// Gives a position to each that has `polar`.
void speakers_place_by_angles(Scene *scene, Faults *faults);

// Whether these sections make a custom layout, where none is named.
bool speakers_imply_custom(const GPtrArray *speakers);

void speakers_check_crossover(const Section *output, const Rig *rig, Faults *faults);
