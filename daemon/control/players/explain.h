// "Why can't I hear it?"
#pragma once

#include "daemon/control/things/answers.h"

// Answers `explain`, once the engine has described the player.
void explain(Answer *answer);
