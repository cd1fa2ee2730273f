// The schema, as the page needs it to build a field for any key.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_description(const Call *call);
