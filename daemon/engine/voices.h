// Voices: emitters being mixed, and the competition for them.
//
// A voice that loses its emitter plays on as a *tail* until the de-click has silenced it, so an
// emitter can restart, or give way, at once.
#pragma once

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/effects/lowpass.h"
#include "daemon/engine/emitters.h"

// What a voice is told each segment.
typedef struct {
    float level, send, cutoff;
    Aim aim; // if it is placed
} Sounding;

// One channel of a voice: a row of the mix.
typedef struct Strand {
    struct Strand *next;
    Binaural *binaural;    // its own on headphones, else NULL
    const float *upcoming; // what a later strand will read, to be fetched while this one is mixed
    Lowpass lowpass;
    Spline gains[]; // for each output, then the reverb
} Strand;

struct Voice {
    alignas(CACHE_LINE) Voice *next; // on its bus, or among the free
    Emitter *emitter;                // NULL for a tail
    Sample *sample;                  // NULL for a live input
    Strand *strands;
    const Interpolator *interpolator; // NULL while the sample's own frames will do
    Playhead playhead;
    Frame begin, onset_end; // it is silent before the first, and fades in until the second
    Frame aimed_at;
    Sounding sound;
    PanHint pan_hint;
    float priority;
    uint8_t channels, input, bed, tail_ticks;
    bool is_placed, is_binaural, is_starved;
    uint16_t bus;
    Voice *previous;
};

typedef struct {
    float priority, level;
    Voice *voice;
} Rank;

typedef struct {
    Voice *all, *free;
    int count;         // that have emitters
    int channels_left; // that more of those may have between them
    int tails;
    char *strand_memory;
    Binaural *binaurals;
    Strand *free_strands;
    int free_strand_count;
    Rank *ranks; // a heap with the weakest voice on top
    bool is_ranked;
    int64_t starved;
} Voices;

static inline float cutoff_hz(float octaves, float limit)
{
    float hz = octaves < 0 ? LOWPASS_OPEN_HZ * exp2f(octaves) : LOWPASS_OPEN_HZ;
    return MIN(hz, limit);
}

// The pool, in voices.c.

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
void voices_tick_tails(Engine *engine);

// One voice, in voice.c.

// Starts the voice on this very frame.
void voice_enter(Engine *engine, Voice *voice, const Sounding *sound);
// Starts the voice silent, for voice_follow() to fade in.
void voice_prepare(Engine *engine, Voice *voice, const Sounding *sound);
// Begins a segment at its emitter's place.
void voice_follow(Engine *engine, Voice *voice, const Sounding *sound);
// Begins a segment of a tail.
void voice_fade(Engine *engine, Voice *voice);

// Begins a segment that sounds as the last one did.
static inline void voice_keep_time(Voice *voice, Frame now)
{
    voice->playhead = voice->emitter->playhead;
    voice->aimed_at = now;
}
