// Where sound can go, coarsely.
//
// Space is cut into cells of 0.5 m, and a link joins two neighbours unless a triangle lies between
// their centres. So a wall of no thickness seals, and a doorway keeps its width. Cells come in
// bricks of 4 x 4 x 4, and a region is a set of cells in one brick that links join. Bricks are
// worked out when first asked for, so the world may be of any size.
#pragma once

#include "daemon/acoustics/routes/route.h"

#define CELL_METRES 0.5

enum { BRICK_CELLS = 4, BRICKS_MAX = 1 << 17, NEIGHBOURS_MAX = 96, ENTRIES_MAX = 8 };

// A region goes by its seed: the one of its cells that is nearest to its brick's centre.
typedef struct {
    int64_t at[3];
} Cell;

static inline bool cell_equal(Cell a, Cell b)
{
    return a.at[0] == b.at[0] && a.at[1] == b.at[1] && a.at[2] == b.at[2];
}

// Differs for any two that are fewer than 1024 apart on each axis.
static inline gpointer cell_key(Cell cell)
{
    return GUINT_TO_POINTER((uint32_t)(cell.at[0] & 0x7ff) << 21 |
                            (uint32_t)(cell.at[1] & 0x3ff) << 11 | (uint32_t)(cell.at[2] & 0x7ff));
}

typedef struct Grid Grid;

Grid *grid_new(const Level *level);
void grid_free(Grid *grid);

// Takes a later level, and forgets the bricks in which that differs.
void grid_update(Grid *grid, const Level *level);
const Level *grid_level(const Grid *grid);
// Whether anything has come, gone or moved in the box since the level of that version. With
// `only_sudden`, what has merely crept or swung does not count, unless that has opened a door.
bool grid_has_changed(const Grid *grid, uint64_t version, Box box, bool only_sudden);
// Whether more has changed since then than it can keep track of.
bool grid_is_busy(const Grid *grid, uint64_t version);
// Forgets the bricks that have gone longest unused, if there are over BRICKS_MAX.
void grid_trim(Grid *grid);

Vec3 grid_centre(const Grid *grid, Cell cell);
Cell grid_seed(Grid *grid, Cell cell);
// Cells near a point that are in sight from it, of a different region each. Returns how many.
int grid_entries(Grid *grid, Vec3 point, Cell cells[ENTRIES_MAX]);
// The seeds of the regions that links join to a cell's, in bricks that reach into `bounds`.
int grid_neighbours(Grid *grid, Cell cell, const Box *bounds, Cell seeds[NEIGHBOURS_MAX]);
// Adds loose corners that lead by links from one cell to another, in the same region or a
// neighbour. The first cell is not added. False if there is no such way.
bool grid_walk(Grid *grid, Cell from, Cell to, Route *route);
// Whether a leaf (see leaf.h) is near the cell's brick, and the box that the middles of such are
// in.
bool grid_is_by_leaf(Grid *grid, Cell cell);
Box grid_leaf_box(const Grid *grid, Cell cell);
