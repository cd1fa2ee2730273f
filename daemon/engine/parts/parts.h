// Starting and ending the parts of a performance. Each acts at the performance's `time`.
#pragma once

#include "daemon/engine/parts/performance.h"

// Never NULL: a sound that has no recipe plays nothing.
const Recipe *recipe_of(const Engine *engine, uint32_t sound);

static inline const Recipe *part_recipe(const Performance *performance, const SoundPart *part)
{
    return recipe_of(performance->engine, part->sound);
}

// The holder whose entry, exit and stop reach the part. A tail has none.
static inline const SoundPart *part_lender(const Performance *performance, const SoundPart *part)
{
    return part->flags & PART_IS_TAIL ? NULL : part_holder(performance, part);
}

// Whether `part` is `top`, or is held by it at any depth. `top` may be NULL.
bool part_is_within(const Performance *performance, const SoundPart *part, const SoundPart *top);
bool part_loops(const Performance *performance, const SoundPart *part);
Chances part_chances(const Performance *performance, const SoundPart *part);
// Of a note's file: its own, or else that of the nearest holder with one, or else 0.
Frame note_exit(const Performance *performance, const SoundPart *note);

// A part with nothing in it, in the place of the oldest note if need be. NULL if there is no room.
SoundPart *part_add(Performance *performance, SoundPart *holder, uint32_t sound, unsigned flags);
// Starts a sound so that its entry lands at `entry`. `holder` may be NULL, and so may the result.
SoundPart *part_start(Performance *performance, SoundPart *holder, uint32_t sound, Dice dice,
                      unsigned flags, double entry);
// Moves a part that has just been started, so that it plays from its very beginning, less `skip`
// frames of its sound. Events that this puts in the past must then be caught up with.
void part_align(Performance *performance, SoundPart *top, double skip);
void part_start_lap(Performance *performance, SoundPart *part, double entry);
// Leaves the parts of its latest lap to ring out.
void part_close_lap(Performance *performance, SoundPart *part);

// Frees one that holds nothing.
void part_end(Performance *performance, SoundPart *part);
// Frees it and all that it holds, or with NULL every part. Their voices fade out.
void part_drop(Performance *performance, SoundPart *top);
