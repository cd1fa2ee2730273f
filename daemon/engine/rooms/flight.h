// `travel`: the time that a start takes to fly to each output's listener. A playhead waits it out.
#pragma once

#include "daemon/engine/hearing.h"

int32_t flight_frames(const Engine *engine, const Hearing *hearing);
// For an emitter that starts, once it has been heard.
void flight_begin(Engine *engine, Emitter *emitter, const Hearings *hearings);
// Whenever one has been heard. An output that it is still far from, or that has heard it out, needs
// no voice; so no output's rooms depend on how long another takes. Sets its `near_outputs`.
void flight_hold_back(Engine *engine, Emitter *emitter, Hearings *hearings);
