// Keeps other sites' pages, which run in the same browser, away from the server.
#pragma once

#include "clients/ctl/web/http.h"

bool host_is_loopback(const char *host);

// `is_page` allows a link from elsewhere, which can only show the inspector.
bool guard_admits(const Call *call, bool is_page, GError **error);
