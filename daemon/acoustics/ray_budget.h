// Shares a frame's occlusion rays among the sources. Half go to the loudest. The rest go to those
// that have waited longest, so none waits for ever.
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
                      const TraceSource *chosen[OCCLUSIONS_PER_FRAME]);

// Whether this frame chose the slot's source.
bool ray_budget_chose(const RayBudget *budget, uint32_t slot);
