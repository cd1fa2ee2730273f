// Shares a frame's occlusion rays among the sources. Half go to the loudest. The rest go to those
// that have waited longest, so none waits for ever.
#pragma once

#include "daemon/acoustics/tracer.h"

typedef struct {
    GArray *turns; // by slot
    uint64_t frame;
} Rota;

void rota_init(Rota *rota);
void rota_clear(Rota *rota);

// Begins a frame. Returns how many sources it put in `chosen`.
int rota_choose(Rota *rota, const TraceSource *sources, size_t count,
                const TraceSource *chosen[OCCLUSIONS_PER_FRAME]);

// Whether this frame chose a slot that this or an earlier one was offered.
bool rota_chose(const Rota *rota, uint32_t slot);
