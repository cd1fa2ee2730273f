// Voices: emitters being mixed, and the competition for them.
//
// A voice that loses its emitter plays on as a *tail* until the de-click has silenced it, so an
// emitter can restart, or give way, at once.
#pragma once

#include "daemon/engine/voice.h"

typedef struct {
    float priority, level;
    Voice *voice;
} Rank;

typedef struct {
    Voice *all, *free;
    Voice *first, *last; // in use
    int count;           // that have emitters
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

// Each voice may have a tail.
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
bool voices_have_place(const Engine *engine, const Emitter *emitter);
// Gives the emitter a voice, if need be in place of weaker ones. The caller enters or prepares it.
bool voices_contend(Engine *engine, Emitter *emitter, float level);
// Leaves the emitter's voice, if it has one, to fade out.
void voices_release(Engine *engine, Emitter *emitter);
// Crossfades the emitter to a new voice, which takes its place and route as they now are.
void voices_hand_over(Engine *engine, Emitter *emitter);
void voices_note_crowded_out(Voices *voices, Emitter *emitter, bool is_crowded_out);
// Takes the weakest voices that are past the limit.
void voices_shed(Engine *engine);
void voices_tick_tails(Engine *engine);
