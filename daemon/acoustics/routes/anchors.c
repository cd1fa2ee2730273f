#include "daemon/acoustics/routes/anchors.h"

#include "daemon/acoustics/routes/gap.h"
#include "daemon/acoustics/routes/wrap.h"

// In metres.
static const double OPENING_CELL = 0.4; // corners within one of these have one opening
static const double LENGTH_PER_DB = 1;  // what a gap's loss weighs against a way's length

Anchors anchors_new(Grid *grid, Vec3 origin, const Anchors *elder)
{
    uint64_t version = grid_level(grid)->version;
    bool inherits =
        elder && elder->version == version && g_hash_table_size(elder->openings) < ANCHORS_MAX;
    Anchors anchors = {grid, version, g_array_new(FALSE, FALSE, sizeof(Anchor)),
                       inherits ? g_hash_table_ref(elder->openings) : g_hash_table_new(NULL, NULL),
                       route_new()};
    Anchor root = {corner_loose(origin), NO_ANCHOR};
    g_array_append_val(anchors.each, root);
    return anchors;
}

void anchors_clear(Anchors *anchors)
{
    g_array_unref(anchors->each);
    g_hash_table_unref(anchors->openings);
    g_array_unref(anchors->path);
}

void anchors_begin_path(Anchors *anchors, int anchor)
{
    g_array_set_size(anchors->path, 0);
    route_add(anchors->path, anchor_at(anchors, anchor)->corner.point);
}

bool anchors_lead_path(Anchors *anchors, Vec3 point)
{
    if (!leg_is_clear(grid_level(anchors->grid), route_end(anchors->path)->point, point))
        return false;
    route_add(anchors->path, point);
    return true;
}

bool anchors_walk_path(Anchors *anchors, Cell from, Cell to)
{
    return anchors_lead_path(anchors, grid_centre(anchors->grid, to)) ||
           grid_walk(anchors->grid, from, to, anchors->path);
}

// Many ways pass each door frame, and flood after flood, so what is measured is kept.
static double opening_at(Anchors *anchors, guint index)
{
    const Level *level = grid_level(anchors->grid);
    Vec3 place =
        vec3_scale(route_at(anchors->path, index)->point, 1 / level_units(level, OPENING_CELL));
    gpointer key = cell_key((Cell){{llrint(place.x), llrint(place.y), llrint(place.z)}});
    int known = GPOINTER_TO_INT(g_hash_table_lookup(anchors->openings, key));
    if (!known) {
        known = 1 + (int)(1000 * corner_opening(anchors->path, index, level) + 0.5);
        g_hash_table_insert(anchors->openings, key, GINT_TO_POINTER(known));
    }
    return (known - 1) / 1000.0;
}

// The path goes back to an earlier anchor if it no longer presses on its first.
int anchors_pull_path(Anchors *anchors, int anchor)
{
    const Level *level = grid_level(anchors->grid);
    Route *path = anchors->path;
    route_wrap(path, level);
    const Anchor *first = anchor_at(anchors, anchor);
    if (first->parent != NO_ANCHOR &&
        !corner_presses(anchor_at(anchors, first->parent)->corner.point, &first->corner,
                        route_at(path, 1)->point)) {
        anchor = first->parent;
        g_array_prepend_val(path, anchor_at(anchors, anchor)->corner);
        route_wrap(path, level);
    }
    double narrowest = 1, unhindered = anchor_at(anchors, anchor)->cost;
    for (guint i = 1; i + 1 < path->len; i++) {
        narrowest = fmin(narrowest, opening_at(anchors, i));
        unhindered += vec3_distance(route_at(path, i - 1)->point, route_at(path, i)->point);
        double weight = narrowest < 1 ? -20 * log10(narrowest + 1e-4) * LENGTH_PER_DB : 0;
        Anchor next = {*route_at(path, i), anchor, unhindered + level_units(level, weight)};
        anchor = (int)anchors->each->len;
        g_array_append_val(anchors->each, next);
    }
    return anchor;
}

Route *anchors_route(const Anchors *anchors, int anchor, Vec3 point)
{
    guint count = 0;
    for (int each = anchor; each != NO_ANCHOR; each = anchor_at(anchors, each)->parent)
        count++;
    if (count >= ROUTE_POINTS_MAX * 3 / 4)
        return NULL;
    Route *route = g_array_set_size(route_new(), count);
    for (int each = anchor; each != NO_ANCHOR; each = anchor_at(anchors, each)->parent)
        *route_at(route, --count) = anchor_at(anchors, each)->corner;
    route_add(route, point);
    return route;
}
