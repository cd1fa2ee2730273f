#include "daemon/acoustics/routes/passage.h"

#include "daemon/acoustics/contact.h"
#include "daemon/acoustics/occlusion.h"
#include "daemon/acoustics/routes/barrier.h"
#include "daemon/acoustics/routes/gap.h"
#include "daemon/acoustics/routes/leaf.h"
#include "daemon/acoustics/routes/taut.h"
#include "daemon/acoustics/routes/wrap.h"

// In metres.
static const double SAME = 0.03;      // ways that differ by less are one
static const double CONTENDING = 2.5; // a way that is longer than the best by more is not kept
static const double WANDERED = 0.5;   // how far a sound goes between searches
static const double CREEP = 1;        // between two measurements
static const double SMALL_DETOUR = 4, LARGE_DETOUR = 64;
static const double DETOUR_WAIT = 2;

static const float BURIED = 1e-5F;       // as a power
static const double STICKINESS = 1.0005; // a rival must be this much louder to take over

typedef struct {
    Track *track;
    Scout *scout;
    const Grid *grid;
    const Level *level;
    Vec3 start, end;
    Haste haste;
} Errand;

void track_clear(Track *track)
{
    way_clear(&track->direct);
    way_clear(&track->best);
    way_clear(&track->rival);
    *track = (Track){0};
}

static uint32_t generation_of(const Errand *errand)
{
    const Way *best = &errand->track->best;
    return scout_generation(errand->scout, errand->haste, best->route ? best->length : INFINITY);
}

// The gain that gaps leave to a sound that is in sight.
static double measure_sight(const Errand *errand)
{
    Way *direct = &errand->track->direct;
    if (direct->route && way_is_disturbed(direct, errand->grid))
        way_clear(direct);
    Route *route =
        direct->route ? g_steal_pointer(&direct->route) : route_between(errand->start, errand->end);
    route_at(route, 0)->point = route_at(route, 0)->checked = errand->start;
    route_end(route)->point = route_end(route)->checked = errand->end;
    way_clear(direct);
    *direct = way_of(route, errand->level);
    return direct->opening;
}

// A sound that is seen through a crack is also heard through the wall, and round it. So it is moved
// aside until the wall hides it. Returns that wall, or none if it cannot be.
static Occlusion step_aside(Errand *errand)
{
    Basis view =
        basis_looking_along(vec3_sub(errand->end, errand->start), &errand->level->space->axes);
    for (int try = 0; try < 12; try++) {
        double by = ldexp(level_units(errand->level, GAP_WIDE / 8), try / 4 * 2);
        Vec3 aside =
            vec3_add(errand->end, vec3_scale(try % 2 ? view.up : view.right, try & 2 ? -by : by));
        if (leg_is_clear(errand->level, errand->start, aside) ||
            !leg_is_clear(errand->level, errand->end, aside))
            continue;
        errand->end = aside;
        return occlusion_measure(errand->level, errand->start, aside);
    }
    return (Occlusion){.lowpass = OCCLUSION_OPEN_HZ};
}

static bool are_one(const Way *a, const Way *b)
{
    if (!a->route || !b->route || fabs(a->length - b->length) > level_units(a->level, SAME))
        return false;
    // Two ways as long as each other may yet pass either side of something.
    double apart = vec3_distance(route_at(a->route, 1)->point, route_at(b->route, 1)->point) +
                   vec3_distance(route_end(a->route)[-1].point, route_end(b->route)[-1].point);
    return apart < level_units(a->level, GAP_WIDE / 2);
}

// True if the best is another then.
static bool rank(Track *track)
{
    bool is_overtaken = way_faintness(&track->rival) * STICKINESS < way_faintness(&track->best);
    bool is_twin = are_one(&track->best, &track->rival);
    if (is_overtaken) {
        Way was_best = track->best;
        track->best = track->rival;
        track->rival = was_best;
    }
    if (is_twin)
        way_clear(&track->rival);
    return is_overtaken && !is_twin;
}

static double longest_contender(const Errand *errand)
{
    const Way *best = &errand->track->best;
    return best->route && best->opening == 1 ? best->length + level_units(errand->level, CONTENDING)
                                             : INFINITY;
}

// Whether the ends have moved enough that the rival could be the better.
static bool may_overtake(const Errand *errand)
{
    const Way *best = &errand->track->best, *rival = &errand->track->rival;
    double moved = vec3_distance(route_at(rival->route, 0)->point, errand->start) +
                   vec3_distance(route_end(rival->route)->point, errand->end);
    return !best->route || best->opening < 1 || rival->level != errand->level ||
           rival->length - moved < best->length;
}

static bool follow_rival(const Errand *errand)
{
    Track *track = errand->track;
    if (way_follow(&track->rival, errand->grid, errand->start, errand->end) &&
        track->rival.length > longest_contender(errand))
        way_clear(&track->rival);
    return track->rival.route && rank(track);
}

// Takes the route. True if it has become the best.
static bool consider(const Errand *errand, Route *route)
{
    Track *track = errand->track;
    Way way = way_pulled(route, errand->level);
    if (!way.route || way.length > longest_contender(errand) ||
        (are_one(&way, &track->best) && way.length >= track->best.length) ||
        way_faintness(&way) >= way_faintness(&track->rival)) {
        way_clear(&way);
        return false;
    }
    way_clear(&track->rival);
    track->rival = way;
    return rank(track);
}

// Most proposals are a way that is kept already, and sliding alone shows that.
static bool is_promising(const Errand *errand, const Route *proposal)
{
    const Track *track = errand->track;
    if (!track->best.route)
        return true;
    g_autoptr(Route) copy = g_array_copy((Route *)proposal);
    Way guess = {copy, (Level *)errand->level, route_estimate(copy, errand->level)};
    if (are_one(&guess, &track->best) || are_one(&guess, &track->rival))
        return false;
    if (guess.length < track->best.length - level_units(errand->level, SAME) ||
        track->best.opening < 1)
        return true;
    // A second way matters only if a step could make it the best, and that would be heard.
    return guess.length <= longest_contender(errand) &&
           (!track->rival.route || guess.length < track->rival.length) &&
           vec3_distance(route_at(copy, 1)->point, route_at(track->best.route, 1)->point) >
               level_units(errand->level, GAP_WIDE / 2);
}

// Regions are too coarse to tell the sides of a pillar or a crate apart, and floods do not go far.
static bool try_detours(const Errand *errand, double reach)
{
    Track *track = errand->track;
    if (track->detour_wait > 0)
        return false;
    bool has_switched = false;
    track->detour_wait = level_units(errand->level, DETOUR_WAIT);
    for (int side = 0; side < DETOUR_SIDES; side++) {
        Vec3 via;
        if (!detour_find(errand->level, errand->start, errand->end, side,
                         level_units(errand->level, reach), &via))
            continue;
        track->detour_wait = 0;
        Route *route = route_between(errand->start, via);
        route_add(route, errand->end);
        has_switched |= consider(errand, route);
    }
    return has_switched;
}

// A flood keeps one way past a door that is ajar, which may be over its top when round its side is
// the louder.
static bool try_rims(const Errand *errand)
{
    const Route *best = errand->track->best.route;
    Route *others[LEAF_RIMS];
    bool has_switched = false;
    for (int i = 0, count = best ? leaf_other_ways(errand->level, best, others) : 0; i < count; i++)
        has_switched |= consider(errand, others[i]);
    return has_switched;
}

// While only the listener moves, the best way stays the shortest from its first corner on.
static const Route *known_way(const Errand *errand)
{
    const Track *track = errand->track;
    const Route *route = track->best.route;
    return route && route->len > 2 && track->best.opening == 1 &&
                   track->flood_version == errand->level->version &&
                   !vec3_differ(errand->end, track->searched) &&
                   vec3_distance(route_at(route, 1)->point, track->first_corner) <
                       level_units(errand->level, GAP_WIDE / 2)
               ? route
               : NULL;
}

static bool search(const Errand *errand, int walls, uint32_t generation)
{
    Track *track = errand->track;
    Quest quest = {errand->end, errand->haste, known_way(errand), track->is_sealed};
    Proposals proposals;
    bool has_switched = false, is_done = scout_propose(errand->scout, &quest, &proposals);
    track->is_sealed = quest.is_sealed;
    if (is_done) {
        track->generation = generation;
        track->searched = errand->end;
        has_switched = follow_rival(errand);
    }
    for (int i = 0; i < proposals.count; i++) {
        if (is_promising(errand, proposals.routes[i]))
            has_switched |= consider(errand, proposals.routes[i]);
        else
            g_array_unref(proposals.routes[i]);
    }
    bool is_beyond = !track->is_sealed && !quest.is_cut_off && !isfinite(proposals.length);
    if (is_beyond || (walls <= 1 && !track->is_sealed))
        has_switched |= try_detours(errand, is_beyond ? LARGE_DETOUR : SMALL_DETOUR);
    if (!quest.known) {
        has_switched |= try_rims(errand);
        track->flood_version = is_done && track->best.route ? proposals.version : 0;
        track->first_corner =
            track->best.route ? route_at(track->best.route, 1)->point : errand->end;
    }
    return has_switched;
}

// True if one way round has taken the place of another.
static bool find_way_round(const Errand *errand, int walls)
{
    Track *track = errand->track;
    bool had_way = track->best.route;
    if (!had_way && track->direct.route && errand->haste == HASTE_ROUTINE)
        track->best = way_of(g_array_copy(track->direct.route), track->direct.level);
    bool is_lost =
        track->best.route && !way_follow(&track->best, errand->grid, errand->start, errand->end);
    if (is_lost || walls != track->walls || track->version != errand->level->version)
        track->detour_wait = 0;
    bool has_switched = track->rival.route && may_overtake(errand) && follow_rival(errand);
    uint32_t generation = generation_of(errand);
    if (is_lost || generation != track->generation ||
        vec3_distance(errand->end, track->searched) > level_units(errand->level, WANDERED) ||
        (!track->best.route && vec3_differ(errand->end, track->searched)))
        has_switched |= search(errand, walls, generation);
    return had_way && has_switched;
}

static void describe(const Way *way, double size, Passage *passage)
{
    const Route *route = way->route;
    float power[BANDS];
    barrier_power(route, way->level, size, power);
    if (power[BAND_MID] * way->opening * way->opening <= passage->round[BAND_MID])
        return;
    for (int band = 0; band < BANDS; band++)
        passage->round[band] = (float)(power[band] * way->opening * way->opening);
    Vec3 start = route_at(route, 0)->point, end = route_end(route)->point;
    passage->extra = (float)MAX(way->length - vec3_distance(start, end), 0);
    passage->arrival = vec3_unit(vec3_sub(route_at(route, 1)->point, start));
    passage->departure = vec3_unit(vec3_sub(route_end(route)[-1].point, end));
}

static bool is_up_to_date(const Errand *errand, const TraceSource *source)
{
    const Track *track = errand->track;
    return errand->haste == HASTE_ROUTINE && track->version == errand->level->version &&
           !vec3_differ(track->listener, errand->start) &&
           !vec3_differ(track->source, source->position) && track->size == source->size &&
           (!track->walls || track->generation == generation_of(errand));
}

// Then a leap in the result is the method's, and not the world's.
static bool only_creeps(const Errand *errand, double moved)
{
    const Track *track = errand->track;
    Box line = box_including((Box){errand->start, errand->start}, errand->end);
    return moved < level_units(errand->level, CREEP) &&
           !grid_has_changed(errand->grid, track->version, line, true) &&
           !(track->best.route && way_is_disturbed(&track->best, errand->grid));
}

// Behind many walls what comes through is lost in what comes round, and is looked at less often.
static Occlusion measure_through(const Errand *errand)
{
    Track *track = errand->track;
    double moved =
        vec3_distance(track->line[0], errand->start) + vec3_distance(track->line[1], errand->end);
    if (errand->haste == HASTE_START || track->version != errand->level->version ||
        !track->best.route || track->walls < 2 || track->through.power[BAND_LOW] > BURIED ||
        moved > level_units(errand->level, CREEP)) {
        track->through = occlusion_measure(errand->level, errand->start, errand->end);
        track->line[0] = errand->start;
        track->line[1] = errand->end;
    }
    return track->through;
}

static Vec3 place_of(const Errand *errand, const TraceSource *source)
{
    Track *track = errand->track;
    if (!track->is_touching && track->version == errand->level->version &&
        !vec3_differ(track->source, source->position))
        return source->position;
    Vec3 place = contact_resolve(errand->level, source->position, errand->start);
    track->is_touching = vec3_differ(place, source->position);
    return place;
}

bool passage_measure(Track *track, Scout *scout, const Grid *grid, const TraceSource *source,
                     Haste haste, Passage *passage)
{
    Errand errand = {track, scout, grid, grid_level(grid), scout_place(scout), .haste = haste};
    if (is_up_to_date(&errand, source))
        return false;
    errand.end = place_of(&errand, source);
    double moved = vec3_distance(track->listener, errand.start) +
                   vec3_distance(track->source, source->position);
    bool is_creeping = only_creeps(&errand, moved);
    track->detour_wait -= moved;
    Vec3 onward = vec3_unit(vec3_sub(errand.end, errand.start));
    *passage = (Passage){measure_through(&errand),
                         .straight = (float)vec3_distance(errand.start, errand.end),
                         .arrival = onward, .departure = vec3_scale(onward, -1)};
    double sight = passage->through.walls ? 0 : measure_sight(&errand);
    if (sight == 1) {
        way_clear(&track->best);
        way_clear(&track->rival);
        track->generation = track->is_sealed = 0;
    } else if (sight > 0) {
        passage->through = step_aside(&errand);
    }
    for (int band = 0; band < BANDS; band++)
        passage->round[band] = sight < 1 ? (float)(sight * sight) : 0;
    if (passage->through.walls)
        passage->has_switched = find_way_round(&errand, passage->through.walls);
    if (passage->through.walls && track->best.route)
        describe(&track->best, source->size, passage);
    bool has_other_walls =
        track->best.route && track->walls && passage->through.walls != track->walls;
    passage->has_switched = (passage->has_switched || has_other_walls) && is_creeping;
    if (sight == 0)
        way_clear(&track->direct);

    track->listener = errand.start;
    track->source = source->position;
    track->size = source->size;
    track->version = errand.level->version;
    track->walls = passage->through.walls;
    return true;
}
