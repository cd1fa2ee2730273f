#include "daemon/acoustics/routes/flood.h"

#include "daemon/acoustics/routes/gap.h"
#include "daemon/acoustics/routes/leaf.h"
#include "daemon/acoustics/routes/wrap.h"
#include "daemon/base/heap.h"

enum { NONE = -1, ANCHORS_MAX = 32768, LEAVES_PER_BRICK_MAX = 32, CANDIDATES_MAX = 6 };

// In metres.
static const double LENGTH_MAX = 400;
static const double SHELL = 1;          // of air round the level, in which sound may pass it
static const double NEIGHBOURLY = 2;    // how much further than a region its neighbours are
static const double OPENING_CELL = 0.4; // corners within one of these have one opening
static const double SLACK = 0.05;       // a way that proves this little longer does not queue again
static const double LENGTH_PER_DB = 1;  // what a gap's loss weighs against a way's length

// A search is drawn this many times harder to its goal than it is held to the shortest way.
static const double EAGERNESS = 1.5;

// The end of a taut way from the origin.
typedef struct {
    Corner corner;
    int parent;
    double cost; // the way's length, and the weight of its gaps
} Anchor;

// What is known of a region.
typedef struct {
    Cell seed;
    Vec3 place;
    double cost;
    int anchor;  // that its seed sees, or NONE until it is reached
    int offered; // the last that it has been offered
} Mark;

typedef struct {
    double rank;
    int mark, anchor;
    int from; // the mark whose anchor this is; NONE once the seed is known to see the anchor
} Offer;

struct Flood {
    Grid *grid;
    uint64_t version;
    Box limits, bounds;
    const Vec3 *goal; // or NULL
    GArray *anchors, *marks, *offers;
    GHashTable *marks_by_seed, *tried_faces;
    GHashTable *openings; // in thousandths, plus 1, by where the corner is
    Route *path;          // being worked on
    int reached;
    bool is_cut_short;
};

static bool is_nearer(const Offer *a, const Offer *b)
{
    return a->rank < b->rank;
}

DEFINE_HEAP(offers, Offer, is_nearer)

static Anchor *anchor_at(const Flood *flood, int index)
{
    return &g_array_index(flood->anchors, Anchor, index);
}

static Mark *mark_at(const Flood *flood, int index)
{
    return &g_array_index(flood->marks, Mark, index);
}

static double units(const Flood *flood, double metres)
{
    return level_units(grid_level(flood->grid), metres);
}

static double cost_to(const Flood *flood, int anchor, Vec3 point)
{
    return anchor_at(flood, anchor)->cost +
           vec3_distance(anchor_at(flood, anchor)->corner.point, point);
}

static int find_mark(const Flood *flood, Cell seed)
{
    int index = GPOINTER_TO_INT(g_hash_table_lookup(flood->marks_by_seed, cell_key(seed))) - 1;
    return index != NONE && cell_equal(mark_at(flood, index)->seed, seed) ? index : NONE;
}

static int find_reached(const Flood *flood, Cell seed)
{
    int index = find_mark(flood, seed);
    return index != NONE && mark_at(flood, index)->anchor != NONE ? index : NONE;
}

static int make_mark(Flood *flood, Cell seed)
{
    int index = find_mark(flood, seed);
    if (index != NONE)
        return index;
    Mark mark = {seed, grid_centre(flood->grid, seed), .anchor = NONE, .offered = NONE};
    g_array_append_val(flood->marks, mark);
    g_hash_table_insert(flood->marks_by_seed, cell_key(seed), GINT_TO_POINTER(flood->marks->len));
    return (int)flood->marks->len - 1;
}

static double rank_of(const Flood *flood, int anchor, Vec3 place)
{
    return cost_to(flood, anchor, place) +
           (flood->goal ? EAGERNESS * vec3_distance(place, *flood->goal) : 0);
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

static void begin_path(Flood *flood, int anchor)
{
    g_array_set_size(flood->path, 0);
    route_add(flood->path, anchor_at(flood, anchor)->corner.point);
}

// Leads the path on from the centre of one cell to that of another.
static bool walk(Flood *flood, Cell from, Cell to)
{
    Vec3 end = grid_centre(flood->grid, to);
    if (!leg_is_clear(grid_level(flood->grid), route_end(flood->path)->point, end))
        return grid_walk(flood->grid, from, to, flood->path);
    route_add(flood->path, end);
    return true;
}

// Many ways pass each door frame, and flood after flood, so what is measured is kept.
static double opening_at(Flood *flood, guint index)
{
    Vec3 place = vec3_scale(route_at(flood->path, index)->point, 1 / units(flood, OPENING_CELL));
    gpointer key = cell_key((Cell){{llrint(place.x), llrint(place.y), llrint(place.z)}});
    int known = GPOINTER_TO_INT(g_hash_table_lookup(flood->openings, key));
    if (!known) {
        known = 1 + (int)(1000 * corner_opening(flood->path, index, grid_level(flood->grid)) + 0.5);
        g_hash_table_insert(flood->openings, key, GINT_TO_POINTER(known));
    }
    return (known - 1) / 1000.0;
}

// Pulls the path taut, back to an earlier anchor if it no longer presses on its first. Returns the
// anchor that its end then sees.
static int anchor_path(Flood *flood, int anchor)
{
    const Level *level = grid_level(flood->grid);
    Route *path = flood->path;
    route_wrap(path, level);
    const Anchor *first = anchor_at(flood, anchor);
    if (first->parent != NONE && !corner_presses(anchor_at(flood, first->parent)->corner.point,
                                                 &first->corner, route_at(path, 1)->point)) {
        anchor = first->parent;
        g_array_prepend_val(path, anchor_at(flood, anchor)->corner);
        route_wrap(path, level);
    }
    double narrowest = 1, unhindered = anchor_at(flood, anchor)->cost;
    for (guint i = 1; i + 1 < path->len; i++) {
        narrowest = fmin(narrowest, opening_at(flood, i));
        unhindered += vec3_distance(route_at(path, i - 1)->point, route_at(path, i)->point);
        double weight = narrowest < 1 ? -20 * log10(narrowest + 1e-4) * LENGTH_PER_DB : 0;
        Anchor next = {*route_at(path, i), anchor, unhindered + units(flood, weight)};
        anchor = (int)flood->anchors->len;
        g_array_append_val(flood->anchors, next);
    }
    return anchor;
}

// Offers the regions round the path's end a way by it.
static void offer_entries(Flood *flood, int anchor)
{
    Cell cells[ENTRIES_MAX];
    g_autoptr(Route) stem = g_array_copy(flood->path);
    int count = grid_entries(flood->grid, route_end(stem)->point, cells);
    for (int i = 0; i < count; i++) {
        Cell seed = grid_seed(flood->grid, cells[i]);
        route_copy(flood->path, stem);
        route_add(flood->path, grid_centre(flood->grid, cells[i]));
        if (find_reached(flood, seed) == NONE && walk(flood, cells[i], seed))
            offer(flood, make_mark(flood, seed), anchor_path(flood, anchor), NONE);
    }
}

// Sets the path from a region's anchor to a cell in it or in a neighbour.
static bool lay_path(Flood *flood, const Mark *from, Cell to)
{
    begin_path(flood, from->anchor);
    route_add(flood->path, from->place);
    return walk(flood, from->seed, to);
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
    Vec3 way[LEAF_WAY_POINTS];
    leaf_way_round(level, geometry, face, 0, way);
    Cell entry;
    if (g_hash_table_contains(flood->tried_faces, key) ||
        !find_entry(flood, from.seed, way[0], &entry))
        return;
    g_hash_table_add(flood->tried_faces, key);
    for (int rim = 0; rim < LEAF_RIMS; rim++) {
        leaf_way_round(level, geometry, face, rim, way);
        if (!leg_is_clear(level, way[1], way[2]) || !leg_is_clear(level, way[0], way[1]) ||
            !leg_is_clear(level, way[2], way[3]) || !lay_path(flood, &from, entry))
            continue;
        for (int i = 0; i < LEAF_WAY_POINTS; i++)
            route_add(flood->path, way[i]);
        offer_entries(flood, from.anchor);
    }
}

static void reach(Flood *flood, int index, int anchor)
{
    Mark *mark = mark_at(flood, index);
    mark->anchor = anchor;
    mark->cost = cost_to(flood, anchor, mark->place);
    const Mark from = *mark;
    flood->bounds = box_including(flood->bounds, from.place);
    flood->reached++;

    Cell seeds[NEIGHBOURS_MAX];
    for (int i = grid_neighbours(flood->grid, from.seed, &flood->limits, seeds); i-- > 0;) {
        int next = make_mark(flood, seeds[i]);
        mark = mark_at(flood, next);
        if (mark->anchor == NONE && mark->offered != anchor)
            offer(flood, next, mark->offered = anchor, index);
    }
    if (!grid_is_by_leaf(flood->grid, from.seed))
        return;
    int leaves[LEAVES_PER_BRICK_MAX];
    int count = leaves_within(grid_level(flood->grid), grid_brick_box(flood->grid, from.seed),
                              leaves, LEAVES_PER_BRICK_MAX);
    for (int i = 0; i < 2 * count; i++)
        try_leaf(flood, from, leaves[i / 2], i % 2);
}

// The anchor that an offer really leads to, or NONE.
static int prove(Flood *flood, const Offer *taken)
{
    const Mark *mark = mark_at(flood, taken->mark);
    begin_path(flood, taken->anchor);
    if (leg_is_clear(grid_level(flood->grid), route_end(flood->path)->point, mark->place))
        route_add(flood->path, mark->place);
    else if (!lay_path(flood, mark_at(flood, taken->from), mark->seed))
        return NONE;
    return anchor_path(flood, taken->anchor);
}

static bool can_spread(Flood *flood)
{
    flood->is_cut_short |=
        flood->offers->len &&
        (flood->reached >= FLOOD_REGIONS_MAX || flood->anchors->len > ANCHORS_MAX ||
         (!flood->goal && next_rank(flood) > units(flood, LENGTH_MAX)));
    return flood->offers->len && !flood->is_cut_short;
}

// Returns the mark that it has reached, or NONE.
static int take_step(Flood *flood, int *budget)
{
    Offer taken = take_offer(flood);
    Mark *mark = mark_at(flood, taken.mark);
    if (mark->anchor != NONE)
        return NONE;
    int anchor = taken.from == NONE ? taken.anchor : prove(flood, &taken);
    if (anchor == NONE || rank_of(flood, anchor, mark->place) > taken.rank + units(flood, SLACK)) {
        mark->offered = NONE;
        if (anchor != NONE)
            offer(flood, taken.mark, anchor, NONE);
        return NONE;
    }
    reach(flood, taken.mark, anchor);
    --*budget;
    return taken.mark;
}

// Outside the limits there is only air, so a point there sees the nearest one within them.
static Vec3 within_limits(const Flood *flood, Vec3 point)
{
    return box_nearest(box_grown(flood->limits, -units(flood, SHELL) / 2), point);
}

static Flood *begin(Grid *grid, Vec3 origin, const Vec3 *goal, const Flood *elder)
{
    const Level *level = grid_level(grid);
    bool inherits = elder && elder->version == level->version &&
                    g_hash_table_size(elder->openings) < ANCHORS_MAX;
    Flood *flood = g_new(Flood, 1);
    *flood = (Flood){grid,
                     level->version,
                     box_grown(level_bounds(level), level_units(level, SHELL)),
                     {origin, origin},
                     goal,
                     g_array_new(FALSE, FALSE, sizeof(Anchor)),
                     g_array_new(FALSE, FALSE, sizeof(Mark)),
                     g_array_new(FALSE, FALSE, sizeof(Offer)),
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL),
                     inherits ? g_hash_table_ref(elder->openings) : g_hash_table_new(NULL, NULL),
                     route_new()};
    Anchor root = {corner_loose(origin), NONE};
    g_array_append_val(flood->anchors, root);
    if (!level->nodes)
        return flood;
    begin_path(flood, 0);
    route_add(flood->path, within_limits(flood, origin));
    offer_entries(flood, 0);
    return flood;
}

Flood *flood_new(Grid *grid, Vec3 origin, const Flood *elder)
{
    return begin(grid, origin, NULL, elder);
}

void flood_free(Flood *flood)
{
    g_array_unref(flood->anchors);
    g_array_unref(flood->marks);
    g_array_unref(flood->offers);
    g_hash_table_unref(flood->marks_by_seed);
    g_hash_table_unref(flood->tried_faces);
    g_hash_table_unref(flood->openings);
    g_array_unref(flood->path);
    g_free(flood);
}

Vec3 flood_origin(const Flood *flood)
{
    return anchor_at(flood, 0)->corner.point;
}

uint64_t flood_version(const Flood *flood)
{
    return flood->version;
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
        take_step(flood, budget);
    }
    return true;
}

// From the origin to the anchor, and on to the point. NULL if that has too many corners.
static Route *route_by(const Flood *flood, int anchor, Vec3 point)
{
    guint count = 0;
    for (int each = anchor; each != NONE; each = anchor_at(flood, each)->parent)
        count++;
    if (count >= ROUTE_POINTS_MAX * 3 / 4)
        return NULL;
    Route *route = g_array_set_size(route_new(), count);
    for (int each = anchor; each != NONE; each = anchor_at(flood, each)->parent)
        *route_at(route, --count) = anchor_at(flood, each)->corner;
    route_add(route, point);
    return route;
}

// A reached region, and the cell by which a point gets to it.
typedef struct {
    double cost;
    int mark, anchor;
    Cell entry;
} Candidate;

// Keeps the best few, the best first, and one for each anchor.
static int shortlist(Candidate *list, int count, Candidate candidate)
{
    for (int i = 0; i < count; i++)
        if (list[i].anchor == candidate.anchor)
            return count;
    int place = count;
    for (; place > 0 && candidate.cost < list[place - 1].cost; place--)
        list[place] = list[place - 1];
    list[place] = candidate;
    return MIN(count + 1, CANDIDATES_MAX);
}

static int gather(Flood *flood, Vec3 point, const Cell *entries, int entry_count, Candidate *list)
{
    int count = 0;
    for (int i = 0; i < entry_count; i++) {
        Cell seeds[1 + NEIGHBOURS_MAX] = {grid_seed(flood->grid, entries[i])};
        int neighbours = grid_neighbours(flood->grid, entries[i], &flood->limits, seeds + 1);
        for (int j = 0; j <= neighbours; j++) {
            int mark = find_reached(flood, seeds[j]);
            int anchor = mark == NONE ? NONE : mark_at(flood, mark)->anchor;
            if (anchor != NONE)
                count =
                    shortlist(list, count,
                              (Candidate){cost_to(flood, anchor, point), mark, anchor, entries[i]});
        }
    }
    return count;
}

// The anchor that the point sees by way of a candidate, or NONE.
static int prove_candidate(Flood *flood, const Candidate *candidate, Vec3 point)
{
    begin_path(flood, candidate->anchor);
    if (!leg_is_clear(grid_level(flood->grid), route_end(flood->path)->point, point)) {
        if (!lay_path(flood, mark_at(flood, candidate->mark), candidate->entry))
            return NONE;
        if (vec3_differ(within_limits(flood, point), point))
            route_add(flood->path, within_limits(flood, point));
    }
    route_add(flood->path, point);
    return anchor_path(flood, candidate->anchor);
}

// Whether a way is another's over again: as long, and by the same edge or one beside it.
static bool is_alike(const Flood *flood, const Candidate *a, const Candidate *b)
{
    const Corner *ours = &anchor_at(flood, a->anchor)->corner;
    Vec3 apart = vec3_sub(anchor_at(flood, b->anchor)->corner.point, ours->point);
    return vec3_length(vec3_rejected(apart, ours->along)) < units(flood, GAP_WIDE / 10) &&
           fabs(a->cost - b->cost) < units(flood, SLACK);
}

static void choose(Flood *flood, Vec3 point, const Candidate *list, int count, Proposals *proposals)
{
    guint anchors = flood->anchors->len;
    Candidate proven[CANDIDATES_MAX + 1];
    int proven_count = 0;
    for (int i = 0; i < count; i++) {
        if (proven_count && list[i].cost > proven[0].cost + units(flood, NEIGHBOURLY))
            break;
        int anchor = prove_candidate(flood, &list[i], point);
        if (anchor != NONE)
            proven_count = shortlist(proven, proven_count,
                                     (Candidate){cost_to(flood, anchor, point), .anchor = anchor});
    }
    for (int i = 0; i < proven_count && proposals->count < PROPOSALS_MAX; i++) {
        Route *route = i && is_alike(flood, proven, &proven[i])
                           ? NULL
                           : route_by(flood, proven[i].anchor, point);
        if (route)
            proposals->routes[proposals->count++] = route;
    }
    g_array_set_size(flood->anchors, anchors);
}

static double least_cost(const Flood *flood, const Cell *seeds, int count)
{
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        int mark = find_reached(flood, seeds[i]);
        least = mark == NONE ? least : fmin(least, mark_at(flood, mark)->cost);
    }
    return least;
}

bool flood_propose(Flood *flood, Vec3 point, int *budget, Proposals *proposals)
{
    *proposals = (Proposals){0};
    if (!flood->marks->len)
        return true;
    Cell entries[ENTRIES_MAX], seeds[ENTRIES_MAX];
    int count = grid_entries(flood->grid, within_limits(flood, point), entries);
    for (int i = 0; i < count; i++)
        seeds[i] = grid_seed(flood->grid, entries[i]);
    double cost;
    while (isinf(cost = least_cost(flood, seeds, count)) && count && can_spread(flood))
        if (!flood_spread(flood, next_rank(flood) + units(flood, NEIGHBOURLY), budget))
            return false;
    proposals->length = count ? cost + units(flood, NEIGHBOURLY) : 0;
    if (isinf(cost))
        return true;
    if (!flood_spread(flood, proposals->length, budget))
        return false;
    Candidate list[CANDIDATES_MAX + 1];
    choose(flood, point, list, gather(flood, point, entries, count, list), proposals);
    return true;
}

// The search's way is turned round, and its corners are left to be found again.
static Route *join(const Flood *flood, int anchor, const Flood *search, const Mark *meeting)
{
    Route *route = route_by(flood, anchor, meeting->place);
    for (int each = meeting->anchor; route && each != NONE; each = anchor_at(search, each)->parent)
        route_add(route, anchor_at(search, each)->corner.point);
    if (route && route->len > ROUTE_POINTS_MAX * 3 / 4)
        g_clear_pointer(&route, g_array_unref);
    return route;
}

Route *flood_meet(Flood *flood, Vec3 point, int *budget, bool *is_sealed)
{
    Vec3 origin = flood_origin(flood);
    Flood *search = begin(flood->grid, point, &origin, NULL);
    Route *route = NULL;
    while (!route && *budget > 0 && can_spread(search)) {
        int index = take_step(search, budget);
        if (index == NONE)
            continue;
        const Mark *mark = mark_at(search, index);
        int ours = find_reached(flood, mark->seed);
        if (ours != NONE)
            route = join(flood, mark_at(flood, ours)->anchor, search, mark);
        else if (leg_is_clear(grid_level(flood->grid), origin, mark->place))
            route = join(flood, 0, search, mark);
    }
    *is_sealed = !route && flood_is_complete(search);
    flood_free(search);
    return route;
}
