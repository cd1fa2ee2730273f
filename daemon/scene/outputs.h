// The outputs of a scene: their layouts, their speakers, and where their channels lie.
#pragma once

#include "daemon/scene/faults.h"

// Fills the scene's `outputs`, gives each channel a speaker's section, and puts those first.
void scene_plan_outputs(Scene *scene, Faults *faults);

// The first step of that: a speaker called OUTPUT.CHANNEL belongs to that output, unless it says
// not.
void scene_give_speakers_outputs(const Scene *scene);
