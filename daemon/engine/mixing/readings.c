#include "daemon/engine/mixing/readings.h"

#include <stdlib.h>

#include "daemon/base/memory.h"

// With one output, only voices with several paths need a row. What finds none is read again.
enum { ROWS_LEAST = 256, ROWS_MOST = 2048 };

bool readings_init(Readings *readings, const EngineConfig *config)
{
    int room = config->output_count > 1 ? CLAMP(config->voices, ROWS_LEAST, ROWS_MOST) : ROWS_LEAST;
    uint32_t slots = 1U << g_bit_storage(2 * room - 1);
    *readings = (Readings){memory_resident(slots, sizeof(ReadingSlot)), slots - 1,
                           memory_resident(room, sizeof *readings->rows), .room = room};
    return readings->slots && readings->rows;
}

void readings_clear(Readings *readings)
{
    free(readings->slots);
    free(readings->rows);
}

static bool are_alike(const Reading *a, const Reading *b)
{
    return a->sample == b->sample && a->index == b->index && a->channel == b->channel &&
           a->stride.fraction == b->stride.fraction && a->stride.step == b->stride.step &&
           a->stride.accel == b->stride.accel && a->interpolator == b->interpolator &&
           a->is_looping == b->is_looping;
}

static uint32_t hash(const Reading *reading)
{
    uint64_t sum = (uintptr_t)reading->sample + reading->channel +
                   ((uint64_t)reading->index << 20) + reading->stride.fraction +
                   ((uint64_t)reading->stride.step << 8);
    return sum * UINT64_C(0x9E3779B97F4A7C15) >> 40;
}

float *readings_find(Readings *readings, const Reading *reading, bool *is_new)
{
    uint32_t place = hash(reading);
    ReadingSlot *slot;
    do
        slot = &readings->slots[place++ & readings->mask];
    while (slot->block == readings->block && !are_alike(&slot->reading, reading));
    *is_new = slot->block != readings->block;
    if (*is_new && readings->count == readings->room)
        return NULL;
    if (*is_new)
        *slot = (ReadingSlot){readings->block, *reading, readings->rows[readings->count++]};
    return slot->row;
}
