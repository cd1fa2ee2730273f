#include "daemon/acoustics/routes/brick.h"

// In cells. A triangle this close to a centre cuts the links on both sides, or rounding could let
// both miss it.
static const double MARGIN = 0.002;

// One ray does for a row of four links, unless it meets something. It then goes on from the next.
static Cells find_links(const Level *level, Box box, Vec3 first, double size, int axis)
{
    Vec3 direction = {axis == 0, axis == 1, axis == 2};
    int starts[BUNDLE_RAYS], passed[BUNDLE_RAYS] = {0}; // each row's first cell, and its links done
    Cells links = ~(Cells)0, rows = cells_at_start(axis);
    for (int row = 0; rows; rows &= rows - 1)
        starts[row++] = __builtin_ctzll(rows);
    for (unsigned going = (1U << BUNDLE_RAYS) - 1; going;) {
        Bundle bundle;
        for (int row = 0; row < BUNDLE_RAYS; row++) {
            Vec3 cell = {starts[row] & 3, starts[row] >> 2 & 3, starts[row] >> 4};
            cell = vec3_add(cell, vec3_scale(direction, passed[row] - MARGIN));
            bundle.rays[row] = (Ray){vec3_add(first, vec3_scale(cell, size)), direction,
                                     going >> row & 1 ? (4 - passed[row] + 2 * MARGIN) * size : 0};
        }
        going = level_shorten(level, box, &bundle);
        for (unsigned met = going; met; met &= met - 1) {
            int row = __builtin_ctz(met);
            int link =
                MIN(passed[row] + (int)MAX(bundle.rays[row].length / size - 2 * MARGIN, 0), 3);
            links &= ~cells_of(starts[row] + link * cells_stride(axis));
            passed[row] = link + 1;
            going &= ~((unsigned)(link == 3) << row);
        }
    }
    return links;
}

Cells brick_spread(const Brick *brick, Cells cells)
{
    Cells spread = cells;
    for (int axis = 0; axis < 3; axis++) {
        int stride = cells_stride(axis);
        Cells inner = brick->links[axis] & ~(cells_at_start(axis) << 3 * stride);
        spread |= (cells & inner) << stride | (cells >> stride & inner);
    }
    return spread;
}

Brick *brick_new(const Level *level, Vec3 first, double cell_size)
{
    Brick found = {0};
    Box box = {first, vec3_add(first, vec3_scale((Vec3){4, 4, 4}, cell_size))};
    box = box_grown(box, MARGIN * cell_size);
    bool is_empty = !level_overlaps(level, box);
    for (int axis = 0; axis < 3; axis++)
        found.links[axis] = is_empty ? ~(Cells)0 : find_links(level, box, first, cell_size, axis);

    Cells regions[64];
    for (Cells left = ~(Cells)0; left; left &= ~regions[found.region_count++]) {
        Cells region = 0;
        for (Cells grown = left & -left; grown != region; grown = brick_spread(&found, region))
            region = grown;
        regions[found.region_count] = region;
    }
    Brick *brick = g_malloc(sizeof(Brick) + found.region_count * sizeof(Cells));
    *brick = found;
    memcpy(brick->regions, regions, found.region_count * sizeof(Cells));
    return brick;
}

int cells_seed(Cells cells)
{
    // The cells that are on none of the brick's faces, and on at most one, and two.
    static const Cells shells[] = {0x0000066006600000, 0x06606ff66ff60660, 0x6ff6ffffffff6ff6};
    for (size_t i = 0; i < G_N_ELEMENTS(shells); i++)
        if (cells & shells[i])
            return __builtin_ctzll(cells & shells[i]);
    return __builtin_ctzll(cells);
}

Cells brick_region_of(const Brick *brick, int index)
{
    const Cells *region = brick->regions;
    while (!(*region & cells_of(index)))
        region++;
    return *region;
}
