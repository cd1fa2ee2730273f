// A path: one way from a source to a bus of one output, with its own filters and gains.
#pragma once

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/effects/lowpass.h"
#include "daemon/dsp/effects/shelves.h"
#include "daemon/engine/mixing/source.h"
#include "daemon/engine/output/feeds.h"

typedef struct Output Output;

// What a path is told each segment.
typedef struct {
    float gain;        // its own; its buses apply theirs
    float level;       // with theirs, for ranking; 0 if it need not be mixed
    float source_gain; // what `gain` would be but for its place, facing and walls
    float reverb, lowpass, highpass;
    Tilt tilt; // about `gain`, which is that at 1 kHz
    Aim aim;   // if it is placed
} Sounding;

// Strands that need the same stages are mixed in a group. The last is for the few that have a
// high-pass or sends.
enum {
    GROUP_LOWPASSED = 1,
    GROUP_BINAURAL = 2,
    GROUP_SHELVED = 4,
    GROUP_ELABORATE = 8,
    GROUP_KINDS = 16
};

typedef struct {
    Lowpass lowpass;
    Binaural *binaural; // its own on headphones, else NULL
    Highpass highpass;
    Shelves shelves;
} StrandFilters;

// One channel of a path: a row of the mix. In stereo it fills one line of the cache.
typedef struct Strand {
    struct Strand *next;
    const float *upcoming; // what a later strand will read, to be fetched while this one is mixed
    StrandFilters *filters;
    Spline gains[]; // for each output channel, then the reverb, then any ring
} Strand;

// What the mixer reads comes first.
typedef struct Path {
    alignas(CACHE_LINE) struct Path *next; // on its bus, or among the free
    Source *source;
    Strand *strands;
    Output *output;
    struct Path *sibling; // of the same source
    uint16_t bus;
    uint8_t group, fading_ticks;
    bool is_placed, is_binaural, is_highpassed, feeds_reverb, has_sends;
    bool is_unheard; // all its gains have been 0 so far
    float gain;      // that it was last aimed at
    PanHint pan_hint;
    Sounding sound;
    Bed bed;
    struct Path *previous;
    Feeds sends;
} Path;

typedef struct {
    Path *all, *free;
    char *strand_memory;
    char *binaurals;
    StrandFilters *filters;
    Strand *free_strands;
    int free_strand_count;
    int ring_place;            // among a strand's gains, or 0 if there is no ring
    Spline ring[SPEAKERS_MAX]; // the panner's, as steady gains
} Paths;

bool paths_init(Output *output, int count, int strands);
void paths_clear(Paths *paths);

static inline bool paths_have_room(const Paths *paths, int channels)
{
    return paths->free && paths->free_strand_count >= channels;
}

// There must be room. It keeps the bus and the way of panning that these traits give, for life.
Path *path_new(Output *output, Source *source, const EmitterTraits *traits);
void path_free(Path *path);
// Whether these traits give the bus and the way of panning that it has.
bool path_suits(const Path *path, const EmitterTraits *traits);

// Starts it on this very frame, at `gain`.
void path_start(Path *path, const EmitterTraits *traits, float gain);
// Begins a segment at its `sound`, and at `gain`. `traits` is NULL for one that is fading out.
void path_aim(Path *path, const EmitterTraits *traits, float gain);

// What one of its strands gives to a channel, by way of the ring too.
static inline Spline strand_gain(const Paths *paths, const Spline *gains, int channel)
{
    if (!paths->ring_place)
        return gains[channel];
    Spline own = gains[channel],
           ring = spline_times(gains[paths->ring_place], paths->ring[channel]);
    return (Spline){own.past + ring.past, own.present + ring.present, own.future + ring.future};
}

// Whether it may still sound after its source has fallen silent.
static inline bool path_rings(const Path *path)
{
    return path->group != 0;
}

static inline float lowpass_hz(float octaves, float limit)
{
    float hz = octaves < 0 ? LOWPASS_OPEN_HZ * exp2f(octaves) : LOWPASS_OPEN_HZ;
    return MIN(hz, limit);
}

static inline float highpass_hz(float octaves, float least)
{
    float hz = octaves > 0 ? HIGHPASS_OFF_HZ * exp2f(octaves) : HIGHPASS_OFF_HZ;
    return MAX(hz, least);
}
