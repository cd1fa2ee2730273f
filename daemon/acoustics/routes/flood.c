#include "daemon/acoustics/routes/flood.h"

#include "daemon/acoustics/routes/leaf.h"
#include "daemon/base/heap.h"

enum { NONE = -1, LEAVES_PER_BRICK_MAX = 32 };

// In metres.
static const double LENGTH_MAX = 400;
static const double SHELL = 1;    // of air round the level, in which sound may pass it
static const double SLACK = 0.05; // a way that proves this little longer does not queue again

// A search is drawn this many times harder to its goal than it is held to the shortest way.
static const double EAGERNESS = 1.5;

typedef struct {
    double rank;
    int mark, anchor;
    int from; // the mark whose anchor this is; NONE once the seed is known to see the anchor
} Offer;

struct Flood {
    Grid *grid;
    Anchors anchors;
    Box limits, bounds;
    GArray *marks, *offers;
    GHashTable *marks_by_seed, *tried_faces;
    Vec3 goal;
    bool has_goal, is_cut_short;
    int reached;
};

static bool is_nearer(const Offer *a, const Offer *b)
{
    return a->rank < b->rank;
}

DEFINE_HEAP(offers, Offer, is_nearer)

static Mark *mark_at(const Flood *flood, int index)
{
    return &g_array_index(flood->marks, Mark, index);
}

static double units(const Flood *flood, double metres)
{
    return level_units(grid_level(flood->grid), metres);
}

static int find_mark(const Flood *flood, Cell seed)
{
    int index = GPOINTER_TO_INT(g_hash_table_lookup(flood->marks_by_seed, cell_key(seed))) - 1;
    return index != NONE && cell_equal(mark_at(flood, index)->seed, seed) ? index : NONE;
}

const Mark *flood_mark(const Flood *flood, Cell seed)
{
    int index = find_mark(flood, seed);
    return index != NONE && mark_at(flood, index)->anchor != NO_ANCHOR ? mark_at(flood, index)
                                                                       : NULL;
}

static int make_mark(Flood *flood, Cell seed)
{
    int index = find_mark(flood, seed);
    if (index != NONE)
        return index;
    Mark mark = {seed, grid_centre(flood->grid, seed), .anchor = NO_ANCHOR, .offered = NO_ANCHOR};
    g_array_append_val(flood->marks, mark);
    g_hash_table_insert(flood->marks_by_seed, cell_key(seed), GINT_TO_POINTER(flood->marks->len));
    return (int)flood->marks->len - 1;
}

static double rank_of(const Flood *flood, int anchor, Vec3 place)
{
    return anchors_cost_to(&flood->anchors, anchor, place) +
           (flood->has_goal ? EAGERNESS * vec3_distance(place, flood->goal) : 0);
}

static void offer(Flood *flood, int mark, int anchor, int from)
{
    GArray *heap = flood->offers;
    g_array_set_size(heap, heap->len + 1);
    offers_push((Offer *)heap->data, (int)heap->len - 1,
                (Offer){rank_of(flood, anchor, mark_at(flood, mark)->place), mark, anchor, from});
}

static double next_rank(const Flood *flood)
{
    return flood->offers->len ? g_array_index(flood->offers, Offer, 0).rank : INFINITY;
}

static Offer take_offer(Flood *flood)
{
    Offer *heap = (Offer *)flood->offers->data, best = heap[0];
    int left = (int)flood->offers->len - 1;
    offers_replace_top(heap, left, heap[left]);
    g_array_set_size(flood->offers, left);
    return best;
}

// Offers the regions round the path's end a way by it.
static void offer_entries(Flood *flood, int anchor)
{
    Cell cells[ENTRIES_MAX];
    g_autoptr(Route) stem = g_array_copy(flood->anchors.path);
    int count = grid_entries(flood->grid, route_end(stem)->point, cells);
    for (int i = 0; i < count; i++) {
        Cell seed = grid_seed(flood->grid, cells[i]);
        route_copy(flood->anchors.path, stem);
        route_add(flood->anchors.path, grid_centre(flood->grid, cells[i]));
        if (!flood_mark(flood, seed) && anchors_walk_path(&flood->anchors, cells[i], seed))
            offer(flood, make_mark(flood, seed), anchors_pull_path(&flood->anchors, anchor), NONE);
    }
}

bool flood_lay_path(Flood *flood, const Mark *from, Cell to)
{
    anchors_begin_path(&flood->anchors, from->anchor);
    route_add(flood->anchors.path, from->place);
    return anchors_walk_path(&flood->anchors, from->seed, to);
}

// Finds a cell of the region that is in sight from the point.
static bool find_entry(Flood *flood, Cell seed, Vec3 point, Cell *entry)
{
    Cell cells[ENTRIES_MAX];
    for (int i = grid_entries(flood->grid, point, cells); i-- > 0;) {
        *entry = cells[i];
        if (cell_equal(grid_seed(flood->grid, *entry), seed))
            return true;
    }
    return false;
}

static void try_leaf(Flood *flood, Mark from, int geometry, int face)
{
    const Level *level = grid_level(flood->grid);
    gpointer key = GINT_TO_POINTER(2 * geometry + face);
    if (g_hash_table_contains(flood->tried_faces, key))
        return;
    Vec3 before = leaf_forecourt(level, geometry, face), way[LEAF_WAY_POINTS];
    Cell entry;
    if (!find_entry(flood, from.seed, before, &entry))
        return;
    g_hash_table_add(flood->tried_faces, key);
    for (int rim = 0; rim < LEAF_RIMS; rim++) {
        leaf_way_round(level, geometry, face, rim, way);
        if (!leaf_way_is_clear(level, way) || !flood_lay_path(flood, &from, entry))
            continue;
        route_add(flood->anchors.path, before);
        for (int i = 0; i < LEAF_WAY_POINTS; i++)
            route_add(flood->anchors.path, way[i]);
        route_add(flood->anchors.path, leaf_forecourt(level, geometry, !face));
        offer_entries(flood, from.anchor);
    }
}

static void reach(Flood *flood, int index, int anchor)
{
    Mark *mark = mark_at(flood, index);
    mark->anchor = anchor;
    mark->cost = anchors_cost_to(&flood->anchors, anchor, mark->place);
    const Mark from = *mark;
    flood->bounds = box_including(flood->bounds, from.place);
    flood->reached++;

    Cell seeds[NEIGHBOURS_MAX];
    for (int i = flood_neighbours(flood, from.seed, seeds); i-- > 0;) {
        int next = make_mark(flood, seeds[i]);
        mark = mark_at(flood, next);
        if (mark->anchor == NO_ANCHOR && mark->offered != anchor)
            offer(flood, next, mark->offered = anchor, index);
    }
    if (!grid_is_by_leaf(flood->grid, from.seed))
        return;
    int leaves[LEAVES_PER_BRICK_MAX];
    int count = leaves_within(grid_level(flood->grid), grid_leaf_box(flood->grid, from.seed),
                              leaves, LEAVES_PER_BRICK_MAX);
    for (int i = 0; i < 2 * count; i++)
        try_leaf(flood, from, leaves[i / 2], i % 2);
}

// The anchor that an offer really leads to, or NO_ANCHOR.
static int prove(Flood *flood, const Offer *taken)
{
    const Mark *mark = mark_at(flood, taken->mark);
    anchors_begin_path(&flood->anchors, taken->anchor);
    return anchors_lead_path(&flood->anchors, mark->place) ||
                   flood_lay_path(flood, mark_at(flood, taken->from), mark->seed)
               ? anchors_pull_path(&flood->anchors, taken->anchor)
               : NO_ANCHOR;
}

static bool can_spread(Flood *flood)
{
    flood->is_cut_short |=
        flood->offers->len &&
        (flood->reached >= FLOOD_REGIONS_MAX || flood->anchors.each->len > ANCHORS_MAX ||
         (!flood->has_goal && next_rank(flood) > units(flood, LENGTH_MAX)));
    return flood->offers->len && !flood->is_cut_short;
}

// Returns the region that it has reached, or NULL.
static const Mark *take_step(Flood *flood)
{
    Offer taken = take_offer(flood);
    Mark *mark = mark_at(flood, taken.mark);
    if (mark->anchor != NO_ANCHOR)
        return NULL;
    int anchor = taken.from == NONE ? taken.anchor : prove(flood, &taken);
    if (anchor == NO_ANCHOR ||
        rank_of(flood, anchor, mark->place) > taken.rank + units(flood, SLACK)) {
        mark->offered = NO_ANCHOR;
        if (anchor != NO_ANCHOR)
            offer(flood, taken.mark, anchor, NONE);
        return NULL;
    }
    reach(flood, taken.mark, anchor);
    return mark_at(flood, taken.mark);
}

Vec3 flood_within_limits(const Flood *flood, Vec3 point)
{
    return box_nearest(box_grown(flood->limits, -units(flood, SHELL) / 2), point);
}

Flood *flood_new(Grid *grid, Vec3 origin, const Vec3 *goal, const Flood *elder)
{
    const Level *level = grid_level(grid);
    Flood *flood = g_new(Flood, 1);
    *flood = (Flood){grid,
                     anchors_new(grid, origin, elder ? &elder->anchors : NULL),
                     box_grown(level_bounds(level), level_units(level, SHELL)),
                     {origin, origin},
                     g_array_new(FALSE, FALSE, sizeof(Mark)),
                     g_array_new(FALSE, FALSE, sizeof(Offer)),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL),
                     goal ? *goal : origin,
                     goal != NULL};
    if (!level->nodes)
        return flood;
    anchors_begin_path(&flood->anchors, 0);
    route_add(flood->anchors.path, flood_within_limits(flood, origin));
    offer_entries(flood, 0);
    return flood;
}

void flood_free(Flood *flood)
{
    anchors_clear(&flood->anchors);
    g_array_unref(flood->marks);
    g_array_unref(flood->offers);
    g_hash_table_unref(flood->marks_by_seed);
    g_hash_table_unref(flood->tried_faces);
    g_free(flood);
}

Anchors *flood_anchors(Flood *flood)
{
    return &flood->anchors;
}

Vec3 flood_origin(const Flood *flood)
{
    return anchor_at(&flood->anchors, 0)->corner.point;
}

uint64_t flood_version(const Flood *flood)
{
    return flood->anchors.version;
}

Box flood_bounds(const Flood *flood)
{
    return box_grown(flood->bounds, units(flood, 2 * BRICK_CELLS * CELL_METRES));
}

int flood_reached(const Flood *flood)
{
    return flood->reached;
}

bool flood_is_complete(const Flood *flood)
{
    return flood->offers->len == 0;
}

bool flood_spread(Flood *flood, double length, int *budget)
{
    while (can_spread(flood) && next_rank(flood) <= length) {
        if (*budget <= 0)
            return false;
        *budget -= take_step(flood) != NULL;
    }
    return true;
}

const Mark *flood_step(Flood *flood)
{
    const Mark *mark = NULL;
    while (!mark && can_spread(flood))
        mark = take_step(flood);
    return mark;
}

double flood_front(Flood *flood)
{
    return can_spread(flood) ? next_rank(flood) : INFINITY;
}

Entries flood_entries(const Flood *flood, Vec3 point)
{
    Entries entries;
    entries.count = flood->marks->len ? grid_entries(flood->grid, flood_within_limits(flood, point),
                                                     entries.cells)
                                      : 0;
    for (int i = 0; i < entries.count; i++)
        entries.seeds[i] = grid_seed(flood->grid, entries.cells[i]);
    return entries;
}

double flood_cost(const Flood *flood, const Entries *entries)
{
    double least = INFINITY;
    for (int i = 0; i < entries->count; i++) {
        const Mark *mark = flood_mark(flood, entries->seeds[i]);
        least = mark ? MIN(least, mark->cost) : least;
    }
    return least;
}

int flood_neighbours(const Flood *flood, Cell cell, Cell seeds[NEIGHBOURS_MAX])
{
    return grid_neighbours(flood->grid, cell, &flood->limits, seeds);
}
