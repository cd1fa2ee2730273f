// What the server accepts, refuses and announces, as server-sent events for the page's log.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_feed(const Call *call);
