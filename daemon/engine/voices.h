// Voices: emitters being mixed, and the competition for them.
//
// An emitter competes once, at its loudest, and then has a voice for each output that hears it.
// So does each note of a performance; where a function takes one, it is NULL for a plain emitter.
// A voice that loses its emitter plays on as a *tail* until the de-click has silenced it, so an
// emitter can restart, or give way, at once.
#pragma once

#include "daemon/engine/hearing.h"
#include "daemon/engine/voice.h"

typedef struct {
    float priority, level;
    Emitter *emitter;
    SoundPart *note;
} Rank;

typedef struct {
    Voice *all, *free;
    Voice *first, *last; // in use
    int count;           // of emitters and notes that have any
    int further_notes;   // of those, the notes beyond the first of their emitter
    int channels_left;   // that more of those may have between them
    int tails;
    int crowded_out;           // emitters that could be heard, and have lost the competition
    _Atomic int limit;         // on `count`; the host lowers it when mixing takes too long
    _Atomic VoiceCounts shown; // to other threads
    Rank *ranks;               // a heap with the weakest voice on top
    bool is_ranked;
    int64_t starved;
} Voices;

enum { SPARE_STRANDS = 4 * SAMPLE_CHANNELS_MAX };

// For one output. Each voice may have a tail.
static inline int voices_most(const EngineConfig *config)
{
    return 2 * config->voices + 16;
}

// That an output needs. Some are for tails alone, so that a steal need not wait.
static inline int voices_strands(const EngineConfig *config)
{
    return 2 * voices_most(config) + 2 * SPARE_STRANDS;
}

bool voices_init(Voices *voices, const EngineConfig *config);
void voices_clear(Voices *voices);

// Whether the emitter could have a voice without taking another's.
bool voices_have_place(const Engine *engine, const Emitter *emitter, const SoundPart *note);
// Whether it could have one at that level, if need be another's.
bool voices_would_admit(Engine *engine, const Emitter *emitter, float level);
// Gives the emitter its voices, if need be in place of weaker emitters'. If it `is_abrupt` they
// start on this very frame, and else they fade in over the segment that begins.
void voices_contend(Engine *engine, Emitter *emitter, SoundPart *note, const Hearings *hearings,
                    bool is_abrupt);
// Begins a segment for an emitter that has voices. Those of outputs that have begun or ceased to
// hear it come and go.
void voices_follow(Engine *engine, Emitter *emitter, SoundPart *note, const Hearings *hearings);
// Leaves the emitter's voices, if it has any, to fade out.
void voices_release(Engine *engine, Emitter *emitter);
void voices_release_note(Engine *engine, SoundPart *note);
// Makes a plain emitter's voices those of the note that takes its place.
void voices_give_to_note(Engine *engine, Emitter *emitter, SoundPart *note);
// Crossfades the emitter to new voices, which take its place and route as they now are.
void voices_hand_over(Engine *engine, Emitter *emitter);
// The same for its route alone. False if there was no room for that.
bool voices_reroute(Emitter *emitter);
// Whether the voice stands for its emitter, as just one of them does.
bool voices_is_first(const Voice *voice);
// The emitter's loudest for that output, or NULL.
Voice *voices_find(const Emitter *emitter, int output);
void voices_note_crowded_out(Voices *voices, Emitter *emitter, bool is_crowded_out);
// Takes the weakest voices that are past the limit.
void voices_shed(Engine *engine);
void voices_tick_tails(Engine *engine);
