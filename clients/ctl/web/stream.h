// The audio of the output that the argument `output` names, as WAV without an end.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_audio(const Call *call);
