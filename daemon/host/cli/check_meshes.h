// The part of `earfield check` that opens meshes, and says what their faces are made of.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

void check_meshes(const Scene *scene, Faults *faults);
