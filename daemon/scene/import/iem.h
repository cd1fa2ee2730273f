// The loudspeaker layouts of the IEM Plug-in Suite, which SPARTA writes too.
#pragma once

#include "daemon/scene/import/values.h"

bool iem_is_file(const json_t *root);
bool iem_import(const json_t *root, GString *scene, GError **error);
