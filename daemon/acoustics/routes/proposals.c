#include "daemon/acoustics/routes/proposals.h"

enum { CANDIDATES_MAX = 6 };

// In metres.
static const double NEIGHBOURLY = 2; // how much further than a region its neighbours are
static const double ALIKE = 0.05;    // edges this close are one, and so are lengths
static const double SLIDING = 1.5;   // corners this far apart on one edge slide to one place

typedef struct {
    Flood *flood;
    Anchors *anchors;
    const Level *level;
    Vec3 point;
} Request;

// A reached region, and the cell by which the point gets to it.
typedef struct {
    double cost;
    int anchor;
    const Mark *mark;
    Cell entry;
} Candidate;

// The best few, the best first, and one for each anchor.
typedef struct {
    int count;
    Candidate each[CANDIDATES_MAX + 1];
} Shortlist;

static void shortlist_offer(Shortlist *list, const Request *request, Candidate candidate)
{
    for (int i = 0; i < list->count; i++)
        if (list->each[i].anchor == candidate.anchor)
            return;
    candidate.cost = anchors_cost_to(request->anchors, candidate.anchor, request->point);
    int place = list->count;
    for (; place > 0 && candidate.cost < list->each[place - 1].cost; place--)
        list->each[place] = list->each[place - 1];
    list->each[place] = candidate;
    list->count = MIN(list->count + 1, CANDIDATES_MAX);
}

static void gather(Shortlist *list, const Request *request, const Entries *entries)
{
    list->count = 0;
    for (int i = 0; i < entries->count; i++) {
        Cell seeds[1 + NEIGHBOURS_MAX];
        seeds[0] = entries->seeds[i];
        int neighbours = flood_neighbours(request->flood, entries->cells[i], seeds + 1);
        for (int j = 0; j <= neighbours; j++) {
            const Mark *mark = flood_mark(request->flood, seeds[j]);
            if (mark)
                shortlist_offer(list, request,
                                (Candidate){0, mark->anchor, mark, entries->cells[i]});
        }
    }
}

// The anchor that the point sees by way of a candidate, or NO_ANCHOR.
static int prove(const Request *request, const Candidate *candidate)
{
    Anchors *anchors = request->anchors;
    anchors_begin_path(anchors, candidate->anchor);
    if (!anchors_lead_path(anchors, request->point)) {
        if (!flood_lay_path(request->flood, candidate->mark, candidate->entry))
            return NO_ANCHOR;
        Vec3 within = flood_within_limits(request->flood, request->point);
        if (vec3_differ(within, request->point))
            route_add(anchors->path, within);
        route_add(anchors->path, request->point);
    }
    return anchors_pull_path(anchors, candidate->anchor);
}

static bool is_on_edge_of(const Request *request, const Corner *corner, Vec3 point)
{
    Vec3 off = vec3_rejected(vec3_sub(point, corner->point), corner->along);
    double most = level_units(request->level, ALIKE);
    return vec3_dot(off, off) < most * most;
}

// Whether a way is another's over again: as long, and by the same edge or one beside it.
static bool is_alike(const Request *request, const Candidate *a, const Candidate *b)
{
    return is_on_edge_of(request, &anchor_at(request->anchors, a->anchor)->corner,
                         anchor_at(request->anchors, b->anchor)->corner.point) &&
           fabs(a->cost - b->cost) < level_units(request->level, ALIKE);
}

// That of the way to `anchor` as far as this corner. Infinite if it does not pass there.
static double cost_at(const Request *request, int anchor, const Corner *corner)
{
    for (const Anchor *each; anchor > 0; anchor = each->parent) {
        each = anchor_at(request->anchors, anchor);
        if (is_on_edge_of(request, corner, each->corner.point) &&
            vec3_distance(each->corner.point, corner->point) < level_units(request->level, SLIDING))
            return each->cost;
    }
    return INFINITY;
}

// Drops the candidates that come by the known route's first corner, since none can beat it. Returns
// that route's cost, or infinity if there were none.
static double drop_known(Shortlist *list, const Request *request, const Route *known)
{
    const Corner *first = route_at(known, 1);
    double least = INFINITY;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        double cost = cost_at(request, list->each[i].anchor, first);
        least = MIN(least, cost);
        if (isinf(cost))
            list->each[kept++] = list->each[i];
    }
    list->count = kept;
    return least + route_length(known) - vec3_distance(first[-1].point, first->point);
}

// `least` is the cost of a way that is known already.
static void choose(Proposals *proposals, const Request *request, const Shortlist *list,
                   double least)
{
    Anchors *anchors = request->anchors;
    guint anchor_count = anchors->each->len;
    proposals->has_way = isfinite(least);
    Shortlist proven;
    proven.count = 0;
    for (int i = 0;
         i < list->count && list->each[i].cost <= least + level_units(request->level, NEIGHBOURLY);
         i++) {
        int anchor = prove(request, &list->each[i]);
        if (anchor == NO_ANCHOR)
            continue;
        shortlist_offer(&proven, request, (Candidate){.anchor = anchor});
        least = MIN(least, proven.each[0].cost);
    }
    for (int i = 0; i < proven.count && proposals->count < PROPOSALS_MAX; i++) {
        Route *route = i && is_alike(request, proven.each, &proven.each[i])
                           ? NULL
                           : anchors_route(anchors, proven.each[i].anchor, request->point);
        if (route)
            proposals->routes[proposals->count++] = route;
    }
    proposals->has_way |= proposals->count > 0;
    g_array_set_size(anchors->each, anchor_count);
}

bool proposals_find(Proposals *proposals, Flood *flood, Vec3 point, const Route *known,
                    double longest, int *budget)
{
    Request request = {flood, flood_anchors(flood), grid_level(flood_anchors(flood)->grid), point};
    double neighbourly = level_units(request.level, NEIGHBOURLY), cost;
    *proposals = (Proposals){.version = flood_version(flood)};
    Entries entries = flood_entries(flood, point);
    if (!entries.count)
        return true;
    while (isinf(cost = flood_cost(flood, &entries)) && flood_front(flood) < longest)
        if (!flood_spread(flood, flood_front(flood) + neighbourly, budget))
            return false;
    proposals->length = cost + neighbourly;
    if (isinf(cost))
        return true;
    if (!flood_spread(flood, proposals->length, budget))
        return false;
    Shortlist list;
    gather(&list, &request, &entries);
    choose(proposals, &request, &list, known ? drop_known(&list, &request, known) : INFINITY);
    return true;
}

// The search's way is turned round, and its corners are left to be found again.
static Route *join(const Anchors *ours, int anchor, const Anchors *theirs, const Mark *meeting)
{
    Route *route = anchors_route(ours, anchor, meeting->place);
    for (int each = meeting->anchor; route && each != NO_ANCHOR;
         each = anchor_at(theirs, each)->parent)
        route_add(route, anchor_at(theirs, each)->corner.point);
    if (route && route->len > ROUTE_POINTS_MAX * 3 / 4)
        g_clear_pointer(&route, g_array_unref);
    return route;
}

Route *proposals_meet(Flood *flood, Flood *search, int *budget)
{
    const Anchors *ours = flood_anchors(flood);
    Route *route = NULL;
    for (const Mark *mark; !route && *budget > 0 && (mark = flood_step(search)); --*budget) {
        const Mark *shared = flood_mark(flood, mark->seed);
        if (shared || leg_is_clear(grid_level(ours->grid), flood_origin(flood), mark->place))
            route = join(ours, shared ? shared->anchor : 0, flood_anchors(search), mark);
    }
    return route;
}
