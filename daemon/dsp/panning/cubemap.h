// A grid over all directions that takes no trigonometry to look up: each face of a cube is cut into
// `side` by `side` square cells. The corners of the cells are its nodes.
#pragma once

#include "daemon/base/vec3.h"

enum { CUBE_FACES = 6 };

typedef struct {
    int face, row, column;
    float down, across; // the place within the cell, from 0 to 1
} CubeCell;

// Any three numbers give a cell that exists.
static inline CubeCell cubemap_find(const float direction[3], int side)
{
    float x = fabsf(direction[0]), y = fabsf(direction[1]), z = fabsf(direction[2]);
    int axis = x > y ? 0 : 1;
    axis = z >= (x > y ? x : y) ? 2 : axis;
    float half = side / 2.0F, scale = half / (fabsf(direction[axis]) + 1e-20F);
    float row = half + scale * direction[axis == 0 ? 1 : 0];
    float column = half + scale * direction[axis == 2 ? 1 : 2];
    row = row > 0 ? row : 0;
    column = column > 0 ? column : 0;
    CubeCell cell = {
        .face = 2 * axis + (direction[axis] < 0),
        .row = (int)(row < side - 1 ? row : side - 1),
        .column = (int)(column < side - 1 ? column : side - 1),
    };
    cell.down = row - cell.row;
    cell.across = column - cell.column;
    return cell;
}

// The unit direction of a node. Its row and column go from 0 to `side`.
static inline Vec3 cubemap_node(int face, int row, int column, int side)
{
    int axis = face / 2;
    double xyz[3];
    xyz[axis] = face % 2 ? -1 : 1;
    xyz[axis == 0 ? 1 : 0] = 2.0 * row / side - 1;
    xyz[axis == 2 ? 1 : 2] = 2.0 * column / side - 1;
    return vec3_unit(vec3_from(xyz));
}
