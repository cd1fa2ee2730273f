#include "daemon/acoustics/routes/brick.h"

// In cells. A triangle this close to a centre cuts the links on both sides, or rounding could let
// both miss it.
static const double MARGIN = 0.002;

// One ray does for a row of four links, unless it meets something. Returns the links that are cut.
static Cells cut_row(const Level *level, Vec3 first, Vec3 direction, double size, int stride)
{
    Cells cut = 0;
    for (int link = 0; link < 4;) {
        Ray ray = {vec3_add(first, vec3_scale(direction, (link - MARGIN) * size)), direction,
                   (4 - link + 2 * MARGIN) * size};
        Hit hit;
        if (!level_nearest(level, ray, &hit))
            break;
        int skipped = (int)MAX(hit.distance / size - 2 * MARGIN, 0);
        link = MIN(link + skipped, 3);
        cut |= cells_of(link++ * stride);
    }
    return cut;
}

static Cells find_links(const Level *level, Vec3 first, double size, int axis)
{
    Cells links = ~(Cells)0;
    Vec3 direction = {axis == 0, axis == 1, axis == 2};
    for (Cells rows = cells_at_start(axis); rows; rows &= rows - 1) {
        int start = __builtin_ctzll(rows);
        Vec3 offset = {start & 3, start >> 2 & 3, start >> 4};
        links &= ~(cut_row(level, vec3_add(first, vec3_scale(offset, size)), direction, size,
                           cells_stride(axis))
                   << start);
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
    bool is_empty = !level_overlaps(level, box_grown(box, MARGIN * cell_size));
    for (int axis = 0; axis < 3; axis++)
        found.links[axis] = is_empty ? ~(Cells)0 : find_links(level, first, cell_size, axis);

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
