#include "daemon/engine/parts/steps.h"

#include "daemon/engine/parts/colour.h"
#include "daemon/engine/parts/followers.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/parts/timing.h"
#include "daemon/engine/state.h"

// So many steps are taken whatever is left of the segment's budget, so that what is heard keeps
// time.
enum { FREE_STEPS = 16 };

// A step costs as much as looking at this many parts more.
enum { STEP_COST = 8 };

// Laps of random length are followed one by one for this many. Past that, nobody can tell.
enum { LAPS_FOLLOWED = 1024, PLAYLIST_LAPS_FOLLOWED = 256 };

static bool goes_on_for_ever(const Performance *performance, const SoundPart *part)
{
    if (isfinite(part->ends))
        return false;
    return part->form == FORM_NOTE ? part->playhead.is_looping || !part->sample
                                   : timing_recurs(performance, part);
}

// Finds the next step, and whose it is: NULL stands for the first follower. Of two on one frame, a
// holder's goes first.
static PartStep plan(Performance *performance, SoundPart **whose)
{
    PartStep first = {followers_plan(performance)};
    bool has_end = true, has_markers = false, is_steady = true;
    *whose = NULL;
    performance->first_note = performance->used;
    FOR_EACH_PART (part, performance) {
        if (part->form == FORM_NOTE)
            performance->first_note = MIN(performance->first_note, part_index(performance, part));
        has_markers |= part_recipe(performance, part)->has_markers;
        has_end &= !goes_on_for_ever(performance, part);
        is_steady &= colour_is_steady(performance, part);
    }
    performance->has_end = performance->follower_count ? first.due != FRAME_NEVER : has_end;
    performance->has_markers = has_markers && performance->terms.sends_markers;
    performance->is_steady = is_steady;
    first.due = MAX(first.due, performance->time);
    FOR_EACH_PART (part, performance) {
        PartStep step = timing_step(performance, part);
        step.due = MAX(step.due, performance->time);
        if (step.due < first.due ||
            (step.due == first.due && *whose && part->depth < (*whose)->depth)) {
            first = step;
            *whose = part;
        }
    }
    performance->planned_at = performance->engine->moment;
    return first;
}

// The laps that begin before this have died away by `until`.
static double horizon_of(const Performance *performance, const SoundPart *part, Frame until)
{
    double length = part_recipe(performance, part)->length;
    // A lap draws a pitch of its own, which may be lower than its holder's.
    double slowest = exp2(MIN(part_chances(performance, part).pitch[0], 0) / 12);
    return (double)(until - note_flight(performance)) -
           2 * length * UNIT_STEP / note_step(performance, part) / slowest;
}

static bool skip_repeats(Performance *performance, SoundPart *repeat, double horizon)
{
    const Chances chances = part_chances(performance, repeat);
    double mean = (chances.interval[0] + chances.interval[1]) / 2;
    uint32_t turn = repeat->dice.turn;
    bool is_random = chances.interval[0] < chances.interval[1];
    double laps = floor((horizon - repeat->entered) / mean) - (is_random ? LAPS_FOLLOWED : 0);
    if (laps > 0) {
        repeat->entered += laps * mean;
        repeat->dice.turn += (uint32_t)(uint64_t)laps;
    }
    for (double next; (next = repeat->entered + dice_draw(repeat->dice, DRAW_INTERVAL,
                                                          chances.interval)) < horizon;) {
        repeat->entered = next;
        repeat->dice.turn++;
    }
    return repeat->dice.turn != turn;
}

// One round of its parts is timed, and whole rounds are then left out.
static bool skip_rounds(Performance *performance, SoundPart *playlist, double entry, double horizon)
{
    int count = MAX(part_recipe(performance, playlist)->count, 1);
    if (playlist->dice.turn % count)
        return false;
    double round = entry - playlist->marked, rounds = floor((horizon - entry) / round);
    bool skips = playlist->marked > (double)performance->behind_since &&
                 rounds * count > PLAYLIST_LAPS_FOLLOWED;
    playlist->marked = skips ? -INFINITY : entry;
    if (!skips)
        return false;
    part_close_lap(performance, playlist);
    playlist->exit = entry + rounds * round;
    playlist->dice.turn += (uint32_t)((uint64_t)rounds * count);
    return true;
}

static void take_lap(Performance *performance, SoundPart *part, double entry, Frame until)
{
    bool may_skip = until - performance->time > performance->engine->config.rate &&
                    isinf(performance->until) && isinf(part->ends);
    double horizon = may_skip ? horizon_of(performance, part, until) : -INFINITY;
    bool has_skipped = horizon > entry &&
                       (part->form == FORM_REPEAT ? skip_repeats(performance, part, horizon)
                                                  : skip_rounds(performance, part, entry, horizon));
    if (!has_skipped)
        part_start_lap(performance, part, entry);
}

static void report_marker(const Performance *performance, const char *name)
{
    performance_report(performance, (Event){EVENT_MARKER, .marker = {name, performance->origin +
                                                                               performance->time}});
}

static void take_step(Performance *performance, SoundPart *part, PartStep step, Frame until)
{
    if (!part)
        followers_step(performance);
    else if (step.type == STEP_MARKER)
        timing_pass_markers(performance, part, report_marker);
    else if (step.type == STEP_LAP)
        take_lap(performance, part, step.entry, until);
    else if (step.type == STEP_END)
        part_end(performance, part);
}

// Layers begin on one frame, and planning anew for each would cost the square of their number.
static void begin_together(Performance *performance)
{
    FOR_EACH_PART (note, performance) {
        if (note->form != FORM_NOTE || note->flags & PART_HAS_BEGUN)
            continue;
        PartStep step = timing_step(performance, note);
        if (step.type == STEP_BEGIN && step.due <= performance->time)
            note->flags |= PART_HAS_BEGUN | PART_IS_FRESH;
    }
}

void steps_run(Performance *performance, Frame until)
{
    Performances *all = &performance->engine->performances;
    if (performance->planned_at <= all->changed_at)
        performance_change(performance);
    if (performance->due >= until && !performance->is_behind)
        return;
    if (!performance->is_behind)
        performance->behind_since = performance->time;
    performance->is_behind = false;
    for (int steps = 0; performance->due < until; steps++) {
        SoundPart *part;
        PartStep step = plan(performance, &part);
        performance->due = step.due;
        if (step.due >= until)
            break;
        performance->is_behind = steps >= FREE_STEPS && all->budget <= 0;
        if (performance->is_behind)
            return;
        all->budget -= performance->used + STEP_COST;
        performance->time = step.due;
        take_step(performance, part, step, until);
        begin_together(performance);
    }
}
