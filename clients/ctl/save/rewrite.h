// A scene's text with changes written into it. Every other byte stays as it was.
#pragma once

#include "clients/ctl/save/change.h"

// `changes` has each thing's together, as the server sends them. `report` gets each line that is
// written, after its section's header. The caller frees the text.
char *rewrite_scene(const char *text, const GArray *changes, GPtrArray *report);
