// What each command does.
#pragma once

#include "daemon/engine/engine.h"

void engine_apply(Engine *engine, const Command *command);
