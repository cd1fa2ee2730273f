// Says which sources a frame measures: the loudest, twenty times a second, and those that have
// waited longest, so that none waits for ever.
#pragma once

#include <glib.h>

#include "daemon/acoustics/trace.h"

typedef struct {
    GArray *turns; // by slot
    uint64_t frame;
} RayBudget;

void ray_budget_init(RayBudget *budget);
void ray_budget_clear(RayBudget *budget);

// Begins a frame. Returns how many sources it put in `chosen`.
int ray_budget_choose(RayBudget *budget, const TraceSource *sources, size_t count,
                      const TraceSource *chosen[PASSAGES_PER_FRAME]);
