// What passes between the control thread and the audio thread.
//
// Commands travel in batches, in order of time. Each batch applies whole on one frame.
#pragma once

#include "daemon/base/vec3.h"
#include "daemon/dsp/panning/layout.h"
#include "daemon/model/beats.h"
#include "daemon/model/glide.h"
#include "daemon/model/loans.h"
#include "daemon/model/sample.h"
#include "daemon/model/shade.h"

typedef enum {
    COMMAND_BATCH, // heads each batch
    COMMAND_GLIDE, // `which` is a GlideTarget
    COMMAND_LEND,  // `which` is a LoanType
    COMMAND_PLACE, // `which` is a Placement
    COMMAND_SHADE, // `which` is a ShadePace
    COMMAND_CLEAR, // ends what an emitter plays, and makes it as new
    COMMAND_START,
    COMMAND_LOADED, // if it still waits for this sample; `which` is whether that has failed
    COMMAND_STOP,   // `which` is an EndReason; over 0 frames it is a kill
    COMMAND_PAUSE,  // `which` is a boolean
    COMMAND_GO,     // ends a pause as of the last such command whose `which` was true
    COMMAND_SEEK,
    COMMAND_RESUME, // follows the start, and moves it on to where an earlier run had got
    COMMAND_HUSH,   // ends the tails of reverbs and echoes
    COMMAND_BEATS,
    COMMAND_SHARE_PARAM, // no output has its own value any longer
    COMMAND_SPEED_OF_SOUND,
    COMMAND_SPEAKER_TRIM, // its delay; `which` is whether it is muted
    COMMAND_SPEAKER_TEST,
    COMMAND_ASK,
} CommandType;

typedef enum {
    GLIDE_GAIN,
    GLIDE_PITCH,
    GLIDE_LOWPASS, // every cut-off is in octaves above the one at which its filter is off
    GLIDE_HIGHPASS,
    GLIDE_REVERB,
    GLIDE_ROOM,
    GLIDE_OCCLUSION_DB,
    GLIDE_OCCLUSION_LOWPASS,
    GLIDE_STOP,
    EMITTER_GLIDES,

    GLIDE_TAG = EMITTER_GLIDES,
    GLIDE_PARAM,
    GLIDE_OUTPUT_PARAM, // gives an output its own value
    GLIDE_BUS_GAIN,
    GLIDE_BUS_PITCH,
    GLIDE_BUS_LOWPASS,
    GLIDE_BUS_HIGHPASS,
    GLIDE_LAYER_WEIGHT,
    GLIDE_LAYER_MAX_WEIGHT,
    GLIDE_LAYER_GAIN,
    GLIDE_SPEAKER_GAIN,
    GLIDE_OUTPUT_GAIN,
    GLIDE_CROSSOVER,
} GlideTarget;

typedef enum {
    PLACE_EMITTER,
    PLACE_EMITTER_AT_ONCE,
    PLACE_EMITTER_FORWARD,
    PLACE_LISTENER,
    PLACE_LISTENER_AT_ONCE,
    PLACE_LISTENER_FORWARD,
    PLACE_LISTENER_UP,
    PLACE_LISTENER_FOCUS,
    PLACE_LISTENER_NO_FOCUS,
} Placement;

typedef enum {
    END_FINISHED,
    END_STOPPED,
    END_KILLED,
    END_REPLACED,
    END_EXPIRED,
    END_FAILED,
} EndReason;

typedef struct {
    Sample *sample;                  // retained for the engine; NULL for a live input
    struct Performance *performance; // lent, for a container or a follower; else NULL
    double offset;                   // seconds
    float share;                     // and this much of the sample's length
    float gain, pitch;               // this start's random variation
    uint32_t run;                    // comes back in the event that ends it
    uint32_t max_instances;
    uint8_t input;
    bool is_loading;   // it waits for COMMAND_LOADED
    bool is_update;    // it does nothing if the emitter is playing
    bool is_faded;     // it fades in as what it replaces fades out, and so loses its attack
    bool is_recurring; // there will always be more like it, so a render does not wait for it
} Start;

// How far a run has got. Its envelopes and its stop stand still in a pause, and so do these.
typedef struct {
    double seconds; // its place in the sound
    Frame age;
    struct {
        Frame since, left;   // the latter is 0 unless it is stopping
        float from, seconds; // of the whole fade, if there is one
        float cut;           // the seconds of it that a release leaves unplayed
        bool is_release;
    } stop;
} Progress;

// All that it takes to start a run again where it is.
typedef struct {
    Progress progress;
    double offset; // this and the next two are what its start drew
    float gain, pitch;
    uint32_t run;
    bool has_begun, has_ended;
    struct Performance
        *performance; // room for a copy of its own; the engine says if it `has_parts`
    bool has_parts;
} Bookmark;

typedef enum {
    STATE_STOPPED,
    STATE_LOADING,
    STATE_PLAYING,
    STATE_VIRTUAL,
    STATE_PAUSED,
    STATE_STOPPING,
    STATE_WAITING, // for a file that has failed; to the engine it is loading
} EmitterState;

// An emitter's level is the product of these.
typedef enum {
    FACTOR_GAIN,
    FACTOR_TAGS,
    FACTOR_CURVES,
    FACTOR_DISTANCE,
    FACTOR_CONE,
    FACTOR_OCCLUSION,
    FACTOR_AIR,
    FACTOR_AMBIENCE,
    FACTOR_STOP,
    FACTOR_BUSES,
    FACTOR_OUTPUT, // 0 if the output does not play it, or does not carry its bus
    FACTOR_COUNT
} Factor;

typedef enum {
    ASK_NOTHING,
    ASK_EMITTER,
    ASK_LAYER,
    ASK_BUS,
    ASK_EFFECT,
    ASK_LIMITER,
    ASK_SPEAKER,
    ASK_COUNTS,
    ASK_AUDIBLE,
    ASK_BOOKMARKS
} Question;

typedef struct {
    uint32_t slot;
    float level;      // 0 if it has no voice
    float open_level; // as it would be with nothing in the way, on the output where it is loudest
    uint64_t near_outputs;   // a bit for each whose rooms it may excite
    uint64_t near_listeners; // and for each that has it in range, if it is traced
} Sighting;

// A question, lent to the engine to fill in.
typedef struct {
    Question question;
    int output; // that it is about
    union {
        float value; // a layer's share, a meter, or a gain reduction
        struct {
            EmitterState state;
            bool has_voice, is_starved, has_broken_off;
            float level, factors[FACTOR_COUNT];
            bool has_air;
            float room_level; // of its reflections and its reverb together
            double seconds;
            uint8_t
                speakers[SPEAKERS_MAX / 8]; // a bit for each of the output's that its voice reaches
        } emitter;
        struct {
            int voices, emitters, mixed;
            int64_t starved;
        } counts;
        struct {
            Sighting *sightings; // emitters that are heard, or would be but for a wall
            int count, room;
        } audible;
        struct {
            Bookmark *each; // of the emitters in `count` slots from `first`
            uint32_t first, count;
            Frame frame; // wound back to here, so that several answers speak of one moment
        } bookmarks;
    };
} Inquiry;

typedef struct {
    uint8_t type, which;
    uint32_t slot;
    union {
        struct {
            Frame frame; // or at once, if that has passed
            uint32_t count;
        } batch;
        Move move;
        void *loan;
        Vec3 point;
        Shade shade;
        Start start;
        Beats beats;
        Progress progress;
        const Sample *sample;
        Frame frames; // of a stop, or -1 for its release curves; of a test
        double number;
        Inquiry *inquiry;
    };
    uint8_t output;   // for what each output has its own of, such as a speaker or a bus's chain
    uint8_t listener; // of a shade
} Command;

typedef enum {
    EVENT_ENDED,
    EVENT_RETURNED,
    EVENT_ANSWERED,
    EVENT_MARKER,
    EVENT_FOLLOWED
} EventType;

typedef struct {
    uint8_t type;
    uint8_t reason; // an EndReason, or a LoanType
    uint32_t slot;
    union {
        struct {
            uint32_t run;
            Frame frame;
        } end;
        struct {
            const char *name; // its recipe's, which cannot have come back yet
            Frame frame;
        } marker;
        struct {
            uint32_t run, sound;
        } follower;
        void *loan;
        Inquiry *inquiry;
    };
} Event;
