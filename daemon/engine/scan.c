#include "daemon/engine/scan.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"

// The reach of travellers grows once in this many ticks.
enum { GROWTH_TICKS = 16 };

bool scan_init(Scan *scan, const EngineConfig *config)
{
    int room = scan_room(config);
    float *x = memory_resident(room, 5 * sizeof(float));
    if (!x)
        return false;
    *scan = (Scan){
        x, x + room, x + 2 * room, x + 3 * room, x + 4 * room, .cull = cull_kernels(config->simd)};
    for (int slot = 0; slot < room; slot++)
        scan_forget(scan, slot);
    return true;
}

void scan_clear(Scan *scan)
{
    free(scan->x);
}

// A traveller is watched for where it was last heard, with a reach that grows as fast as it moves.
void scan_watch(Scan *scan, int slot, const Emitter *emitter, int segment)
{
    const EmitterTraits *traits = emitter->traits;
    Vec3 place = traits->shape ? vec3_add(emitter->motion.place, traits->shape->centre)
                               : emitter->motion.place;
    scan->x[slot] = (float)place.x;
    scan->y[slot] = (float)place.y;
    scan->z[slot] = (float)place.z;
    double speed = traits->journey ? journey_top_speed(traits->journey) : 0;
    // The margins cover what floats lose in a sum, and far from the origin.
    scan->growth[slot] = (float)(1.1 * speed * GROWTH_TICKS * segment);
    scan->has_travellers |= speed > 0;
    double reach = traits->rolloff.max_distance + scan->growth[slot] +
                   (traits->shape ? traits->shape->radius : 0);
    scan->reach[slot] = reach + (reach + fabs(place.x) + fabs(place.y) + fabs(place.z)) * 3e-7;
    scan->count = MAX(scan->count, (slot / SCAN_STEP + 1) * SCAN_STEP);
}

// A share of them at each tick.
void scan_grow(Scan *scan, Frame tick)
{
    int first = (int)(tick % GROWTH_TICKS) * SCAN_STEP;
    for (; scan->has_travellers && first < scan->count; first += GROWTH_TICKS * SCAN_STEP) {
        float *restrict reach = scan->reach + first;
        float growth[SCAN_STEP];
        memcpy(growth, scan->growth + first, sizeof growth);
        for (int i = 0; i < SCAN_STEP; i++)
            reach[i] += growth[i];
    }
}

int scan_find(const Scan *scan, Vec3 listener, uint32_t *found)
{
    const float place[] = {(float)listener.x, (float)listener.y, (float)listener.z};
    return scan->cull->within_reach(scan->x, scan->y, scan->z, scan->reach, scan->count, place,
                                    found);
}
