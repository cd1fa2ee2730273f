// The scan: a vectorised pass over the places of the emitters that are out of range, which finds
// those that a listener has come near to.
#pragma once

#include "daemon/dsp/kernels/cull.h"
#include "daemon/engine/emitter.h"

enum { SCAN_STEP = 16 };

typedef struct {
    float *x, *y, *z, *reach; // by slot; the reach of an emitter that is not watched is negative
    float *growth;            // of each reach
    bool has_travellers;      // any growth has ever been above 0
    int count;                // none that is watched lies beyond
    const CullKernels *cull;
} Scan;

// How many slots its arrays have, and so how many scan_find() may write.
static inline int scan_room(const EngineConfig *config)
{
    return (config->emitters / SCAN_STEP + 2) * SCAN_STEP;
}

bool scan_init(Scan *scan, const EngineConfig *config);
void scan_clear(Scan *scan);

void scan_watch(Scan *scan, int slot, const Emitter *emitter, int segment);
// Once a tick, with its number.
void scan_grow(Scan *scan, Frame tick);
// Lists the slots that have the place within their reach, and returns how many there are.
int scan_find(const Scan *scan, Vec3 listener, uint32_t *found);

static inline bool scan_is_watching(const Scan *scan, int slot)
{
    return scan->reach[slot] >= 0;
}

static inline void scan_forget(Scan *scan, int slot)
{
    scan->reach[slot] = -1;
    scan->growth[slot] = 0;
}
