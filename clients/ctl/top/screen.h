// Lays the counters and the panels out on a terminal of any size.
#pragma once

#include "clients/ctl/top/monitor.h"

void screen_draw(const Monitor *monitor, bool is_frozen);
