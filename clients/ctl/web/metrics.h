// The server's health and counters, in Prometheus's text format.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_metrics(const Call *call);
