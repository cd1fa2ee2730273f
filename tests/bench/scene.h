// A workload as a scene, in which its emitters are named by their numbers.
#pragma once

#include "daemon/model/scene.h"
#include "tests/bench/workload.h"

Scene *scene_of(const Workload *workload);
