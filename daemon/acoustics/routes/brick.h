// The links and regions of one brick. A set of its cells is 64 bits: cell x, y, z is bit
// x + 4 y + 16 z.
#pragma once

#include "daemon/acoustics/level.h"

typedef uint64_t Cells;

typedef struct {
    int64_t at[3];  // in bricks
    Cells links[3]; // the cells that are linked to the next along each axis, in this brick or not
    uint32_t used_at;
    bool is_by_leaf;
    uint8_t region_count;
    Cells regions[];
} Brick;

// `first` is the centre of cell 0. For g_free().
Brick *brick_new(const Level *level, Vec3 first, double cell_size);

static inline Cells cells_of(int index)
{
    return UINT64_C(1) << index;
}

// Those whose coordinate on the axis is 0.
static inline Cells cells_at_start(int axis)
{
    static const Cells starts[] = {0x1111111111111111, 0x000f000f000f000f, 0xffff};
    return starts[axis];
}

static inline int cells_stride(int axis)
{
    return 1 << 2 * axis;
}

// The one that is nearest to the brick's centre.
int cells_seed(Cells cells);
Cells brick_region_of(const Brick *brick, int index);
// With those that one link within the brick joins to them.
Cells brick_spread(const Brick *brick, Cells cells);
