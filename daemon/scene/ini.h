// The scene's syntax. inih splits long lines, takes an indented line as part of the one before,
// cuts section names short and tells only of the first fault. So it is fed one clean line at a
// time, and headers and whole values are read from our own copy.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

void scene_parse_text(Scene *scene, const char *text, Faults *faults);
// False if the file cannot be read.
bool scene_parse_ini(Scene *scene, const char *path, Faults *faults);
