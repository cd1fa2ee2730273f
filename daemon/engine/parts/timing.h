// When things happen in a performance, as its playheads now have it.
#pragma once

#include "daemon/engine/parts/performance.h"

typedef enum { STEP_BEGIN, STEP_MARKER, STEP_LAP, STEP_END } StepType;

// What a part does next.
typedef struct {
    Frame due; // or FRAME_NEVER
    StepType type;
    double entry; // of a lap
} PartStep;

static inline double note_speed(const SoundPart *note)
{
    return (double)note->playhead.next_step / UNIT_STEP;
}

// When a note's playhead reaches an index, or did.
double timing_reach(const Performance *performance, const SoundPart *note, Frame index);
// A note's playhead at that time, with its index turned into a place in the file.
Playhead timing_place(const Performance *performance, const SoundPart *note, Frame time);
// When the lap that a looping note is in comes to its end.
double timing_lap_end(const Performance *performance, const SoundPart *note);

// A part's exit. Of one that goes round, it is the first from `earliest` on, and is infinite until
// that is known.
double timing_exit(const Performance *performance, const SoundPart *part, double earliest);
// The note whose exit and markers are the part's, or NULL.
const SoundPart *timing_leader(const Performance *performance, const SoundPart *part);
// How long before its entry a sound must be started, under `like`'s values and after `before`.
double timing_lead(const Performance *performance, const SoundPart *like, const SoundPart *before);

// Whether it would start another lap, if no follower came.
bool timing_recurs(const Performance *performance, const SoundPart *part);

PartStep timing_step(const Performance *performance, const SoundPart *part);

// Calls `action` for the markers that a note has now reached.
void timing_pass_markers(Performance *performance, SoundPart *note,
                         void (*action)(const Performance *performance, const char *name));
