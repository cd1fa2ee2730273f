// Which code answers which request.
#pragma once

#include "clients/ctl/web/http.h"

Outcome route(const Call *call, const char *method);
