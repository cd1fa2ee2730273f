// An effect: one instance, for one bus or speaker. Each type is a row of functions. What all types
// share is here: the mix, fading in and out, and sleeping once the tail has died.
//
// Only effect_new(), effect_unref() and a row's reserve() are unfit for the audio thread.
#pragma once

#include "daemon/dsp/effects/onset.h"
#include "daemon/dsp/effects/splice.h"
#include "daemon/dsp/kernels/mix.h"
#include "protocol/error.h"

// In the order of the choices of an effect's `type`.
typedef enum {
    EFFECT_PEAK,
    EFFECT_LOWSHELF,
    EFFECT_HIGHSHELF,
    EFFECT_LOWPASS,
    EFFECT_HIGHPASS,
    EFFECT_BANDPASS,
    EFFECT_COMPRESSOR,
    EFFECT_DELAY,
    EFFECT_DRIVE,
    EFFECT_CONVOLUTION,
    EFFECT_LV2,
    EFFECT_TYPES,
} EffectType;

// Each is in the unit of its key. A plug-in's control inputs follow, in the order of its ports.
typedef enum {
    VALUE_MIX,
    VALUE_OCTAVES, // `frequency`, as its logarithm to base 2
    VALUE_DB,
    VALUE_Q,
    VALUE_THRESHOLD,
    VALUE_RATIO,
    VALUE_KNEE,
    VALUE_ATTACK,
    VALUE_RELEASE,
    VALUE_TIME,
    VALUE_FEEDBACK,
    VALUE_FIRST_PORT,
} EffectValue;

#define HAS(value) (1U << VALUE_##value)

typedef struct Effect Effect;
typedef struct Response Response;
typedef struct Plugin Plugin;

// What an instance is made from. It keeps its own reference to the response or the plug-in.
typedef struct {
    EffectType type;
    int rate, channels;
    SimdLevel simd;
    Response *response;
    Plugin *plugin;
    const float *values; // the first ones, which a plug-in's latency may depend on
    int value_count;
    bool is_live; // a plug-in's worker has a thread; otherwise its work is done at once
} EffectPlan;

// What a compressor listens to. Without `channels`, it is silent.
typedef struct {
    float *const *channels;
    int count;
} Sidechain;

typedef struct {
    size_t size; // of the type's own struct, which begins with an Effect and with zeros
    bool (*make)(Effect *effect, const EffectPlan *plan, GError **error);
    void (*clear)(Effect *effect); // frees what make() allocated, even if that failed
    // Begins a segment, at `values`. It then runs for the whole of that segment, or not at all.
    void (*set)(Effect *effect, bool at_once);
    // In place. `sidechain` is NULL if it has none.
    void (*run)(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block);
    // The longest that its input and output can be silent while it still holds something.
    int (*tail)(const Effect *effect);
    void (*hush)(Effect *effect); // forgets all that it holds

    // The rest are optional.
    // As effect_ring_frames(), where that is not just its tail.
    int64_t (*ring_frames)(const Effect *effect);
    // For a type whose memory depends on its values: whether it lacks some for values up to
    // `highest`, and the getting of that. One other thread may call these while it runs.
    bool (*lacks)(const Effect *effect, const float *highest);
    bool (*reserve)(Effect *effect, const float *highest, GError **error);
    // Takes what another instance of the same effect holds, as an engine gives way to the next.
    // That one plays on for a moment, and runs ahead. Much memory must change hands, not be copied.
    void (*take_tail)(Effect *effect, Effect *from);
    unsigned values;    // HAS() of each that it reads, apart from the mix
    float initial_db;   // the default of `db`
    bool is_light;      // an instance is quick to make
    bool has_sidechain; // and a reduction
    bool has_echoes;    // its tail is long, and a panic drops it
    bool applies_mix;   // its dry signal needs the same delay as its wet one
    bool keeps_tail;    // hush() cannot end that, so it must run out unheard
} EffectRow;

// What every row begins with. Each type's file gives its functions these names.
#define EFFECT_BASICS(Type) sizeof(Type), make, clear, set, run, tail, hush

struct Effect {
    const EffectRow *row;
    const MixKernels *kernels;
    gatomicrefcount references;
    EffectType type;
    int rate, channels;
    float *values; // its user writes these before effect_aim()
    int value_count;
    int latency;     // frames
    float reduction; // of a compressor's gain, in dB

    Spline mix;
    Onset presence;
    Onset intake; // fades its input in, or an abrupt beginning would come out later as a click
    bool is_awake, was_loud;
    int quiet_frames;
    float **scratch; // a block for each channel
    Splice *splices; // one for each channel, if it has echoes or keeps its tail
    Effect *heir;    // that took its tail, and of which it holds a reference
};

// See catalogue_make().
Effect *effect_new(const EffectRow *row, const EffectPlan *plan, GError **error);
Effect *effect_ref(Effect *effect);
void effect_unref(Effect *effect);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Effect, effect_unref)

// For a row's make(): memory that the audio thread can use at once, or NULL and an error.
void *effect_allocate(size_t count, size_t size, GError **error);

// Begins a segment. Unless it `is_wanted`, it fades out and then forgets its tail.
void effect_aim(Effect *effect, bool is_wanted, bool at_once);

// In place. Silence costs next to nothing once it sleeps.
void effect_run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block);

// Drops its tail, for when nothing of it can be heard.
void effect_hush(Effect *effect);

// Takes the tail of another instance of the same effect, unless it is bypassed or has yet to be
// aimed. False if it cannot, or there is none.
bool effect_take_tail(Effect *effect, Effect *from);

// For when others have just taken tails, which puts a step in its input. If it has splices and took
// none itself, it forgets what it can, and its input fades in.
void effect_start_afresh(Effect *effect);

// Whether it is sounding with a long tail that effect_hush() can drop.
bool effect_has_echoes(const Effect *effect);
// The frames that what is sounding in it may take to fall by 60 dB.
int64_t effect_ring_frames(const Effect *effect);

static inline bool effect_is_bypassed(const Effect *effect)
{
    return onset_rests_at(&effect->presence, 0);
}
