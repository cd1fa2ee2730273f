// The notes of a performance and their voices. Each note competes for one as an emitter would.
#pragma once

#include "daemon/engine/hearing.h"
#include "daemon/engine/parts/performance.h"

// The speed that a part would play at now.
int32_t note_step(const Performance *performance, const SoundPart *part);
// The frames after which the lead output hears a start, with `travel`.
Frame note_flight(const Performance *performance);
// How much sooner than that the nearest output hears a note that starts now.
int32_t note_head_start(const Performance *performance, const SoundPart *note);
void note_release_voices(const Performance *performance, SoundPart *note);
// Tells its voices that its playhead has begun or ceased to loop.
void note_follow_loop(const SoundPart *note);

// Gives voices, on this very frame, to the notes that have just begun. Until `is_final`, later
// commands for the same moment may still change how they start.
void notes_seat(Performance *performance, bool is_final);
void notes_unseat(Performance *performance);

// What a tick may do for a note that is audible and has no voice.
typedef enum { CLAIM_NONE, CLAIM_FREE_VOICE, CLAIM_ANY_VOICE } Claim;

// Begins a segment for each note. `hearings` gets those of the last, if there is any.
void notes_follow(Performance *performance, Claim claim, Hearings *hearings);
// The same for a segment that sounds as the last one did, unless they `have_moved`.
void notes_keep_time(Performance *performance, bool have_moved);
// As hear_place(), for every note.
bool notes_hear_place(Performance *performance);
