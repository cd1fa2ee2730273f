#include "daemon/engine/parts/lending.h"

#include "daemon/engine/parts/followers.h"
#include "daemon/engine/parts/life.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/parts/timing.h"
#include "daemon/engine/state.h"

static void attach(Engine *engine, Emitter *emitter, Performance *performance)
{
    performance->engine = engine;
    performance->emitter = emitter;
    performance->origin = emitter_now(engine, emitter);
    emitter->performance = performance;
}

void performance_begin(Engine *engine, Emitter *emitter, Performance *lent)
{
    attach(engine, emitter, lent);
    performance_wake(lent);
}

static void leave_file(Emitter *emitter)
{
    emitter->sample = NULL;
    emitter->parted = 0;
    emitter->playhead = playhead_new(emitter->playhead.at, 0, false);
}

// A note waits out its flight by standing before the beginning of its file.
static void take_over_flight(Performance *performance, SoundPart *note)
{
    Emitter *emitter = performance->emitter;
    Playhead *head = &note->playhead;
    Frame wait = emitter->is_setting_out && note->sample ? note_flight(performance) : head->wait;
    emitter->is_setting_out = false;
    note->began += (double)MAX(wait, head->lag);
    if (wait == 0)
        return;
    head->at += wait;
    head->wait = 0;
    playhead_advance(head, note->sample, performance->origin, performance->engine->segment);
    note->flags &= note->voice ? ~0 : ~(PART_HAS_BEGUN | PART_IS_FRESH);
}

// The emitter's own playhead and voices become its first note's, so nothing is heard of it.
static void adopt(Performance *performance)
{
    Emitter *emitter = performance->emitter;
    Frame origin = performance->origin = emitter_now(performance->engine, emitter);
    SoundPart *note =
        part_add(performance, NULL, emitter->traits->sound, PART_IS_ROOT | PART_HAS_BEGUN);
    note->form = FORM_NOTE;
    note->flags |= emitter->is_starting ? PART_IS_FRESH : 0;
    note->sample = emitter->sample;
    note->file = performance->terms.file;
    note->playhead = emitter->playhead;
    note->gain = emitter->random_gain;
    note->pitch = emitter->random_pitch;
    note->began = (double)(emitter->started_at - origin);
    note->marked = 0;
    note->released = emitter->is_releasing ? (double)(emitter->stopped_at - origin) : INFINITY;
    voices_give_to_note(performance->engine, emitter, note);
    take_over_flight(performance, note);
    leave_file(emitter);
    performance->root = part_index(performance, note);
    performance->present = (Follower){note->sound, .dice = {emitter->run, 0}};
    performance->must_adopt = false;
}

static void bind_note(Performance *performance, SoundPart *note)
{
    const Recipe *recipe = part_recipe(performance, note);
    bool has_file = !recipe->holds_sounds && note->file < recipe->count &&
                    recipe->ingredients[note->file].is_playable;
    if (!has_file)
        note->form = FORM_GROUP; // which holds nothing, and so ends
    note->sample = has_file ? recipe->ingredients[note->file].sample : NULL;
    if (note->sample)
        sample_retain(note->sample);
    Playhead *head = &note->playhead;
    head->at = performance->origin + performance->time;
    head->is_looping = note->flags & PART_IS_LOOPING;
    playhead_set_step(head, note_step(performance, note));
    if (head->next_step == UNIT_STEP) {
        head->index += head->stride.fraction >= UNIT_STEP / 2;
        head->stride.fraction = 0;
    }
}

static bool bind(Performance *performance)
{
    Engine *engine = performance->engine;
    performance->origin = emitter_now(engine, performance->emitter);
    FOR_EACH_PART (part, performance)
        if (!engine->performances.recipes[part->sound] ||
            part_recipe(performance, part)->is_loading)
            return false;
    FOR_EACH_PART (part, performance)
        if (part->form == FORM_NOTE)
            bind_note(performance, part);
    performance->is_unbound = false;
    return true;
}

bool performance_get_ready(Performance *performance)
{
    if (performance->emitter->life != LIFE_PLAYING)
        return false;
    if (performance->must_adopt)
        adopt(performance);
    return !performance->is_unbound || bind(performance);
}

static void drop_all(Performance *performance)
{
    // Until it is bound its notes have no files, and their exits cannot be asked for.
    if (!performance->is_unbound)
        part_drop(performance, NULL);
    performance_set_timer(performance, FRAME_NEVER);
}

static void restore(Engine *engine, Emitter *emitter, Performance *lent)
{
    Performance *old = emitter->performance;
    if (old) {
        drop_all(old);
        lent->skip = old->skip;
    }
    voices_release(engine, emitter);
    if (emitter->sample)
        sample_release(emitter->sample);
    leave_file(emitter);
    if (emitter->life == LIFE_LOADING)
        emitter_begin(engine, emitter);
    attach(engine, emitter, lent);
    lent->is_unbound = true;
    FOR_EACH_PART (part, lent)
        if (part->flags & PART_IS_STOPPED && emitter->ends_at != FRAME_NEVER)
            emitter->ends_at = ENDS_WITH_PARTS;
    engine_return_loan(engine, LOAN_PERFORMANCE, old);
}

static void move_house(Performance *to, Performance *from)
{
    performance_set_timer(from, FRAME_NEVER);
    performance_copy(to, from);
    to->emitter->performance = to;
    to->engine->voices.is_ranked = false;
    FOR_EACH_PART (note, to)
        for (Voice *voice = note->voice; voice; voice = voice->fellow)
            voice->note = note;
}

// Returns the block that is spare.
static Performance *merge(Performance *old, Performance *lent)
{
    Terms terms = lent->terms;
    if (terms.part_room > old->terms.part_room || terms.follower_room > old->terms.follower_room) {
        if (terms.part_room >= old->used && terms.follower_room >= old->follower_count) {
            lent->terms.file = old->terms.file;
            move_house(lent, old);
            return old;
        }
    }
    old->terms.owns = terms.owns;
    old->terms.chances = terms.chances;
    return lent;
}

void performance_borrow(Engine *engine, Emitter *emitter, Performance *lent)
{
    Purpose purpose = lent->terms.purpose;
    Follower follower = lent->follower_count ? *performance_followers(lent) : (Follower){0};
    view_now(engine);
    if (emitter_has_ended(engine, emitter))
        return engine_return_loan(engine, LOAN_PERFORMANCE, lent);
    if (purpose == PURPOSE_RESTORE) {
        restore(engine, emitter, lent);
        return performance_wake(lent);
    }
    if (emitter->performance) {
        engine_return_loan(engine, LOAN_PERFORMANCE, merge(emitter->performance, lent));
    } else {
        lent->follower_count = 0;
        lent->must_adopt = true;
        attach(engine, emitter, lent);
    }
    Performance *performance = emitter->performance;
    performance_catch_up(performance);
    if (purpose != PURPOSE_REFIT && performance->follower_count < performance->terms.follower_room)
        followers_add(performance, follower, purpose == PURPOSE_NEXT);
    performance_wake(performance);
}

void performance_end(Emitter *emitter)
{
    drop_all(emitter->performance);
    emitter->spent = emitter->performance;
    emitter->performance = NULL;
}

void performance_return_spent(Engine *engine, Emitter *emitter)
{
    engine_return_loan(engine, LOAN_PERFORMANCE, emitter->spent);
    emitter->spent = NULL;
}

void performance_free(Emitter *emitter)
{
    if (emitter->performance)
        FOR_EACH_PART (note, emitter->performance)
            if (note->sample)
                sample_release(note->sample);
    g_free(emitter->performance);
    g_free(emitter->spent);
}

void performance_bookmark(const Performance *performance, Frame frame, Performance *copy)
{
    performance_copy(copy, performance);
    if (performance->is_unbound) {
        copy->origin = 0;
        return;
    }
    Frame now = MIN(frame - performance->origin, performance_now(performance));
    copy->time = performance->is_behind ? MIN(performance->time, now) : now;
    copy->origin = now;
    FOR_EACH_PART (note, copy) {
        if (note->form != FORM_NOTE)
            continue;
        note->playhead = timing_place(performance, note, copy->time);
        note->flags =
            (note->flags & ~PART_IS_LOOPING) | (note->playhead.is_looping ? PART_IS_LOOPING : 0);
    }
}
