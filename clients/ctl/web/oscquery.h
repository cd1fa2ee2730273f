// OSCQuery's requests: a node, one attribute of it, or HOST_INFO.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_oscquery(const Call *call);
