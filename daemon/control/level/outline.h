// /tracer/outline. It visits every triangle, so a worker cuts it.
#pragma once

#include "daemon/control/things/things.h"

void outline_begin(Tree *tree, const Request *request);
