// ADM-OSC 1.0: another spelling of some keys of the emitters and the main listener. Its places are
// from -1 to 1, with x to the right, y to the front and z up, and its angles turn to the left.
#pragma once

#include "daemon/control/things/things.h"

// A wildcard reaches the emitters that are named 1 to this.
enum { ADM_WILDCARD_MAX = 256 };

extern const KindRow ADM_ROW;

// `object` is the N of /adm/obj/N. A wildcard may match nothing, and is never missing.
bool adm_object_is_missing(const Tree *tree, const char *object);
