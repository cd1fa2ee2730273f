// A scene's parameters, and the values that it gives them.
#pragma once

#include "daemon/scene/faults.h"

// Call once every parameter has been mentioned. This makes param/NAME a key for each of them.
void scene_check_params(const Scene *scene, Faults *faults);

// If the setting is a value of the parameter `name`, checks it, and turns a word into its number.
void scene_check_param_value(const Scene *scene, const char *name, Setting *setting, int line,
                             Faults *faults);
