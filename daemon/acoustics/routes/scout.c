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

// In metres.
static const double STRAYED = 0.3; // from the flood's origin, at which another is due
static const double JUMP = 3;      // in one move, after which the flood is no use
static const double FAR_BEHIND = 20;
static const double NEAR = 20;

// A flood, and the way from the listener to where it began.
typedef struct {
    Flood *flood;
    Way lead;
    uint32_t generation;
    bool is_near; // it is spread only to NEAR
} Chart;

struct Scout {
    Grid *grid;
    Vec3 given, place;
    uint64_t version; // of the level when that was worked out
    Chart present, next;
    Chart wide; // an earlier one, which serves for what is beyond a near one
    uint32_t generations;
    int near_floods;   // since that
    int age;           // of the latest flood, in frames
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
    Flood *flood = flood_new(scout->grid, scout->place, scout->present.flood);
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
}

static void chart_follow(const Scout *scout, Chart *chart)
{
    if (chart->flood &&
        (!way_follow_roughly(&chart->lead, scout->grid, scout->place, flood_origin(chart->flood)) ||
         chart->lead.length > level_units(grid_level(scout->grid), FAR_BEHIND)))
        chart_clear(chart);
}

static bool has_changed(const Scout *scout, const Chart *chart, bool only_sudden)
{
    return grid_has_changed(scout->grid, flood_version(chart->flood), flood_bounds(chart->flood),
                            only_sudden);
}

static bool is_stale(const Scout *scout, const Chart *chart)
{
    return chart->lead.length > level_units(grid_level(scout->grid), STRAYED) ||
           has_changed(scout, chart, false);
}

// A small flood follows a door more closely than a large one can afford to.
static bool is_due(const Scout *scout)
{
    const Chart *chart = &scout->present;
    if (!chart->flood || scout->next.flood || scout->age < SUDDEN_FRAMES)
        return false;
    if (scout->age >= FLOOD_FRAMES)
        return is_stale(scout, chart);
    return scout->age * NEXT_PER_FRAME >= 2 * flood_reached(chart->flood) &&
           has_changed(scout, chart, false);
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
    chart_begin(scout, &scout->next);
    scout->next.is_near =
        !wide->is_near && scout->near_floods < MIN(regions / LARGE_FLOOD * 2, NEAR_FLOODS_MAX);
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

void scout_advance(Scout *scout)
{
    renew_budgets(scout);
    scout->age = MIN(scout->age + 1, FLOOD_FRAMES);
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
    if (has_changed(scout, &scout->present, true) ||
        (scout->wide.flood && has_changed(scout, &scout->wide, true)))
        return scout->debt < DEBT_MAX && (haste == HASTE_START || scout->age >= SUDDEN_FRAMES);
    return haste == HASTE_START && is_due(scout);
}

uint32_t scout_generation(Scout *scout, Haste haste, double length)
{
    if (needs_flood(scout, haste)) {
        if (scout->present.flood)
            scout->debt +=
                flood_reached(scout->wide.flood ? scout->wide.flood : scout->present.flood);
        chart_begin(scout, &scout->present);
        chart_clear(&scout->next);
        chart_clear(&scout->wide);
    }
    bool is_far = scout->wide.flood && length > level_units(grid_level(scout->grid), NEAR);
    return is_far ? scout->wide.generation : scout->present.generation;
}

// Such searches are slow, so they share an allowance. False if that has run out.
static bool meet(Scout *scout, Flood *flood, Vec3 point, Haste haste, bool *is_sealed,
                 Proposals *proposals)
{
    // A caller that can wait may run up a debt, but not for a whole crowd.
    bool can_wait = scout->is_patient && haste == HASTE_START;
    if (scout->meetings <= (can_wait ? -MEETINGS_OWED_MAX : 0))
        return false;
    int budget = MEETING_MAX;
    proposals->routes[0] = flood_meet(flood, point, &budget, is_sealed);
    proposals->count = proposals->routes[0] != NULL;
    scout->meetings -= MEETING_MAX - budget;
    return true;
}

static bool search(Scout *scout, Flood *flood, Vec3 point, Haste haste, bool *is_sealed,
                   Proposals *proposals)
{
    *proposals = (Proposals){0};
    // What was shut in is likely to be so still, and that is quicker to find from inside.
    if (*is_sealed && !meet(scout, flood, point, haste, is_sealed, proposals))
        return false;
    if (*is_sealed)
        return true;
    g_clear_pointer(&proposals->routes[0], g_array_unref);
    if (!flood_propose(flood, point, scout->is_patient ? &(int){INT_MAX} : &scout->budgets[haste],
                       proposals))
        return false;
    if (!proposals->count && !flood_is_complete(flood) &&
        !meet(scout, flood, point, haste, is_sealed, proposals))
        return false;
    if (!*is_sealed)
        scout->demands[0] = MAX(scout->demands[0], proposals->length);
    return true;
}

bool scout_propose(Scout *scout, Vec3 point, Haste haste, bool *is_sealed, Proposals *proposals)
{
    const Chart *chart = &scout->present;
    bool is_near = scout->wide.flood && flood_propose(chart->flood, point, &(int){0}, proposals) &&
                   proposals->count;
    chart = scout->wide.flood && !is_near ? &scout->wide : chart;
    if (!is_near && !search(scout, chart->flood, point, haste, is_sealed, proposals))
        return false;
    *is_sealed &= !is_near;
    const Route *lead = chart->lead.route;
    bool has_level_changed = has_changed(scout, chart, false);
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
