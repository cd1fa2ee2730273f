// How the things differ from the scene, for a client that shows it or saves it. docs/formats.md
// describes the replies.
#pragma once

#include "daemon/control/things/things.h"

// These answer /server/changes and /server/settings.
void changes_answer(Tree *tree, const Request *request);
void settings_answer(Tree *tree, const Request *request);

// Refuses the argument of either if it is no address of that sort.
bool changes_check(const Tree *tree, const Setting *verb, GError **error);
