// Taut ways from one origin, as a tree. An anchor is a corner of them, and stands for the way that
// ends there. A new way is laid loosely from an anchor, as the *path*, and then pulled taut.
#pragma once

#include "daemon/acoustics/routes/grid.h"

enum { NO_ANCHOR = -1, ANCHORS_MAX = 32768 };

typedef struct {
    Corner corner;
    int parent;
    double cost; // the way's length, and the weight of its gaps
} Anchor;

typedef struct {
    Grid *grid;
    uint64_t version;     // of the level in which they began
    GArray *each;         // the origin is the first
    GHashTable *openings; // in thousandths, plus 1, by where the corner is
    Route *path;
} Anchors;

// They learn what they can from `elder`, which may be NULL.
Anchors anchors_new(Grid *grid, Vec3 origin, const Anchors *elder);
void anchors_clear(Anchors *anchors);

static inline Anchor *anchor_at(const Anchors *anchors, int index)
{
    return &g_array_index(anchors->each, Anchor, index);
}

static inline double anchors_cost_to(const Anchors *anchors, int anchor, Vec3 point)
{
    return anchor_at(anchors, anchor)->cost +
           vec3_distance(anchor_at(anchors, anchor)->corner.point, point);
}

void anchors_begin_path(Anchors *anchors, int anchor);
// Leads the path straight on to the point. False, with the path as it was, if that is hidden.
bool anchors_lead_path(Anchors *anchors, Vec3 point);
// Leads the path on from the centre of one cell to that of another.
bool anchors_walk_path(Anchors *anchors, Cell from, Cell to);
// Pulls the path, which began at `anchor`, taut. Returns the anchor that its end then sees.
int anchors_pull_path(Anchors *anchors, int anchor);

// From the origin to the anchor, and on to the point. NULL if that has too many corners.
Route *anchors_route(const Anchors *anchors, int anchor, Vec3 point);
