// One voice, segment by segment: its gains, its filters and its way of reading the sample.
#pragma once

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/effects/lowpass.h"
#include "daemon/engine/emitter.h"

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

static inline float cutoff_hz(float octaves, float limit)
{
    float hz = octaves < 0 ? LOWPASS_OPEN_HZ * exp2f(octaves) : LOWPASS_OPEN_HZ;
    return MIN(hz, limit);
}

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
