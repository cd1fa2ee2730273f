// `travel`: the time that a start takes to fly to each output's listener. A playhead waits it out.
#pragma once

#include "daemon/engine/hearing.h"

int32_t flight_frames(const Engine *engine, const Hearing *hearing);
// For an emitter that starts, once it has been heard.
void flight_begin(Engine *engine, Emitter *emitter, const Hearings *hearings);
// For one that `is_in_flight`: the outputs that it is still far from need no voice.
void flight_hold_back(Engine *engine, Emitter *emitter, Hearings *hearings);
