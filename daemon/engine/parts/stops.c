#include "daemon/engine/parts/stops.h"

#include "daemon/engine/parts/colour.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/state.h"

Frame part_release_frames(const Performance *performance, const SoundPart *part)
{
    Frame shortest = -1;
    for (; part; part = part_lender(performance, part)) {
        Frame own =
            part->flags & PART_IS_BODY
                ? 0
                : view_release_frames(&performance->engine->view, colour_curves(performance, part));
        shortest = own > 0 && (shortest < 0 || own < shortest) ? own : shortest;
    }
    return shortest;
}

static bool is_in_tail(const Performance *performance, const SoundPart *part)
{
    while (part_lender(performance, part))
        part = part_lender(performance, part);
    return part->flags & PART_IS_TAIL;
}

static bool is_current(const Performance *performance, const SoundPart *part)
{
    while (part->holder != NO_SLOT && part->flags & PART_IS_CURRENT)
        part = part_holder(performance, part);
    return part->holder == NO_SLOT;
}

static bool rings_out(const Performance *performance, const SoundPart *part)
{
    if (part->form == FORM_NOTE && !part->sample)
        return false;
    while (part && part->form != FORM_REPEAT)
        part = part_holder(performance, part);
    return part;
}

// A tail plays once, whatever its own sound says.
static void start_tail(Performance *performance, SoundPart *holder, uint32_t sound)
{
    Dice dice = performance->present.dice;
    SoundPart *tail =
        part_start(performance, holder, sound, (Dice){dice_mix(dice.seed, sound), dice.turn},
                   PART_IS_TAIL, (double)performance->time);
    if (!tail)
        return;
    part_align(performance, tail, 0);
    FOR_EACH_PART (part, performance)
        if (part_is_within(performance, part, tail))
            part->flags |= PART_IS_OVER | PART_IS_STOPPED;
}

// A note can hold no tail, so a group takes its place and its values, and holds both.
static SoundPart *wrap(Performance *performance, SoundPart *note)
{
    int index = part_index(performance, note);
    if (performance->live == performance->terms.part_room || note->depth == DEPTH_MAX)
        return NULL;
    SoundPart *group = part_add(performance, part_holder(performance, note), note->sound, 0);
    *group = *note;
    group->form = FORM_GROUP;
    group->sample = NULL;
    group->voice = NULL;
    group->children = 1;
    group->flags &= ~(PART_HAS_BEGUN | PART_IS_FRESH);
    if (group->holder != NO_SLOT)
        part_holder(performance, group)->children--;
    note->holder = (int16_t)part_index(performance, group);
    note->depth++;
    note->flags = (note->flags & ~PART_IS_TAIL) | PART_IS_BODY | PART_IS_CURRENT | PART_LEADS;
    note->gain = 1;
    note->pitch = 0;
    note->fade = glide_holding(1);
    if (performance->root == index)
        performance->root = note->holder;
    return group;
}

// Says whether any has a tail. `*top` may be wrapped.
static bool start_tails(Performance *performance, SoundPart **top)
{
    bool has_any = false;
    FOR_EACH_PART (part, performance) {
        int32_t tail = part_recipe(performance, part)->tail;
        if (tail == NO_SLOT || part->flags & (PART_IS_BODY | PART_IS_STOPPED) ||
            !part_is_within(performance, part, *top) || !is_current(performance, part))
            continue;
        part->flags |= PART_IS_STOPPED;
        SoundPart *holder = part->form == FORM_NOTE ? wrap(performance, part) : part;
        if (!holder)
            continue;
        *top = part == *top ? holder : *top;
        start_tail(performance, holder, tail);
        has_any = true;
    }
    return has_any;
}

static void release(Performance *performance, SoundPart *part)
{
    double now = (double)performance->time;
    Frame frames = part_release_frames(performance, part);
    if (isfinite(part->released))
        return;
    part->released = now;
    part->flags |= part->form == FORM_REPEAT ? PART_IS_OVER : 0;
    if (frames > 0 || !rings_out(performance, part))
        part->ends = MIN(part->ends, now + (double)MAX(frames, 0));
}

void part_stop(Performance *performance, SoundPart *top, Frame frames, bool plays_tails)
{
    Frame now = performance->time;
    bool reaches_tails = frames >= 0 && top->flags & PART_IS_STOPPED;
    bool has_tails =
        plays_tails && !(top->flags & PART_IS_STOPPED) && start_tails(performance, &top);
    FOR_EACH_PART (part, performance) {
        if (!part_is_within(performance, part, top) ||
            (!reaches_tails && is_in_tail(performance, part)))
            continue;
        part->flags |=
            PART_IS_STOPPED | (has_tails && part->form == FORM_REPEAT ? PART_IS_OVER : 0);
        if (frames < 0) {
            release(performance, part);
        } else if ((double)(now + frames) < part->ends) {
            part->ends = (double)(now + frames);
            if (frames > 0 && !part_lender(performance, part))
                glide_start(&part->fade, now, (Move){0, frames, FADE_POWER});
        }
    }
}
