// What only the engine knows, for queries.
#pragma once

#include "daemon/engine/engine.h"

// Fills in the inquiry, and reports it as answered.
void engine_answer(Engine *engine, uint32_t slot, Inquiry *inquiry);
