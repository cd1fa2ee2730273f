#include "daemon/engine/parts/attention.h"

#include "daemon/engine/parts/lending.h"
#include "daemon/engine/parts/life.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/steps.h"
#include "daemon/engine/state.h"

// Up to and including this moment. False if it has not got there.
static bool run(Performance *performance)
{
    if (!performance_get_ready(performance))
        return false;
    steps_run(performance, performance_now(performance) + 1);
    if (!performance->is_behind && (performance->live || performance->follower_count))
        performance->time = performance_now(performance);
    return !performance->is_behind;
}

// Markers are sent on time whether or not they are heard. One that is behind goes on in its turn.
static void set_timer(Performance *performance)
{
    bool has_timer = (!performance->is_asleep || performance->has_markers) &&
                     !performance->is_behind && !performance->is_unbound &&
                     performance->due != FRAME_NEVER;
    Frame soonest = performance_now(performance) + 1;
    performance_set_timer(performance, has_timer
                                           ? performance->origin + MAX(performance->due, soonest)
                                           : FRAME_NEVER);
}

// The emitter's own level is its present sound's. A follower or a tail may be louder than that.
static bool could_be_heard(const Performance *performance, const Hearings *whole)
{
    const Emitter *emitter = performance->emitter;
    if (whole->audible)
        return voices_would_admit(performance->engine, emitter,
                                  whole->each[whole->loudest].sound.level);
    return !whole->is_away && (performance->follower_count || emitter->ends_at != FRAME_NEVER ||
                               performance->present.sound != emitter->traits->sound);
}

static void decide_on_sleep(Performance *performance, Hearings *hearings)
{
    Emitter *emitter = performance->emitter;
    hear(performance->engine, emitter, hearings);
    performance->pitch = emitter->pitch;
    performance->is_asleep = !could_be_heard(performance, hearings);
}

bool performance_seat(Performance *performance, Hearings *hearings)
{
    Emitter *emitter = performance->emitter;
    bool was_mixed = emitter_is_mixed(emitter);
    if (run(performance))
        notes_seat(performance, !emitter->is_starting);
    if (emitter_has_ended(performance->engine, emitter))
        return false;
    bool is_mixed = emitter_is_mixed(emitter);
    if (!was_mixed || !is_mixed)
        decide_on_sleep(performance, hearings);
    performance->is_asleep &= !is_mixed;
    set_timer(performance);
    return !was_mixed || !is_mixed;
}

// A change of speed moves the next event, and a loop that has come round may be in its last lap.
static void follow(Performance *performance, Claim claim, Hearings *hearings)
{
    notes_follow(performance, claim, hearings);
    if (performance->follower_count)
        performance_change(performance);
    steps_run(performance, performance_now(performance));
}

void performance_follow(Performance *performance, bool may_steal, Hearings *hearings)
{
    Emitter *emitter = performance->emitter;
    hearings->shared_gain = NAN;
    follow(performance, may_steal ? CLAIM_ANY_VOICE : CLAIM_FREE_VOICE, hearings);
    if (!emitter_is_mixed(emitter))
        decide_on_sleep(performance, hearings);
    else if (isnan(hearings->shared_gain)) // each note has had its turn already
        hear(performance->engine, emitter, hearings);
    set_timer(performance);
}

void performance_visit(Performance *performance, Hearings *hearings)
{
    float pitch = performance->emitter->pitch;
    bool was_asleep = performance->is_asleep;
    performance->is_asleep = !could_be_heard(performance, hearings);
    if (performance->is_asleep && was_asleep && pitch == performance->pitch &&
        !performance_needs_care(performance))
        return;
    // What it slept through was played at the pitch that it had then.
    performance->pitch_lag = was_asleep ? performance->pitch - pitch : 0;
    bool is_up_to_date = run(performance);
    performance->pitch_lag = 0;
    if (is_up_to_date) {
        Hearings of_note;
        performance->pitch = pitch;
        follow(performance, performance->is_asleep ? CLAIM_NONE : CLAIM_ANY_VOICE, &of_note);
    }
    performance->is_asleep |= !is_up_to_date && was_asleep;
    set_timer(performance);
}

bool performance_is_at_rest(const Performance *performance)
{
    const Engine *engine = performance->engine;
    const Performances *all = &engine->performances;
    return performance->is_steady && !performance->lacks_voices &&
           !performance_needs_care(performance) &&
           MAX(all->changed_at, all->glides_end) <
               emitters_settled_before(engine, performance->emitter);
}
