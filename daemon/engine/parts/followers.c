#include "daemon/engine/parts/followers.h"

#include "daemon/engine/parts/life.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/parts/stops.h"
#include "daemon/engine/parts/timing.h"
#include "daemon/engine/state.h"

static SoundPart *root_of(const Performance *performance)
{
    return performance_part(performance, performance->root);
}

static void await_first(Performance *performance)
{
    performance->asked = (double)performance->time;
    performance->earliest = NAN;
    performance->joint = performance->until = INFINITY;
    performance->is_committed = false;
    performance->incoming = NO_SLOT;
}

void followers_clear(Performance *performance)
{
    if (performance->incoming != NO_SLOT)
        part_stop(performance, performance_part(performance, performance->incoming), 0, false);
    performance->follower_count = 0;
    await_first(performance);
}

void followers_reconsider(Performance *performance)
{
    if (!performance->is_committed)
        await_first(performance);
}

void followers_add(Performance *performance, Follower follower, bool replaces)
{
    Follower *first = performance_followers(performance);
    if (replaces && performance->follower_count) {
        // To ask again for what has begun would only cut its upbeat.
        bool is_under_way = performance->is_committed && first->sound == follower.sound &&
                            first->joint == follower.joint;
        if (is_under_way || first->joint == JOINT_NOW)
            performance->follower_count = 1;
        else
            followers_clear(performance);
        if (is_under_way) {
            first->run = follower.run;
            return;
        }
    }
    memmove(first - performance->first_follower, first,
            performance->follower_count * sizeof *first);
    performance->first_follower = 0;
    performance_followers(performance)[performance->follower_count++] = follower;
    if (performance->follower_count == 1)
        await_first(performance);
}

static double find_beat(Performance *performance, Joint joint, double lead)
{
    const Performances *all = &performance->engine->performances;
    Frame asked = performance->origin + (Frame)performance->asked;
    Frame before = MAX(asked, MAX(asked, all->beats_set_at) + (Frame)ceil(lead) - 1);
    Frame frame = beats_frame_of(&all->beats, beats_next(&all->beats, before, joint == JOINT_BAR));
    performance->beats_edition = all->beats_edition;
    return frame == FRAME_NEVER ? INFINITY : (double)(frame - performance->origin);
}

// A note that loops plays its last lap straight through, so that it ends as its file does.
static void end_loop(Performance *performance, SoundPart *note)
{
    const Sample *sample = note->sample;
    Playhead *head = &note->playhead;
    double overhang = timing_lap_end(performance, note) - performance->until;
    // A beat in mid-lap stops it, and it must not run out while it fades.
    bool goes_round =
        overhang < -1 || (overhang > 1 && performance_followers(performance)->joint != JOINT_END);
    Frame last = head->is_looping ? sample->seam.start : sample->loop_end;
    if (goes_round == head->is_looping ||
        timing_reach(performance, note, last) <= (double)performance->time ||
        (head->is_looping && sample->loop_kind != LOOP_FORWARD))
        return;
    head->is_looping = goes_round;
    note_follow_loop(note);
}

// For a `loop` that has been turned off. New voices fade in at the next tick.
static void leave_loop(Performance *performance, SoundPart *note)
{
    note->playhead = timing_place(performance, note, performance->time);
    note->playhead.is_looping = false;
    note_release_voices(performance, note);
}

// A lap that was started early, and whose place the follower now takes.
static void recall_lap(Performance *performance, SoundPart *playlist)
{
    int index = part_index(performance, playlist);
    FOR_EACH_PART (part, performance) {
        if (part->holder != index || !(part->flags & PART_IS_CURRENT))
            continue;
        part_drop(performance, part);
        playlist->dice.turn--;
        playlist->exit = playlist->entered;
    }
}

static void ready_root(Performance *performance)
{
    FOR_EACH_PART (part, performance) {
        if (!(part->flags & PART_TAKES_LOOP))
            continue;
        bool loops = part_loops(performance, part);
        if (!loops && part->sample && part->playhead.is_looping)
            leave_loop(performance, part);
        if (!loops || !part_is_within(performance, part, root_of(performance)))
            continue;
        if (part->sample)
            end_loop(performance, part);
        else if (part->form == FORM_PLAYLIST && part->entered >= performance->until - 0.5)
            recall_lap(performance, part);
    }
}

static Frame find_joint(Performance *performance, const Follower *follower)
{
    const SoundPart *root = root_of(performance);
    const SoundPart like = {
        .holder = NO_SLOT, .sound = follower->sound, .gain = 1, .released = INFINITY};
    bool is_new = isnan(performance->earliest), is_at_end = follower->joint == JOINT_END;
    if (follower->joint == JOINT_NOW)
        return (Frame)performance->asked;
    double lead = timing_lead(performance, &like, is_at_end ? root : NULL);
    if (is_new)
        performance->earliest =
            performance->asked + MAX(timing_lead(performance, &like, NULL), 0.5);
    if (is_at_end)
        performance->joint =
            root ? timing_exit(performance, root, performance->earliest) : performance->exit;
    else if (!performance->is_committed &&
             (is_new ||
              performance->beats_edition != performance->engine->performances.beats_edition))
        performance->joint = find_beat(performance, follower->joint, lead);
    // On a beat the old sound goes on through its release, if it has one.
    bool plays_on = !is_at_end && root && part_release_frames(performance, root) > 0;
    performance->until = plays_on ? INFINITY : performance->joint;
    if (isinf(performance->joint))
        return performance->joint > 0 ? FRAME_NEVER : (Frame)performance->asked;
    return performance->is_committed || lead == 0 ? llround(performance->joint)
                                                  : (Frame)floor(performance->joint - lead);
}

Frame followers_plan(Performance *performance)
{
    Frame due = FRAME_NEVER;
    const Follower *first = performance_followers(performance);
    if (performance->follower_count && !performance->is_committed &&
        recipe_of(performance->engine, first->sound)->is_loading) {
        await_first(performance);
        performance->asked = (double)performance_now(performance);
    } else if (performance->follower_count) {
        due = find_joint(performance, first);
    }
    ready_root(performance);
    return due;
}

// At its exit the old sound only starts nothing new. What cannot come to an end is stopped.
static void let_ring(Performance *performance, SoundPart *top)
{
    FOR_EACH_PART (part, performance) {
        if (!part_is_within(performance, part, top))
            continue;
        part->flags = (part->flags & ~PART_TAKES_LOOP) | PART_IS_OVER;
        if (part->form == FORM_NOTE && (part->playhead.is_looping || !part->sample))
            part_stop(performance, part, -1, false);
    }
}

static void make_present(Performance *performance, SoundPart *root)
{
    Emitter *emitter = performance->emitter;
    performance->root = part_index(performance, root);
    performance->exit = -INFINITY;
    emitter->started_at = performance->origin + (root ? (Frame)root->began : performance->time);
    emitter->random_gain = root ? root->gain : 1;
}

static void start_present(Performance *performance, double skip)
{
    const Follower *present = &performance->present;
    SoundPart *root = part_start(performance, NULL, present->sound, present->dice, PART_IS_ROOT,
                                 (double)performance->time);
    make_present(performance, root);
    if (root)
        part_align(performance, root, skip);
}

void followers_start_present(Performance *performance, double skip)
{
    performance->is_skipping = true;
    start_present(performance, skip);
    performance->is_skipping = false;
}

static double skip_of_start(const Performance *performance)
{
    const Emitter *emitter = performance->emitter;
    if (!isnan(performance->skip))
        return performance->skip;
    return round(emitter->start_offset * performance->engine->config.rate +
                 emitter->start_share *
                     recipe_of(performance->engine, performance->present.sound)->length);
}

static void land(Performance *performance, bool is_at_once)
{
    SoundPart *old = root_of(performance),
              *incoming = performance_part(performance, performance->incoming);
    Follower follower = *performance_followers(performance);
    if (old && follower.joint == JOINT_END)
        let_ring(performance, old);
    else if (old)
        part_stop(performance, old, -1, true);
    performance->present = follower;
    performance->first_follower++;
    performance->follower_count--;
    await_first(performance);
    if (follower.joint != JOINT_NOW)
        performance_report(performance,
                           (Event){EVENT_FOLLOWED, .follower = {follower.run, follower.sound}});
    if (follower.joint == JOINT_NOW)
        followers_start_present(performance, skip_of_start(performance));
    else if (is_at_once)
        start_present(performance, 0);
    else
        make_present(performance, incoming);
}

void followers_step(Performance *performance)
{
    const Follower *first = performance_followers(performance);
    bool is_at_once = !performance->is_committed &&
                      (first->joint == JOINT_NOW || performance->joint < performance->asked - 0.5);
    if (is_at_once || performance->is_committed)
        return land(performance, is_at_once);
    unsigned flags = PART_IS_ROOT | (first->joint == JOINT_END ? PART_IS_JOINED : 0);
    performance->is_committed = true;
    performance->incoming =
        part_index(performance, part_start(performance, NULL, first->sound, first->dice, flags,
                                           performance->joint));
}
