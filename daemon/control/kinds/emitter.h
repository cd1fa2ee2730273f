// Emitters and ambiences. An ambience is an emitter that loops, and that is a layer too.
#pragma once

#include "daemon/control/things/things.h"

extern const KindRow EMITTER_ROW, AMBIENCE_ROW;

// Answers for the keys that sounds, scatters and players share.
bool emitter_query_shared(Thing *thing, const Answer *answer);
