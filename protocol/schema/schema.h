// The one description of every property and verb. The rows are in keys.def.
//
// The server is a tree of named things. Key K of scene section [KIND NAME] is the OSC address
// /KIND/NAME/K. Validation, help, the reference and did-you-mean are all read from here.
#pragma once

#include "protocol/error.h"

typedef enum {
    KIND_ROOT, // /play and /at
    KIND_LISTENER,
    KIND_PATH,
    KIND_SOUND,
    KIND_EMITTER,
    KIND_AMBIENCE,
    KIND_SCATTER,
    KIND_TAG,
    KIND_BUS,
    KIND_EFFECT,
    KIND_PARAM,
    KIND_CURVE,
    KIND_CUE,
    KIND_CLOCK,
    KIND_REVERB,
    KIND_MATERIAL,
    KIND_GEOMETRY,
    KIND_TRACER,
    KIND_DETECTOR,
    KIND_ACOUSTICS,
    KIND_WORLD,
    KIND_OUTPUT,
    KIND_SPEAKER,
    KIND_ADM,
    KIND_SERVER,
    KIND_STATUS,
    KIND_EVENT,
    KIND_COUNT
} Kind;

typedef struct {
    const char *name;
    const char *help;
    int most;         // how many there may be, if they have names
    bool is_section;  // a scene may have it
    bool is_implicit; // one exists from its first mention
    bool has_main;    // one is always there, and an address or a section without a name means it
    bool yields;      // a parameter's `address` may lie under it, as release 0.1 had no such kind
} KindInfo;

typedef enum {
#define KEY(id, ...) KEY_##id,
#include "protocol/schema/keys.def"
#undef KEY
    KEY_COUNT
} KeyId;

typedef enum {
    ACCESS_PROPERTY, // a scene key; a message sets it, and one without arguments asks for it
    ACCESS_LIVE,     // the same, but not a scene key
    ACCESS_SCENE,    // a scene key that a message may only ask for
    ACCESS_PRIVATE,  // a scene key that messages cannot touch
    ACCESS_READING,  // only asked for
    ACCESS_VERB,
    ACCESS_EVENT, // sent by the server
} Access;

typedef enum {
    TYPE_NOTHING,
    TYPE_NUMBERS,
    TYPE_INTEGER,
    TYPE_BOOLEAN,
    TYPE_CHOICE,
    TYPE_BUTTON, // nothing, or a button's 1; its release, 0, does nothing
    TYPE_POINTS, // X Y [SHAPE], again and again; kept as three numbers each
    TYPE_NAME,
    TYPE_NAMES,
    TYPE_TEXT,
    TYPE_PATH,
    TYPE_MESSAGE, // ADDRESS ARG...
    TYPE_SPAWN,   // SOUND [X Y Z] [KEY VALUE]...
    TYPE_AT,      // WHEN ADDRESS ARG...
    TYPE_ANYTHING,
} ValueType;

// What may follow the value in a message.
typedef enum { TIMING_NONE, TIMING_SECONDS, TIMING_SECONDS_SHAPE, TIMING_JOINT } Timing;

// What its numbers must obey, beyond each one's range.
typedef enum {
    RULE_NONE,
    RULE_ABOVE_ZERO,
    RULE_DIRECTIONS, // each vector after a pose's position has a length
    RULE_RISING,
    RULE_EXTENTS, // a centre, then sizes
    RULE_CONE,
    RULE_LOOP_POINTS,
    RULE_POLYGON,
    RULE_WAYPOINTS,
    RULE_LABEL, // it may be empty, and is cut short if it is long
    RULE_WORDS, // no name in the list could be taken for a number
    RULE_TRIANGLES,
    RULE_QUATERNION,
} Rule;

typedef struct {
    const char *name;
    const char *alias; // for a key with no name, since a control surface takes a thing for a folder
    const char *arguments; // as help shows them
    const char *unit;
    const char *initial; // the default, as a scene would give it; NULL if it has none
    const char *help;
    const char *const *choices;
    const char *word; // may stand in place of its number, and is kept as THE_WORD
    const char *gap;  // in a list whose places count: it names nothing, and any name may repeat
    double min, max;
    int fewest, most; // how many numbers, names or points
    unsigned kinds;
    Access access;
    ValueType type;
    Timing timing;
    Rule rule;
    Kind refers; // what a name is the name of; KIND_ROOT if of nothing
    // See members.h for these four.
    bool is_stem;
    Kind member_of; // what a member's name is the name of; KIND_ROOT if of nothing
    KeyId stem;
    const char *member;

    bool takes_choice;   // one of its parameter's `choices` may stand in place of its number
    bool takes_patterns; // a name in its list may have wildcards
    bool is_repeated;    // a scene section may have it more than once
    bool keeps_twins;    // a list may have a name more than once
    bool is_for_dumps;   // it works, but users are not offered it; docs/formats.md describes it
    bool is_distance;    // its default is in metres, and scales with units_per_metre
} Key;

// These follow the order of their keys' choices.
typedef enum { FADE_POWER, FADE_LINEAR, FADE_DB, FADE_LERP } FadeShape;
typedef enum { POINT_LINEAR, POINT_FAST, POINT_SLOW, POINT_SMOOTH, POINT_STEP } PointShape;
typedef enum { ROLLOFF_INVERSE, ROLLOFF_LINEAR, ROLLOFF_NONE } RolloffType;
typedef enum {
    OUTPUT_DB,
    OUTPUT_PITCH,
    OUTPUT_LOWPASS,
    OUTPUT_REVERB,
    OUTPUT_WEIGHT,
    OUTPUT_HIGHPASS,
    OUTPUT_MIX,
    OUTPUT_POWER,
    OUTPUT_RATE
} CurveOutput;
typedef enum { AXES_OPENGL, AXES_GODOT, AXES_UNITY, AXES_UNREAL, AXES_BLENDER } Axes;
typedef enum { ORDER_RANDOM, ORDER_SHUFFLE, ORDER_SEQUENCE, ORDER_TOGETHER } Order;
// When one sound follows another. The last is no choice of a message's.
typedef enum { JOINT_END, JOINT_BEAT, JOINT_BAR, JOINT_NOW } Joint;
typedef enum { SWITCH_AUTO, SWITCH_YES, SWITCH_NO } Switch;
enum { ON_RETURN_RESTART = 1, RESAMPLER_CUBIC = 1, PANNING_DBAP = 1, PATH_SMOOTH = 1 };

enum {
    THE_WORD = -1,
    TAGS_EACH_MAX = 32,
    CURVES_EACH_MAX = 16,
    PARAMS_EACH_MAX = 32,
    INPUTS_MAX = 128
};
enum { PARTS_EACH_MAX = 1024, NESTING_MAX = 8, FOLLOWERS_MAX = 1024 };
enum { BUSES_MAX = 256, SENDS_EACH_MAX = 8, EFFECTS_MAX = 1024, EFFECTS_EACH_MAX = 16 };

enum { LISTENERS_MAX = 64, OUTPUTS_MAX = 64, CHANNELS_MAX = 256 }; // the last, of all outputs

// The name of the listener and the output that are always there.
#define MAIN_NAME "main"

// What /server/health answers when all is well, and what stands between its faults.
#define HEALTH_OK "ok"
#define HEALTH_SEPARATOR "; "

extern const KindInfo KINDS[KIND_COUNT];
enum { MEMBERS_MAX = 32768 };
// The rows of keys.def, and after them those of members.
extern const Key *const KEYS;
extern const char *const FADE_SHAPES[], *const POINT_SHAPES[], *const JOINTS[];

#define KIND_BIT(kind) (1U << (kind))

static inline bool kind_is_named(Kind kind)
{
    return KINDS[kind].most > 0;
}

static inline bool key_belongs(KeyId key, Kind kind)
{
    return KEYS[key].kinds & KIND_BIT(kind);
}

// Whether help, wildcards and OSCQuery list it for that kind.
static inline bool key_is_offered(KeyId key, Kind kind)
{
    return key_belongs(key, kind) && !KEYS[key].is_for_dumps;
}

// The row of keys.def that describes a key.
static inline KeyId key_stem(KeyId key)
{
    return KEYS[key].member ? KEYS[key].stem : key;
}

// For members.c alone. NULL if there are no more.
Key *schema_add_row(KeyId *key);

bool key_is_in_scenes(KeyId key);
bool key_is_readable(KeyId key);

// The first of the keys that are views of one value, or that exclude each other.
static inline KeyId key_family(KeyId key)
{
    switch (key) {
    case KEY_DB:
        return KEY_GAIN;
    case KEY_INPUT:
    case KEY_PARTS:
        return KEY_FILE;
    case KEY_BOX:
    case KEY_POLYGON:
    case KEY_ALONG:
        return KEY_SPHERE;
    case KEY_POLAR:
    case KEY_PATH:
    case KEY_OBJECT_AED:
    case KEY_OBJECT_XYZ:
        return KEY_POSITION;
    case KEY_OBJECT_DREF:
        return KEY_MIN_DISTANCE;
    case KEY_SOLID:
        return KEY_MESH;
    case KEY_TARGET:
    case KEY_ROTATION:
    case KEY_QUATERNION:
        return KEY_FORWARD;
    case KEY_SPEAKER_POLAR:
        return KEY_SPEAKER_POSITION;
    default:
        return key;
    }
}

// The kind or key of that name, for a scene or for an address.
bool schema_find_kind(const char *name, bool is_scene, Kind *kind, GError **error);
bool schema_find_key(Kind kind, const char *name, bool is_scene, KeyId *key, GError **error);

// What the key takes in a scene or in a message, as help shows it. The caller frees it.
char *schema_usage(KeyId id, bool is_scene);

// Appends /KIND/NAME/KEY, without the parts that the kind or the key lacks. `name` may be NULL for
// the kind's main one.
void schema_append_address(GString *out, Kind kind, const char *name, KeyId key);
