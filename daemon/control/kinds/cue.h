// Cues, and the messages that belong to no thing. Both can schedule with `at`. A cue's own messages
// are opened up as it is admitted, and so are the steps that follow it.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow CUE_ROW, ROOT_ROW;
