// The speaker set-ups of SpatGRIS, in the forms of its versions 2, 3 and 4.
#pragma once

#include "protocol/error.h"

bool spatgris_import(const char *xml, GString *scene, GError **error);
