// What a scene's [adm] section stands for.
#pragma once

#include "daemon/model/scene.h"

// Makes [emitter 1] and so on, each with its live input. The scene's own keys of them are kept.
void scene_add_adm_objects(Scene *scene);

// Where ADM-OSC has a port of its own, or NULL.
const char *scene_adm_listen(const Scene *scene);
