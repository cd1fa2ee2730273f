#include "daemon/engine/parts/life.h"

#include "daemon/engine/parts/followers.h"
#include "daemon/engine/parts/lending.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/parts/steps.h"
#include "daemon/engine/parts/stops.h"
#include "daemon/engine/parts/timing.h"
#include "daemon/engine/state.h"

Frame performance_now(const Performance *performance)
{
    return emitter_now(performance->engine, performance->emitter) - performance->origin;
}

static SoundPart *root_of(const Performance *performance)
{
    return performance->is_unbound ? NULL : performance_part(performance, performance->root);
}

static bool is_empty(const Performance *performance)
{
    return !performance->live && !performance->follower_count && !performance->must_adopt;
}

static bool awaits_start(const Performance *performance)
{
    return performance->follower_count && performance_followers(performance)->joint == JOINT_NOW;
}

void performance_catch_up(Performance *performance)
{
    if (!performance_get_ready(performance))
        return;
    steps_run(performance, performance_now(performance));
    // One that is over keeps the time of its end.
    if (!is_empty(performance) && !performance->is_behind)
        performance->time = performance_now(performance);
}

void performance_wake(Performance *performance)
{
    performance_change(performance);
    performance->woken_at = performance->engine->moment;
    if (emitter_is_running(performance->emitter))
        emitters_enter(performance->engine, performance->emitter);
}

bool performance_is_over(Performance *performance)
{
    if (performance->has_end)
        performance_catch_up(performance);
    return is_empty(performance);
}

// For a verb, which cannot wait until the performance has caught up.
static bool come_to_now(Performance *performance)
{
    view_now(performance->engine);
    performance_catch_up(performance);
    if (performance->is_unbound || performance->must_adopt)
        return false;
    performance->time = performance_now(performance);
    performance_wake(performance);
    return true;
}

void performance_stop(Performance *performance, Frame frames)
{
    if (!come_to_now(performance)) {
        performance->used = performance->live = performance->follower_count = 0;
        return;
    }
    followers_clear(performance);
    SoundPart *tops[PARTS_MAX], *root = root_of(performance);
    int count = 0;
    FOR_EACH_PART (part, performance)
        if (part->holder == NO_SLOT && part != root)
            tops[count++] = part;
    for (int i = 0; i < count; i++)
        part_stop(performance, tops[i], frames, false);
    if (root)
        part_stop(performance, root, frames, true);
}

void performance_pause(Performance *performance)
{
    const Engine *engine = performance->engine;
    if (come_to_now(performance))
        FOR_EACH_PART (note, performance)
            if (note->form == FORM_NOTE)
                playhead_advance(&note->playhead, note->sample, engine->moment, engine->segment);
    performance_set_timer(performance, FRAME_NEVER);
}

void performance_end_pause(Performance *performance, Frame pause)
{
    performance->origin += pause;
    FOR_EACH_PART (note, performance) {
        note->playhead.at += pause;
        note->flags |= note->flags & PART_HAS_BEGUN ? PART_IS_FRESH : 0;
    }
    // The clock has gone on meanwhile, or has had a pause of its own.
    if (performance->follower_count && performance_followers(performance)->joint != JOINT_END)
        followers_reconsider(performance);
    performance_change(performance);
}

static void start_again(Performance *performance, double skip)
{
    part_drop(performance, NULL);
    performance->is_committed = false;
    followers_reconsider(performance);
    followers_start_present(performance, skip);
}

static void seek_note(Performance *performance, SoundPart *note, Frame index)
{
    note_release_voices(performance, note);
    note->playhead.at = performance->origin + performance->time;
    note->playhead.is_looping = part_loops(performance, note);
    note->playhead.index = !note->sample               ? 0
                           : note->playhead.is_looping ? sample_fold(note->sample, index)
                                                       : MIN(index, note->sample->frames);
    note->playhead.stride.fraction = 0;
    playhead_set_step(&note->playhead, note->playhead.next_step);
    note->marked = (double)performance->time;
    if (performance->incoming != NO_SLOT)
        part_drop(performance, performance_part(performance, performance->incoming));
    performance->is_committed = false;
    followers_reconsider(performance);
}

// The new notes fade in at the next tick, as the old ones fade out.
void performance_seek(Performance *performance, double seconds)
{
    double skip = round(seconds * performance->engine->config.rate);
    if (!come_to_now(performance))
        return;
    SoundPart *root = root_of(performance);
    if (awaits_start(performance)) {
        performance->skip = skip;
    } else if (root && root->form == FORM_NOTE) {
        seek_note(performance, root, (Frame)skip);
    } else if (root && !(root->flags & PART_IS_STOPPED)) {
        double began = root->began;
        start_again(performance, skip);
        if (root_of(performance))
            root_of(performance)->began = began;
        performance->emitter->started_at = performance->origin + (Frame)began;
        steps_run(performance, performance_now(performance) + 1);
        FOR_EACH_PART (note, performance)
            note->flags &= ~PART_IS_FRESH;
    }
}

void performance_rewind(Performance *performance)
{
    if (performance->is_unbound || performance->must_adopt || awaits_start(performance))
        return;
    const Emitter *emitter = performance->emitter;
    double skip = round(emitter->start_offset * performance->engine->config.rate);
    SoundPart *root = root_of(performance);
    performance->time = performance_now(performance);
    performance_change(performance);
    if (!root || root->form != FORM_NOTE)
        return start_again(performance, skip);
    root->began = (double)performance->time;
    seek_note(performance, root, (Frame)skip);
}

double performance_seconds(const Performance *performance)
{
    int rate = performance->engine->config.rate;
    const SoundPart *note = timing_leader(performance, root_of(performance));
    if (note) {
        Playhead head = timing_place(performance, note, performance_now(performance));
        // A player that was resumed at its end would be over before it was given its followers.
        if (performance->follower_count && note->sample && !head.is_looping)
            head.index =
                MIN(head.index, MAX(note->sample->frames, note_exit(performance, note)) - 1);
        return (double)MAX(head.index, 0) / rate;
    }
    if (!awaits_start(performance))
        return 0;
    return isnan(performance->skip) ? performance->emitter->start_offset : performance->skip / rate;
}

float performance_fade(const Performance *performance)
{
    const SoundPart *root = root_of(performance);
    return root ? glide_at(&root->fade, performance_now(performance)) : 1;
}

float performance_presence(const Performance *performance, Frame time)
{
    const SoundPart *root = root_of(performance);
    if (!root)
        return performance->emitter->ends_at == FRAME_NEVER ? 1 : 0;
    time -= performance->origin;
    bool is_over = (double)time >= (isinf(root->ends) ? root->released : root->ends);
    return is_over ? 0 : glide_at(&root->fade, time);
}

bool performance_is_loading(const Performance *performance)
{
    return performance->is_unbound ||
           (!performance->live && performance->follower_count &&
            recipe_of(performance->engine, performance_followers(performance)->sound)->is_loading);
}
