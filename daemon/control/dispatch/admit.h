// The first of a bundle's two passes, so that it applies whole or not at all. This one parses each
// message, opens up cues, and finds all that could go wrong.
#pragma once

#include "daemon/control/dispatch/step.h"

GArray *steps_new(void);

// Fills `steps`. On a refusal, `*address` is the message at fault. In a cue that the schedule has
// fired, a step that fails is refused alone, so that one fault cannot end a loop.
bool admit(Tree *tree, const Message *messages, int count, GArray *steps, const char **address,
           GError **error);
// Checks only what does not depend on when they apply. This starts loading their sounds too.
bool admit_for_later(Tree *tree, const Message *messages, int count, const char **address,
                     GError **error);
// The same as a DumpFilter.
bool admits_line(Tree *tree, const Message *line);
