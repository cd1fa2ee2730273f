// A scene's venue is what a render takes from the present scene for all the earlier ones of a
// recording: [server], [world], the outputs and the speakers.
#pragma once

#include "daemon/model/scene.h"

// Both have been parsed, and no more. `present` is then fit only to be freed.
void scene_take_venue(Scene *earlier, Scene *present);
