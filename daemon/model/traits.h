// The properties that no command glides, with names resolved to slots. The control thread builds
// a thing's traits whole and lends them to the engine, which hands back the ones that they replace.
// loan_free() frees each.
#pragma once

#include "daemon/dsp/effects/effect.h"
#include "daemon/dsp/effects/reverb.h"
#include "daemon/dsp/panning/panner.h"
#include "daemon/model/channels.h"
#include "daemon/model/glide.h"
#include "daemon/model/journey.h"
#include "daemon/model/shape.h"

enum { NO_SLOT = -1, BUS_MASTER = 0, BUS_WORLD = 1 };
enum { REVERBS_SOUNDING_MAX = 12 }; // of the zones, on one output

typedef struct {
    uint16_t count, slots[CURVES_EACH_MAX];
} CurveList;

// Some of the channels of all outputs.
typedef struct {
    uint64_t bits[CHANNELS_MAX / 64];
} ChannelSet;

static inline uint64_t bit_of(int index)
{
    return UINT64_C(1) << index;
}

// A glide is a function of time, so traits can carry one that is under way.
typedef struct {
    uint16_t bus;
    Glide gain;
} Send;

// A player's own value of a parameter.
typedef struct {
    uint32_t slot;
    Glide value;
} OwnParam;

typedef struct {
    const OwnParam *each;
    int count;
} OwnParams;

typedef struct {
    RolloffType type;
    float min_distance, max_distance; // the latter is infinite if there is none
    float attenuation, exponent;
} Rolloff;

// From 1 down to 0, over the last tenth of the range.
static inline float rolloff_fade(const Rolloff *rolloff, float distance)
{
    float far = rolloff->max_distance;
    if (rolloff->type == ROLLOFF_NONE || distance <= 0.9F * far)
        return 1;
    return distance < far ? (far - distance) / (0.1F * far) : 0;
}

static inline float rolloff_factor(const Rolloff *rolloff, float distance)
{
    float near = rolloff->min_distance, far = rolloff->max_distance;
    if (rolloff->type == ROLLOFF_NONE)
        return 1;
    if (distance >= far)
        return 0;
    float beyond = distance > near ? distance - near : 0;
    if (rolloff->type == ROLLOFF_LINEAR) {
        float left = beyond > 0 ? 1 - beyond / (far - near) : 1;
        return rolloff->exponent == 1 ? left : powf(left, rolloff->exponent);
    }
    return near / (near + rolloff->attenuation * beyond) * rolloff_fade(rolloff, distance);
}

typedef struct {
    float inner, outer; // degrees off the axis: half of the cones' widths
    float outer_gain;
} Cone;

typedef struct {
    Rolloff rolloff;
    Cone cone;
    const Journey *journey; // these two are its own to free, and are NULL for most
    const Shape *shape;
    float size, spread, doppler, priority;
    bool is_muted;
    bool is_placed, is_relative, is_looping, restarts_on_return;
    bool is_ambience;    // `layer` is its own; else that is what gates it, or NO_SLOT
    uint8_t lead_output; // one of `outputs`, whose playhead and pitch curves the others follow
    uint64_t outputs;    // a bit for each that plays it
    uint64_t restricted; // and for each on which it keeps to `speakers`
    int32_t layer;
    uint32_t sound;
    uint16_t bus, send_count;
    uint16_t tag_count, tags[TAGS_EACH_MAX];
    CurveList curves;
    OwnParams params; // these lie after the sends
    ChannelSet speakers;
    ChannelWishes channels;
    Send sends[];
} EmitterTraits;

// NULL if the parameter's own value counts.
static inline const Glide *own_params_find(const OwnParams *params, uint32_t slot)
{
    for (int i = 0; i < params->count; i++)
        if (params->each[i].slot == slot)
            return &params->each[i].value;
    return NULL;
}

typedef struct {
    int32_t parent;
    bool is_muted, is_paused;
    float attack, release; // how much of the way its meter moves in one segment
    CurveList curves;
    int send_count;
    Send sends[];
} BusTraits;

typedef struct {
    uint32_t edition;  // changes with what its instances are made from
    int32_t sidechain; // a bus, or NO_SLOT
    CurveList curves;
    Glide values[]; // by EffectValue
} EffectTraits;

typedef struct {
    Effect *effect; // the chain holds a reference
    uint32_t slot, edition;
} Insert;

// Instances that it has in common with the chain before it are in the same order.
typedef struct {
    int count;
    Insert inserts[EFFECTS_EACH_MAX];
} ChainTraits;

typedef struct {
    ReverbSettings settings;
    uint16_t bus;
    uint64_t restricted; // a bit for each output on which it keeps to `speakers`
    ChannelSet speakers;
} ReverbTraits;

typedef struct {
    int listener_count, bus_count;
    int model_first; // as in an OutputPlan
    uint8_t listeners[LISTENERS_MAX];
    uint16_t buses[BUSES_MAX];
} OutputTraits;

typedef struct {
    bool is_on, has_air, has_travel;
    uint16_t bus;
    Glide db;
} AcousticsTraits;

// A layer is whatever takes a share by priority: an ambience, or a reverb zone.
typedef struct {
    uint64_t group;
    float priority;
    int32_t param;   // that limits its weight, or NO_SLOT
    int32_t emitter; // an ambience's; NO_SLOT for a reverb
    ReverbTraits reverb;
    Zone zone;
    double corners[];
} LayerTraits;

// An ambience's layer has its own slot; a reverb's comes after all those.
static inline int layer_of_reverb(uint32_t slot)
{
    return KINDS[KIND_AMBIENCE].most + (int)slot;
}
