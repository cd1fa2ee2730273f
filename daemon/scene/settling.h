// Reading a scene that someone may still be writing. Half of one can parse: `db = -60` as -6.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

// As scene_read(), once the file has gone unchanged for a moment and is open for writing nowhere.
// It can wait for seconds, and refuses a file that does not settle in that time.
Scene *scene_read_settled(Faults *faults);
