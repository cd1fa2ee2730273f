// ADM-OSC 1.0: another spelling of some keys of the emitters and the main listener. Its places are
// from -1 to 1, with x to the right, y to the front and z up, and its angles turn to the left.
#pragma once

#include "daemon/control/things/things.h"

// A wildcard reaches the emitters that are named 1 to this.
enum { ADM_WILDCARD_MAX = 256 };

extern const KindRow ADM_ROW;

// A controller sends all its objects and changes, of which a scene may have only some. So a message
// for a missing object or cue is refused alone, as it is performed, and the rest of its bundle
// applies.
bool adm_names_nothing(const Tree *tree, const Request *request);
