// Which things the server has. It has no query for that, so one key of each is asked for.
#pragma once

#include "clients/ctl/snapshot.h"
#include "clients/ctl/web/http.h"

// Queues a query that each thing of the kind answers once. `only` may be a name, to spare the
// server where that is possible; other things may answer all the same.
void census_queue(Connection *connection, Kind kind, const char *only);

// The names of the sounds and the cues, for the page's buttons.
Outcome serve_names(const Call *call);
