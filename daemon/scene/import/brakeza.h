// The Sound3D objects of a Brakeza3D scene.
#pragma once

#include "daemon/scene/import/values.h"

bool brakeza_import(json_t *root, GString *scene, GError **error);
