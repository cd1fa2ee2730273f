// What a scene would have to say for a thing to start as messages have left it.
#pragma once

#include "daemon/control/things/things.h"

typedef struct {
    KeyId origin;       // the key that the message had
    Setting *setting;   // what a scene says for that
    const Setting *old; // the value without it, or NULL if that is not known
} Difference;

// An array of Difference, or NULL if no message has set anything.
GArray *differences_of(const Thing *thing);
// Whether it is a geometry whose shape differs in a way that is not listed.
bool differences_omit_shape(const Thing *thing);
