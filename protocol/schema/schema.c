#include "protocol/schema/schema.h"

#include <string.h>

#include "protocol/text/name.h"

const KindInfo KINDS[KIND_COUNT] = {
    [KIND_ROOT] = {"", "Messages whose address has no kind or name."},
    [KIND_LISTENER] = {"listener", "A pair of ears. Without NAME it is main.", LISTENERS_MAX, true,
                       .has_main = true},
    [KIND_PATH] = {"path", "A line to travel along, or to sound along.", 16384, true,
                   .yields = true},
    [KIND_SOUND] = {"sound", "What can be played, and the defaults for whatever plays it.", 1 << 18,
                    true},
    [KIND_EMITTER] = {"emitter", "A sound being played.", 2000000, true},
    [KIND_AMBIENCE] = {"ambience", "A background loop. Those of one group share one level.", 16384,
                       true},
    [KIND_SCATTER] = {"scatter", "Sounds at random times round the listener.", 16384, true},
    [KIND_TAG] = {"tag", "A label by which many emitters fade, pause and stop.", 16384, true,
                  .is_implicit = true},
    [KIND_BUS] = {"bus", "A submix. master and its child world always exist.", BUSES_MAX, true},
    [KIND_EFFECT] = {"effect", "Processes the buses and speakers that name it.", EFFECTS_MAX, true},
    [KIND_PARAM] = {"param", "A number that drives curves, switches and weights.", 16384, true,
                    .is_implicit = true},
    [KIND_CURVE] = {"curve", "An envelope, or a map from an input to a property.", 16384, true},
    [KIND_CUE] = {"cue", "Messages that are sent together.", 65536, true},
    [KIND_CLOCK] = {"clock", "Musical time.", .is_section = true},
    [KIND_REVERB] = {"reverb", "A reverb, and the zone where it is heard.", 4096, true},
    [KIND_MATERIAL] = {"material", "What faces absorb and let through. Eight are built in.", 256,
                       true, .yields = true},
    [KIND_GEOMETRY] = {"geometry", "A mesh that blocks sound and rays.", 16384, true},
    [KIND_TRACER] = {"tracer", "Rays that set the parameter indooriness.", .is_section = true},
    [KIND_DETECTOR] = {"detector", "Sets a parameter from what the rays hit.", 64, true},
    [KIND_ACOUSTICS] = {"acoustics", "Reflections, reverb and air, from the geometry.",
                        .is_section = true, .yields = true},
    [KIND_WORLD] = {"world", "Axes and units.", .is_section = true},
    [KIND_OUTPUT] = {"output", "A whole mix, and its channels. Without NAME it is main.",
                     OUTPUTS_MAX, true, .has_main = true},
    [KIND_SPEAKER] = {"speaker", "One channel of an output.", 2 * CHANNELS_MAX, true},
    [KIND_ADM] = {"adm", "ADM-OSC 1.0, for panners and show controllers.", .is_section = true,
                  .yields = true},
    [KIND_SERVER] = {"server", "The server itself.", .is_section = true},
    [KIND_STATUS] = {"status", "Counters."},
    [KIND_EVENT] = {"event", "Sent to subscribers."},
};

const char *const FADE_SHAPES[] = {"power", "linear", "db", "lerp", NULL};
const char *const JOINTS[] = {"end", "beat", "bar", NULL};
const char *const POINT_SHAPES[] = {"linear", "fast", "slow", "smooth", "step", NULL};

// The vocabulary of keys.def.
#define FAR 1e12
#define SECONDS_MAX 1e8

#define OF(kind) KIND_BIT(KIND_##kind)
#define PLACED (OF(SOUND) | OF(EMITTER) | OF(SCATTER))
#define PLAYERS (PLACED | OF(AMBIENCE))
#define TRAVELLERS (OF(LISTENER) | OF(EMITTER))
#define ZONED (OF(AMBIENCE) | OF(REVERB))
#define LEVELLED (PLAYERS | OF(TAG) | OF(BUS) | OF(REVERB) | OF(OUTPUT) | OF(SPEAKER))

#define LIVE .access = ACCESS_LIVE
#define SCENE .access = ACCESS_SCENE
#define PRIVATE .access = ACCESS_PRIVATE
#define READING .access = ACCESS_READING
#define VERB .access = ACCESS_VERB
#define BUTTON VERB, .type = TYPE_BUTTON, .arguments = "[1|0]"
#define EVENT(shown) .access = ACCESS_EVENT, ANYTHING(shown)
#define COUNTER READING, INTEGER(0, 0)

#define NUMBERS(shown, least, greatest, low, high)                                     \
    .type = TYPE_NUMBERS, .arguments = (shown), .fewest = (least), .most = (greatest), \
    .min = (low), .max = (high)
#define NUMBER(shown, low, high) NUMBERS(shown, 1, 1, low, high)
#define PARAM_VALUE NUMBER("VALUE", -FAR, FAR), .takes_choice = true
#define SPAN(low, high) NUMBERS("MIN MAX", 2, 2, low, high), .rule = RULE_RISING
#define POINT NUMBERS("X Y [Z]", 2, 3, -FAR, FAR)
#define IN_UNITS .unit = "units", .is_distance = true
#define DISTANCE NUMBER("DISTANCE", 0, FAR), IN_UNITS
#define ONE(shown) .arguments = (shown), .fewest = 1, .most = 1
#define INTEGER(low, high) .type = TYPE_INTEGER, ONE("N"), .min = (low), .max = (high)
#define BOOLEAN .type = TYPE_BOOLEAN, ONE("yes|no")
#define CHOICE(...) .type = TYPE_CHOICE, .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define NAME_OF(kind) .type = TYPE_NAME, .arguments = "NAME", .refers = KIND_##kind
#define NAMES_OF(kind, greatest) \
    .type = TYPE_NAMES, .arguments = "NAME...", .refers = KIND_##kind, .most = (greatest)
#define TEXT(shown) .type = TYPE_TEXT, .arguments = (shown)
#define PATH .type = TYPE_PATH, .arguments = "PATH"
#define SPAWN(shown) .type = TYPE_SPAWN, .arguments = (shown), .refers = KIND_SOUND
#define ANYTHING(shown) .type = TYPE_ANYTHING, .arguments = (shown)

#define ADM_PLACE(shown, count) OF(ADM), LIVE, NUMBERS(shown, count, count, -1, 1)
#define ADM_ANGLE(shown, count, most) \
    OF(ADM), LIVE, NUMBERS(shown, count, count, -(most), most), .unit = "degrees"

#define GLIDES .timing = TIMING_SECONDS
#define FADES .timing = TIMING_SECONDS_SHAPE

static const Key DEFINED[KEY_COUNT] = {
#define KEY(id, spelling, ...) {.name = (spelling), .kinds = __VA_ARGS__},
#include "protocol/schema/keys.def"
#undef KEY
};

// KEY_COUNT itself stands for no key.
static Key rows[KEY_COUNT + 1 + MEMBERS_MAX];
const Key *const KEYS = rows;

static KeyId keys_of_kinds[KIND_COUNT][KEY_COUNT + 1]; // each list ends with that

__attribute__((constructor)) static void copy_rows(void)
{
    memcpy(rows, DEFINED, sizeof DEFINED);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        KeyId *own = keys_of_kinds[kind];
        for (KeyId key = 0; key <= KEY_COUNT; key++)
            if (key == KEY_COUNT || key_belongs(key, kind))
                *own++ = key;
    }
}

Key *schema_add_row(KeyId *key)
{
    static int count;
    *key = KEY_COUNT + 1 + count;
    return count < MEMBERS_MAX ? &rows[KEY_COUNT + ++count] : NULL;
}

bool key_is_in_scenes(KeyId key)
{
    Access access = KEYS[key].access;
    return access == ACCESS_PROPERTY || access == ACCESS_SCENE || access == ACCESS_PRIVATE;
}

bool key_is_readable(KeyId key)
{
    Access access = KEYS[key].access;
    return access != ACCESS_PRIVATE && access != ACCESS_VERB && access != ACCESS_EVENT;
}

// The schema's own words are in lower-case ASCII, so most differ from a name at its first byte.
static inline bool is_word(const char *word, const char *name)
{
    return (*word | ' ') == (*name | ' ') && name_equal(word, name);
}

bool schema_find_kind(const char *name, bool is_scene, Kind *kind, GError **error)
{
    for (Kind each = KIND_ROOT + 1; each < KIND_COUNT; each++) {
        if (is_word(KINDS[each].name, name) && (!is_scene || KINDS[each].is_section)) {
            *kind = each;
            return true;
        }
    }
    *kind = KIND_COUNT;
    if (!error)
        return false;
    Nearest nearest = nearest_begin(name);
    for (Kind other = KIND_ROOT + 1; other < KIND_COUNT; other++)
        if (!is_scene || KINDS[other].is_section)
            nearest_consider(&nearest, KINDS[other].name);
    for (KeyId key = 0; key < KEY_COUNT && !is_scene; key++)
        if (key_is_offered(key, KIND_ROOT))
            nearest_consider(&nearest, KEYS[key].name);
    return nearest_refuse(&nearest, is_scene ? "section" : "address",
                          "`earfield --help` lists them", error);
}

static bool refuse_key(Kind kind, const char *name, bool is_scene, GError **error)
{
    Nearest nearest = nearest_begin(name);
    for (KeyId key = 0; key < KEY_COUNT; key++)
        if (key_is_offered(key, kind) && (!is_scene || key_is_in_scenes(key)))
            nearest_consider(&nearest, KEYS[key].alias ? KEYS[key].alias : KEYS[key].name);
    g_autofree char *what = g_strconcat(KINDS[kind].name, " key", NULL);
    g_autofree char *advice = g_strdup_printf("`earfield help %s` lists them", KINDS[kind].name);
    return nearest_refuse(&nearest, what, advice, error);
}

static bool is_called(const Key *key, const char *name)
{
    return is_word(key->name, name) || (key->alias && is_word(key->alias, name));
}

bool schema_find_key(Kind kind, const char *name, bool is_scene, KeyId *key, GError **error)
{
    for (const KeyId *own = keys_of_kinds[kind]; (*key = *own) < KEY_COUNT; own++) {
        if (!is_called(&KEYS[*key], name))
            continue;
        return !is_scene || key_is_in_scenes(*key) ||
               refuse(error, "\"%s\" is a message, not a scene key; a [cue] can send it", name);
    }
    return error && refuse_key(kind, name, is_scene, error);
}

char *schema_usage(KeyId id, bool is_scene)
{
    static const char *const timings[] = {"", " [SECONDS]", " [SECONDS [SHAPE]]",
                                          " [end|beat|bar]"};
    const Key *key = &KEYS[id];
    g_autofree char *choices = key->choices ? g_strjoinv("|", (char **)key->choices) : NULL;
    const char *value = choices ? choices : key->arguments ? key->arguments : "";
    return g_strchug(g_strconcat(value, is_scene ? "" : timings[key->timing], NULL));
}

void schema_append_address(GString *out, Kind kind, const char *name, KeyId key)
{
    const char *parts[] = {KINDS[kind].name, kind_is_named(kind) && name ? name : "",
                           KEYS[key].name};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (*parts[i])
            g_string_append(g_string_append_c(out, '/'), parts[i]);
}
