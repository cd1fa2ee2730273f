#include "daemon/acoustics/routes/scout.h"

#include "daemon/acoustics/contact.h"
#include "daemon/acoustics/routes/way.h"

// In frames: the least time between two floods, and the same after a sudden change of the level.
enum { FLOOD_FRAMES = 30, SUDDEN_FRAMES = 6, DEMAND_FRAMES = 600 };
// In regions. Work is counted and never timed, so that a render is repeatable.
enum { NEXT_PER_FRAME = 256, ROUTINE_PER_FRAME = 2048, STARTS_PER_FRAME = 6144 };
// A flood of more regions than this is followed by some that cover only what is near.
enum { LARGE_FLOOD = 1024, NEAR_FLOODS_MAX = 7 };
// Past this, as when a fast car drives about, a sudden change waits for the next flood.
enum { DEBT_MAX = 16384 };
enum { MEETING_MAX = 4096, MEETINGS_PER_FRAME = 64, MEETINGS_OWED_MAX = 32 * MEETING_MAX };
enum { GLANCE_MAX = 32, BUSY_GLANCE_MAX = 512 };
// The latter is the least time for which one is believed.
enum { DEAD_ENDS_MAX = 4, DEAD_END_FRAMES = 300 };

// In metres.
static const double STRAYED = 0.3; // from the flood's origin, at which another is due
static const double JUMP = 3;      // in one move, after which the flood is no use
static const double FAR_BEHIND = 20;
static const double NEAR = 20;
static const double USUAL_DETOUR = 8;
static const double DEAD_END_REACH = 40;   // from its origin, within which it answers for a sound
static const double DEAD_END_STRAYED = 10; // how far the listener goes before it is doubted

// A flood, and the way from the listener to where it began.
typedef struct {
    Flood *flood;
    Way lead;
    uint32_t generation;
    bool is_near; // it is spread only to NEAR
} Chart;

// A search from a far sound that met neither the largest flood nor the listener, as from under the
// ground. It saves both from being repeated for that sound and those near it.
typedef struct {
    Flood *search;
    Vec3 listener;
    int age; // in frames
} DeadEnd;

struct Scout {
    Grid *grid;
    Vec3 given, place;
    uint64_t version; // of the level when that was worked out
    Chart present, next;
    Chart wide;                       // an earlier one, which serves for what is beyond a near one
    DeadEnd dead_ends[DEAD_ENDS_MAX]; // a ring
    unsigned dead_end_count;
    uint32_t generations;
    int near_floods;   // since that
    int age;           // of the latest flood, in frames
    int calm;          // frames since a sudden change last called for one
    int frames;        // since `demands` were last shifted
    double demands[2]; // how far floods have had to spread, lately and before that
    int debt; // regions that sudden changes have had flooded again, and frames have not yet paid
              // for
    int budgets[HASTE_START + 1], meetings;
    bool is_patient;
};

static void chart_clear(Chart *chart)
{
    g_clear_pointer(&chart->flood, flood_free);
    way_clear(&chart->lead);
}

static void chart_begin(Scout *scout, Chart *chart)
{
    Flood *flood = flood_new(scout->grid, scout->place, NULL, scout->present.flood);
    chart_clear(chart);
    *chart = (Chart){flood, .generation = ++scout->generations};
    chart->lead =
        (Way){route_between(scout->place, scout->place), level_ref(grid_level(scout->grid))};
    scout->age = 0;
}

static void clear_charts(Scout *scout)
{
    chart_clear(&scout->present);
    chart_clear(&scout->next);
    chart_clear(&scout->wide);
    for (int i = 0; i < DEAD_ENDS_MAX; i++)
        g_clear_pointer(&scout->dead_ends[i].search, flood_free);
}

static void chart_follow(const Scout *scout, Chart *chart)
{
    if (chart->flood &&
        (!way_follow_roughly(&chart->lead, scout->grid, scout->place, flood_origin(chart->flood)) ||
         chart->lead.length > level_units(grid_level(scout->grid), FAR_BEHIND)))
        chart_clear(chart);
}

static bool has_changed(const Scout *scout, const Flood *flood, bool only_sudden)
{
    return grid_has_changed(scout->grid, flood_version(flood), flood_bounds(flood), only_sudden);
}

static bool is_stale(const Scout *scout, const Chart *chart)
{
    return chart->lead.length > level_units(grid_level(scout->grid), STRAYED) ||
           has_changed(scout, chart->flood, false);
}

// A small flood follows a door more closely than a large one can afford to, unless a crowd moves.
static bool is_due(const Scout *scout)
{
    const Chart *chart = &scout->present;
    if (!chart->flood || scout->next.flood || scout->age < SUDDEN_FRAMES)
        return false;
    if (scout->age >= FLOOD_FRAMES)
        return is_stale(scout, chart) || (scout->wide.flood && is_stale(scout, &scout->wide));
    return scout->age * NEXT_PER_FRAME >= 2 * flood_reached(chart->flood) &&
           !grid_is_busy(scout->grid, flood_version(chart->flood)) &&
           has_changed(scout, chart->flood, false);
}

static void renew_budgets(Scout *scout)
{
    scout->budgets[HASTE_ROUTINE] = ROUTINE_PER_FRAME;
    scout->budgets[HASTE_START] = STARTS_PER_FRAME;
    scout->debt = MAX(scout->debt - NEXT_PER_FRAME / 4, 0);
    scout->meetings = MIN(MAX(scout->meetings, -MEETING_MAX) + MEETINGS_PER_FRAME, MEETING_MAX);
}

Scout *scout_new(Grid *grid)
{
    Scout *scout = g_new(Scout, 1);
    *scout = (Scout){grid, .meetings = MEETING_MAX};
    renew_budgets(scout);
    return scout;
}

void scout_free(Scout *scout)
{
    clear_charts(scout);
    g_free(scout);
}

void scout_move(Scout *scout, Vec3 listener)
{
    const Level *level = grid_level(scout->grid);
    if (scout->version == level->version && !vec3_differ(listener, scout->given))
        return;
    if (vec3_distance(listener, scout->given) > level_units(level, JUMP))
        clear_charts(scout);
    scout->given = listener;
    scout->version = level->version;
    scout->place = contact_resolve(level, listener, scout->place);
    chart_follow(scout, &scout->present);
    chart_follow(scout, &scout->next);
    chart_follow(scout, &scout->wide);
}

Vec3 scout_place(const Scout *scout)
{
    return scout->place;
}

static void begin_next(Scout *scout)
{
    const Chart *wide = scout->wide.flood ? &scout->wide : &scout->present;
    int regions = flood_reached(wide->flood);
    bool is_at_rest = !is_stale(scout, &scout->present);
    chart_begin(scout, &scout->next);
    scout->next.is_near = !wide->is_near && !is_at_rest &&
                          scout->near_floods < MIN(regions / LARGE_FLOOD * 2, NEAR_FLOODS_MAX);
}

static void take_next(Scout *scout)
{
    bool is_near = scout->next.is_near;
    if (is_near && !scout->wide.flood) {
        scout->wide = scout->present;
    } else {
        chart_clear(&scout->present);
        if (!is_near)
            chart_clear(&scout->wide);
    }
    scout->present = scout->next;
    scout->next = (Chart){0};
    scout->near_floods = is_near ? scout->near_floods + 1 : 0;
}

static void age_dead_end(const Scout *scout, DeadEnd *end)
{
    const Level *level = grid_level(scout->grid);
    end->age = MIN(end->age + 1, DEAD_END_FRAMES);
    if (end->search && end->age == DEAD_END_FRAMES &&
        (has_changed(scout, end->search, false) ||
         vec3_distance(end->listener, scout->place) > level_units(level, DEAD_END_STRAYED)))
        g_clear_pointer(&end->search, flood_free);
}

void scout_advance(Scout *scout)
{
    for (int i = 0; i < DEAD_ENDS_MAX; i++)
        age_dead_end(scout, &scout->dead_ends[i]);
    renew_budgets(scout);
    scout->age = MIN(scout->age + 1, FLOOD_FRAMES);
    scout->calm = MIN(scout->calm + 1, SUDDEN_FRAMES);
    if (++scout->frames == DEMAND_FRAMES) {
        scout->demands[1] = scout->demands[0];
        scout->demands[0] = scout->frames = 0;
    }
    if (is_due(scout))
        begin_next(scout);
    double demand = MAX(scout->demands[0], scout->demands[1]);
    if (scout->next.is_near)
        demand = MIN(demand, level_units(grid_level(scout->grid), NEAR));
    if (scout->next.flood && flood_spread(scout->next.flood, demand, &(int){NEXT_PER_FRAME}))
        take_next(scout);
}

void scout_set_patient(Scout *scout, bool is_patient)
{
    scout->is_patient = is_patient;
}

static bool needs_flood(const Scout *scout, Haste haste)
{
    if (!scout->present.flood)
        return true;
    if (has_changed(scout, scout->present.flood, true) ||
        (scout->wide.flood && has_changed(scout, scout->wide.flood, true)))
        return scout->debt < DEBT_MAX && (haste == HASTE_START || scout->calm == SUDDEN_FRAMES);
    return haste == HASTE_START && is_due(scout);
}

uint32_t scout_generation(Scout *scout, Haste haste, double length)
{
    if (needs_flood(scout, haste)) {
        if (scout->present.flood)
            scout->debt +=
                flood_reached(scout->wide.flood ? scout->wide.flood : scout->present.flood);
        chart_begin(scout, &scout->present);
        scout->calm = 0;
        chart_clear(&scout->next);
        chart_clear(&scout->wide);
    }
    // A door that has opened since the wide flood may have made a long way short.
    bool is_far = scout->wide.flood && length > level_units(grid_level(scout->grid), NEAR) &&
                  flood_version(scout->wide.flood) == flood_version(scout->present.flood);
    return is_far ? scout->wide.generation : scout->present.generation;
}

static bool is_in_dead_end(const Scout *scout, const Flood *flood, Vec3 point)
{
    double reach = level_units(grid_level(scout->grid), DEAD_END_REACH);
    for (const DeadEnd *end = scout->dead_ends; end < scout->dead_ends + DEAD_ENDS_MAX; end++) {
        if (!end->search || vec3_distance(flood_origin(end->search), point) > reach ||
            has_changed(scout, end->search, true))
            continue;
        Entries entries = flood_entries(end->search, point);
        if (flood_cost(end->search, &entries) < reach)
            return isinf(flood_cost(flood, &entries));
    }
    return false;
}

static void keep_dead_end(Scout *scout, Flood *search)
{
    DeadEnd *end = &scout->dead_ends[scout->dead_end_count++ % DEAD_ENDS_MAX];
    g_clear_pointer(&end->search, flood_free);
    *end = (DeadEnd){search, scout->place};
}

// Searches from the sound towards the flood. Returns that search, for the caller to free.
static Flood *search_back(Scout *scout, Flood *flood, Quest *quest, int *budget,
                          Proposals *proposals)
{
    Vec3 origin = flood_origin(flood);
    Flood *search = flood_new(scout->grid, quest->point, &origin, NULL);
    proposals->routes[0] = proposals_meet(flood, search, budget);
    proposals->count = proposals->has_way = proposals->routes[0] != NULL;
    quest->is_sealed = !proposals->has_way && flood_is_complete(search);
    return search;
}

// Such searches are slow, so they share an allowance. False if that has run out.
static bool meet(Scout *scout, Flood *flood, Quest *quest, Proposals *proposals)
{
    // A caller that can wait may run up a debt, but not for a whole crowd.
    bool can_wait = scout->is_patient && quest->haste == HASTE_START;
    if (scout->meetings <= (can_wait ? -MEETINGS_OWED_MAX : 0))
        return false;
    int budget = MEETING_MAX;
    Flood *search = search_back(scout, flood, quest, &budget, proposals);
    scout->meetings -= MEETING_MAX - budget;
    if (proposals->has_way || quest->is_sealed || isfinite(proposals->length))
        flood_free(search);
    else
        keep_dead_end(scout, search);
    return true;
}

// A flood would spread to its limit in vain for a sound that is inside a prop, or in a region that
// has changed since the flood passed. A short search from the sound shows both. True if it has.
static bool glance_back(Scout *scout, Flood *flood, Quest *quest, Proposals *proposals)
{
    int budget = grid_is_busy(scout->grid, flood_version(flood)) ? BUSY_GLANCE_MAX : GLANCE_MAX;
    flood_free(search_back(scout, flood, quest, &budget, proposals));
    if (proposals->has_way && has_changed(scout, flood, false))
        return true;
    g_clear_pointer(&proposals->routes[0], g_array_unref);
    return quest->is_sealed;
}

// False if the budgets have run out.
static bool search_out(Scout *scout, Flood *flood, Quest *quest, Proposals *proposals)
{
    int *budget = scout->is_patient ? &(int){INT_MAX} : &scout->budgets[quest->haste];
    double usual = vec3_distance(flood_origin(flood), quest->point) +
                   level_units(grid_level(scout->grid), USUAL_DETOUR);
    if (!proposals_find(proposals, flood, quest->point, quest->known, usual, budget))
        return false;
    if (proposals->has_way || flood_is_complete(flood) ||
        glance_back(scout, flood, quest, proposals))
        return true;
    return proposals_find(proposals, flood, quest->point, quest->known, INFINITY, budget) &&
           (proposals->has_way || flood_is_complete(flood) || meet(scout, flood, quest, proposals));
}

static bool search(Scout *scout, Flood *flood, Quest *quest, Proposals *proposals)
{
    *proposals = (Proposals){0};
    // What was shut in is likely to be so still, and that is quicker to find from inside.
    if (quest->is_sealed && !meet(scout, flood, quest, proposals))
        return false;
    if (quest->is_sealed)
        return true;
    g_clear_pointer(&proposals->routes[0], g_array_unref);
    *proposals = (Proposals){.length = INFINITY};
    if (is_in_dead_end(scout, flood, quest->point))
        return true;
    if (!search_out(scout, flood, quest, proposals))
        return false;
    if (proposals->has_way || (!quest->is_sealed && flood_is_complete(flood)))
        scout->demands[0] = fmax(scout->demands[0], isinf(proposals->length) && proposals->count
                                                        ? route_length(proposals->routes[0])
                                                        : proposals->length);
    return true;
}

bool scout_propose(Scout *scout, Quest *quest, Proposals *proposals)
{
    const Chart *chart = &scout->present;
    bool is_near =
        scout->wide.flood &&
        proposals_find(proposals, chart->flood, quest->point, quest->known, INFINITY, &(int){0}) &&
        proposals->has_way;
    chart = scout->wide.flood && !is_near ? &scout->wide : chart;
    if (!is_near && !search(scout, chart->flood, quest, proposals))
        return false;
    quest->is_sealed &= !is_near;
    quest->is_cut_off = !proposals->has_way && flood_is_complete(chart->flood);
    const Route *lead = chart->lead.route;
    bool has_level_changed = has_changed(scout, chart->flood, false);
    for (int i = 0; i < proposals->count; i++) {
        Route *route = proposals->routes[i];
        if (chart->lead.length > 0 && route->len + lead->len <= ROUTE_POINTS_MAX)
            g_array_prepend_vals(route, lead->data, lead->len - 1);
        route_at(route, 0)->point = scout->place;
        // An edge may be there no longer.
        for (guint j = 0; has_level_changed && j < route->len; j++)
            route_at(route, j)->is_loose = true;
    }
    return true;
}
