// What a scene's [adm] section stands for.
#pragma once

#include "daemon/model/scene.h"

// Makes [emitter 1] and so on.
void scene_add_adm_objects(Scene *scene);
// Gives each its live input and its place, unless the scene has given it others.
void scene_complete_adm_objects(Scene *scene);

// Where ADM-OSC has a port of its own, or NULL.
const char *scene_adm_listen(const Scene *scene);
