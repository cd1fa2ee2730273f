#include "daemon/acoustics/routes/grid.h"

#include "daemon/acoustics/routes/brick.h"
#include "daemon/acoustics/routes/leaf.h"

enum { CHANGES_KEPT = 256, LEAVES_TRIED_MAX = 32 };

// In cells. Levels are drawn in round numbers, which the centres keep away from.
static const double OFFSETS[3] = {0.4571, 0.5377, 0.4219};
static const double SUDDEN_METRES = 0.3; // geometry that goes further at once has jumped

typedef struct {
    uint64_t version; // the first that has it
    Box box;
    bool is_sudden;
} Change;

struct Grid {
    Level *level;
    double size; // of a cell
    GHashTable *bricks;
    uint32_t trims;
    Box explored;                 // holds every brick
    Change changes[CHANGES_KEPT]; // a ring
    uint64_t change_count;
};

// A set of cells in one brick.
typedef struct {
    const Brick *brick;
    Cells cells;
} Patch;

Grid *grid_new(const Level *level)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){level_ref(level), level_units(level, CELL_METRES),
                   g_hash_table_new_full(NULL, NULL, NULL, g_free), .explored = box_empty()};
    return grid;
}

void grid_free(Grid *grid)
{
    level_free(grid->level);
    g_hash_table_unref(grid->bricks);
    g_free(grid);
}

const Level *grid_level(const Grid *grid)
{
    return grid->level;
}

Vec3 grid_centre(const Grid *grid, Cell cell)
{
    double xyz[3];
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = ((double)cell.at[axis] + OFFSETS[axis]) * grid->size;
    return vec3_from(xyz);
}

// The last whose centre is not beyond the point, on each axis.
static Cell cell_below(const Grid *grid, Vec3 point)
{
    double xyz[3];
    vec3_store(xyz, point);
    Cell cell;
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] =
            (int64_t)fmax(fmin(floor(xyz[axis] / grid->size - OFFSETS[axis]), 1e18), -1e18);
    return cell;
}

static Cell brick_place_of(Cell cell)
{
    return (Cell){{cell.at[0] >> 2, cell.at[1] >> 2, cell.at[2] >> 2}};
}

static int index_of(Cell cell)
{
    return (int)((cell.at[0] & 3) | (cell.at[1] & 3) << 2 | (cell.at[2] & 3) << 4);
}

static Cell cell_in(const int64_t *brick, int index)
{
    return (Cell){
        {brick[0] * 4 + (index & 3), brick[1] * 4 + (index >> 2 & 3), brick[2] * 4 + (index >> 4)}};
}

// It covers the links that lead on to the next bricks.
static Box box_of(const Grid *grid, const int64_t *brick)
{
    Vec3 first = grid_centre(grid, cell_in(brick, 0));
    return (Box){first, vec3_add(first, vec3_scale((Vec3){4, 4, 4}, grid->size))};
}

static double leaf_reach(const Grid *grid)
{
    return level_units(grid->level, LEAF_FORECOURT + CELL_METRES);
}

Box grid_leaf_box(const Grid *grid, Cell cell)
{
    return box_grown(box_of(grid, brick_place_of(cell).at), leaf_reach(grid));
}

static const Brick *brick_at(Grid *grid, Cell place)
{
    Brick *brick = g_hash_table_lookup(grid->bricks, cell_key(place));
    if (!brick || memcmp(brick->at, place.at, sizeof place.at) != 0) {
        Box box = box_of(grid, place.at);
        brick = brick_new(grid->level, box.low, grid->size);
        grid->explored = box_joined(grid->explored, box);
        memcpy(brick->at, place.at, sizeof place.at);
        brick->is_by_leaf =
            leaves_within(grid->level, box_grown(box, leaf_reach(grid)), &(int){0}, 1);
        g_hash_table_insert(grid->bricks, cell_key(place), brick);
    }
    brick->used_at = grid->trims;
    return brick;
}

static Patch region_of(Grid *grid, Cell cell)
{
    const Brick *brick = brick_at(grid, brick_place_of(cell));
    return (Patch){brick, brick_region_of(brick, index_of(cell))};
}

Cell grid_seed(Grid *grid, Cell cell)
{
    Patch region = region_of(grid, cell);
    return cell_in(region.brick->at, cells_seed(region.cells));
}

bool grid_is_by_leaf(Grid *grid, Cell cell)
{
    return brick_at(grid, brick_place_of(cell))->is_by_leaf;
}

// Those of the cube of `side` cells about the point.
static int find_entries(Grid *grid, Vec3 point, int side, Cell cells[ENTRIES_MAX])
{
    Cell below = cell_below(grid, point), seeds[ENTRIES_MAX];
    int count = 0;
    for (int i = 0; i < side * side * side && count < ENTRIES_MAX; i++) {
        int steps[] = {i % side, i / side % side, i / side / side}, known = 0;
        for (int axis = 0; axis < 3; axis++)
            cells[count].at[axis] = below.at[axis] + steps[axis] + 1 - side / 2;
        seeds[count] = grid_seed(grid, cells[count]);
        while (!cell_equal(seeds[known], seeds[count]))
            known++;
        count +=
            known == count && leg_is_clear(grid->level, point, grid_centre(grid, cells[count]));
    }
    return count;
}

int grid_entries(Grid *grid, Vec3 point, Cell cells[ENTRIES_MAX])
{
    int count = find_entries(grid, point, 2, cells);
    return count ? count : find_entries(grid, point, 4, cells);
}

static Cell next_place(const Brick *brick, int axis, int step)
{
    Cell place = {{brick->at[0], brick->at[1], brick->at[2]}};
    place.at[axis] += step;
    return place;
}

// The cells of the next brick along an axis, or with `step` -1 the last, that links join to these.
static Patch cross(Grid *grid, Patch from, int axis, int step)
{
    int across = 3 * cells_stride(axis);
    Cells face = cells_at_start(axis);
    Cells cells = step > 0 ? (from.cells & from.brick->links[axis]) >> across & face
                           : (from.cells & face) << across;
    if (!cells)
        return (Patch){0};
    const Brick *next = brick_at(grid, next_place(from.brick, axis, step));
    return (Patch){next, step > 0 ? cells : cells & next->links[axis]};
}

int grid_neighbours(Grid *grid, Cell cell, const Box *bounds, Cell seeds[NEIGHBOURS_MAX])
{
    Patch region = region_of(grid, cell);
    Box own = box_of(grid, region.brick->at);
    // The room for more bricks each way.
    const double room[] = {bounds->high.x - own.high.x, own.low.x - bounds->low.x,
                           bounds->high.y - own.high.y, own.low.y - bounds->low.y,
                           bounds->high.z - own.high.z, own.low.z - bounds->low.z};
    int count = 0;
    for (int side = 0; side < 6; side++) {
        Patch next =
            room[side] >= 0 ? cross(grid, region, side / 2, side % 2 ? -1 : 1) : (Patch){0};
        while (next.cells) {
            Cells found = brick_region_of(next.brick, __builtin_ctzll(next.cells));
            seeds[count++] = cell_in(next.brick->at, cells_seed(found));
            next.cells &= ~found;
        }
    }
    return count;
}

// Adds the shortest way within a brick to the nearest of `goals`. Returns which that is, or -1.
static int walk_within(const Grid *grid, int from, Patch goals, Route *route)
{
    Cells rings[64] = {goals.cells};
    int steps = 0;
    for (; !(rings[steps] & cells_of(from)); steps++) {
        if (steps == 63 || route->len + steps + 4 > ROUTE_POINTS_MAX)
            return -1;
        rings[steps + 1] = brick_spread(goals.brick, rings[steps]);
    }
    while (steps-- > 0) {
        from = cells_seed(brick_spread(goals.brick, cells_of(from)) & rings[steps]);
        route_add(route, grid_centre(grid, cell_in(goals.brick->at, from)));
    }
    return from;
}

bool grid_walk(Grid *grid, Cell from, Cell to, Route *route)
{
    Patch goal = region_of(grid, to);
    for (int axis = 0; axis < 3; axis++) {
        int step = (int)CLAMP(goal.brick->at[axis] - (from.at[axis] >> 2), -1, 1);
        if (!step)
            continue;
        Patch doors = cross(grid, goal, axis, -step);
        int door = doors.cells ? walk_within(grid, index_of(from), doors, route) : -1;
        if (door < 0)
            return false;
        from = cell_in(doors.brick->at, door);
        from.at[axis] += step;
        route_add(route, grid_centre(grid, from));
    }
    return walk_within(grid, index_of(from), (Patch){goal.brick, cells_of(index_of(to))}, route) >=
           0;
}

typedef struct {
    const Grid *grid;
    Box box;
} Clearing;

static gboolean is_in_clearing(gpointer key G_GNUC_UNUSED, gpointer brick, gpointer data)
{
    const Clearing *clearing = data;
    Box box = box_of(clearing->grid, ((Brick *)brick)->at);
    return box_overlaps(&box, &clearing->box);
}

static void forget_bricks(Grid *grid, Box box, bool is_leaf)
{
    box = box_grown(box, is_leaf ? leaf_reach(grid) : grid->size / 2);
    if (!box_overlaps(&box, &grid->explored))
        return;
    Cell low = brick_place_of(cell_below(grid, box.low));
    Cell high = brick_place_of(cell_below(grid, box.high)), at;
    double count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (double)(high.at[axis] - low.at[axis] + 1);
    if (count > g_hash_table_size(grid->bricks)) {
        g_hash_table_foreach_remove(grid->bricks, is_in_clearing, &(Clearing){grid, box});
        return;
    }
    for (at.at[0] = low.at[0]; at.at[0] <= high.at[0]; at.at[0]++)
        for (at.at[1] = low.at[1]; at.at[1] <= high.at[1]; at.at[1]++)
            for (at.at[2] = low.at[2]; at.at[2] <= high.at[2]; at.at[2]++)
                g_hash_table_remove(grid->bricks, cell_key(at));
}

static void note_change(Grid *grid, Box box, uint64_t version, bool is_sudden, bool is_leaf)
{
    grid->changes[grid->change_count++ % CHANGES_KEPT] = (Change){version, box, is_sudden};
    forget_bricks(grid, box, is_leaf);
}

void grid_update(Grid *grid, const Level *level)
{
    if (level->version <= grid->level->version)
        return;
    for (int i = 0, leaves = 0; i < MAX(level->count, grid->level->count); i++) {
        const Obstacle *was = level_obstacle(grid->level, i), *now = level_obstacle(level, i);
        if (was && now ? obstacle_stands_as(was, now) : was == now)
            continue;
        bool is_sudden = !was || !now || was->mesh != now->mesh ||
                         fmax(vec3_distance(was->bounds.low, now->bounds.low),
                              vec3_distance(was->bounds.high, now->bounds.high)) >
                             level_units(level, SUDDEN_METRES);
        bool is_leaf =
            (was && obstacle_is_leaf(was, level)) || (now && obstacle_is_leaf(now, level));
        if (!is_sudden) {
            bool has_opened =
                is_leaf && leaves++ < LEAVES_TRIED_MAX && leaf_has_opened(grid->level, level, i);
            note_change(grid, box_joined(was->bounds, now->bounds), level->version, has_opened,
                        is_leaf);
            continue;
        }
        if (was)
            note_change(grid, was->bounds, level->version, true, is_leaf);
        if (now)
            note_change(grid, now->bounds, level->version, true, is_leaf);
    }
    level_free(grid->level);
    grid->level = level_ref(level);
}

bool grid_is_busy(const Grid *grid, uint64_t version)
{
    return grid->changes[grid->change_count % CHANGES_KEPT].version > version;
}

bool grid_has_changed(const Grid *grid, uint64_t version, Box box, bool only_sudden)
{
    for (uint64_t age = 1; age <= grid->change_count; age++) {
        const Change *change = &grid->changes[(grid->change_count - age) % CHANGES_KEPT];
        if (age > CHANGES_KEPT)
            return !only_sudden;
        if (change->version <= version)
            return false;
        if ((change->is_sudden || !only_sudden) && box_overlaps(&change->box, &box))
            return true;
    }
    return false;
}

static gboolean is_unused(gpointer key G_GNUC_UNUSED, gpointer brick, gpointer grid)
{
    return ((Brick *)brick)->used_at != ((Grid *)grid)->trims;
}

// Each trim keeps what has been used since the last.
void grid_trim(Grid *grid)
{
    for (; g_hash_table_size(grid->bricks) > BRICKS_MAX; grid->trims++)
        g_hash_table_foreach_remove(grid->bricks, is_unused, grid);
}
