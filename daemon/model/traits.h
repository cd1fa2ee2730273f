// The properties that do not glide, with every name resolved to a slot. The control thread builds
// a thing's traits whole and lends them to the engine, which hands back the ones that they replace.
// Each is one block of memory.
#pragma once

#include "daemon/dsp/effects/reverb.h"
#include "daemon/dsp/panning/panner.h"
#include "daemon/model/zone.h"

enum { NO_SLOT = -1, BUS_MASTER = 0, BUS_WORLD = 1 };

typedef struct {
    uint16_t count, slots[CURVES_EACH_MAX];
} CurveList;

typedef struct {
    RolloffType type;
    float min_distance, max_distance; // the latter is infinite if there is none
    float attenuation, exponent;
} Rolloff;

typedef struct {
    float inner, outer; // degrees off the axis: half of the cones' widths
    float outer_gain;
} Cone;

typedef struct {
    Rolloff rolloff;
    Cone cone;
    float size, doppler, priority;
    bool is_placed, is_relative, is_looping, restarts_on_return;
    bool is_ambix;    // if it has four channels
    bool is_ambience; // `layer` is its own; else that is what gates it, or NO_SLOT
    bool has_speakers;
    int32_t layer;
    uint32_t sound;
    uint16_t bus;
    uint16_t tag_count, tags[TAGS_EACH_MAX];
    CurveList curves;
    SpeakerSet speakers;
} EmitterTraits;

typedef struct {
    int32_t parent, depth;
    bool is_muted;
    float attack, release; // how much of the way its meter moves in one segment
    CurveList curves;
} BusTraits;

// A layer is whatever takes a share by priority: an ambience, or a reverb zone.
typedef struct {
    uint64_t group;
    float priority;
    int32_t param;   // that limits its weight, or NO_SLOT
    int32_t emitter; // an ambience's; NO_SLOT for a reverb
    ReverbSettings reverb;
    Zone zone;
    double corners[];
} LayerTraits;

// An ambience's layer has its own slot; a reverb's comes after all those.
static inline int layer_of_reverb(uint32_t slot)
{
    return KINDS[KIND_AMBIENCE].most + (int)slot;
}
