#include "daemon/model/rules.h"

#include <string.h>

#include "daemon/dsp/catalogue.h"
#include "daemon/dsp/effects/lowpass.h"
#include "daemon/model/curve.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/parser.h"
#include "protocol/schema/request.h"

Rolloff rule_rolloff(const World *world, const Setting *type, const Setting *min_distance,
                     const Setting *max_distance)
{
    Rolloff rolloff = {.type = type ? (RolloffType)type->numbers[0] : ROLLOFF_INVERSE};
    bool is_linear = rolloff.type == ROLLOFF_LINEAR;
    double metre = world->units_per_metre;
    rolloff.min_distance = min_distance ? min_distance->numbers[0] : (is_linear ? 15 : 1) * metre;
    rolloff.max_distance = max_distance && max_distance->numbers[0] > 0 ? max_distance->numbers[0]
                           : is_linear                                  ? 60 * metre
                                                                        : INFINITY;
    return rolloff;
}

const KeyId EFFECT_KEYS[VALUE_FIRST_PORT] = {
    KEY_MIX,  KEY_FREQUENCY,     KEY_EFFECT_DB,      KEY_Q,         KEY_THRESHOLD, KEY_RATIO,
    KEY_KNEE, KEY_EFFECT_ATTACK, KEY_EFFECT_RELEASE, KEY_ECHO_TIME, KEY_FEEDBACK,
};

static bool effect_has_key(EffectType type, KeyId key)
{
    const EffectRow *row = catalogue_row(type);
    for (int value = VALUE_MIX + 1; value < VALUE_FIRST_PORT; value++)
        if (EFFECT_KEYS[value] == key)
            return row->values >> value & 1;
    switch (key_stem(key)) {
    case KEY_SIDECHAIN:
    case KEY_REDUCTION:
        return row->has_sidechain;
    case KEY_RESPONSE:
    case KEY_NORMALISE:
        return type == EFFECT_CONVOLUTION;
    case KEY_URI:
    case KEY_PRESET:
    case KEY_PLUGIN_PORT:
        return type == EFFECT_LV2;
    default:
        return true;
    }
}

bool rule_effect_key(EffectType type, KeyId key, GError **error)
{
    return effect_has_key(type, key) || refuse(error, "an effect of type %s has no key \"%s\"",
                                               KEYS[KEY_EFFECT_TYPE].choices[type], KEYS[key].name);
}

// The frequency that is 0 octaves; 0 for any other key.
static double reference_hz(KeyId key)
{
    return key == KEY_LOWPASS    ? LOWPASS_OPEN_HZ
           : key == KEY_HIGHPASS ? HIGHPASS_OFF_HZ
                                 : key == KEY_FREQUENCY;
}

float rule_to_engine(KeyId key, double value)
{
    return (float)(reference_hz(key) ? log2(value / reference_hz(key)) : value);
}

double rule_from_engine(KeyId key, float value)
{
    return reference_hz(key) ? reference_hz(key) * exp2((double)value) : value;
}

Vec3 rule_adm_place(const World *world, const Setting *place)
{
    const double *n = place->numbers;
    return place->key == KEY_OBJECT_AED ? world_from_polar(world, (double[]){-n[0], n[1], n[2]})
                                        : basis_to_world(&world->axes, (Vec3){n[0], n[2], n[1]});
}

bool rule_param_name(const char *name, GError **error)
{
    g_autofree char *source = NULL;
    return curve_read_input(name, &source) > INPUT_RELEASE_TIME ||
           refuse(error, "%s is each emitter's own counter, which only curves can read", name);
}

bool rule_choose(Setting *setting, const Setting *choices, GError **error)
{
    int index;
    if (!setting->choice)
        return true;
    if (!choices || choices->count == 0)
        return refuse(error,
                      "\"%.80s\" is not a number; a word needs one parameter, with `choices`",
                      setting->choice);
    if (!parser_find_choice((const char *const *)choices->words, setting->choice, &index, error))
        return false;
    setting->numbers[0] = index;
    return true;
}

bool rule_refuse_own_params(GError **error)
{
    return refuse(error, "each may have its own value of at most %d parameters", PARAMS_EACH_MAX);
}

bool rule_foreign_address(const char *address, GError **error)
{
    if (*address != '/' || pattern_has_wildcard(address))
        return refuse(error, "an address begins with '/' and has no wildcards, as in /sensor/1");
    Kind kind;
    return !address_is_ours(address) || address_yields(address, &kind) ||
           refuse(error, "%s lies among the server's own", address);
}

bool rule_fires(const Setting *setting)
{
    return KEYS[setting->key].type != TYPE_BUTTON || setting->count == 0 ||
           setting->numbers[0] != 0;
}

bool rule_is_at_once(const Setting *at)
{
    return at->numbers[0] >= 0 && at->numbers[0] < 1e-5;
}

bool rule_refuse_unknown(Kind kind, const Nearest *nearest, GError **error)
{
    const char *name = KINDS[kind].name;
    g_autofree char *advice =
        kind == KIND_SOUND ? g_strdup("a sound is named by its path in the sounds folder, without "
                                      "the extension, or by a [sound] section")
        : kind == KIND_EMITTER || kind == KIND_AMBIENCE
            ? g_strdup_printf("/%s/NAME/spawn starts one", name)
            : g_strdup_printf("%s [%s NAME] section in the scene makes one",
                              strchr("aeiou", *name) ? "an" : "a", name);
    return nearest_refuse(nearest, name, advice, error);
}

bool rule_refuse_endless(const char *cue, GError **error)
{
    return refuse(error,
                  "cue \"%s\" calls itself at once, or lies more than %d cues deep; a loop "
                  "needs a wait, as in /at 1 /cue/%s",
                  cue, CUE_DEPTH_MAX, cue);
}

bool rule_read_marker(const char *text, double *seconds, const char **name, GError **error)
{
    g_autofree char *number = g_strndup(text, strcspn(text, " \t"));
    *name = text + strlen(number);
    *name += strspn(*name, " \t");
    if (g_str_has_suffix(number, ","))
        number[strlen(number) - 1] = '\0';
    if (!text_to_number(number, seconds) || !(*seconds >= 0 && *seconds <= KEYS[KEY_EXIT].max))
        return refuse(error,
                      "\"%.80s\" is not a time in seconds; it takes SECONDS NAME, as in "
                      "1.5 chorus",
                      number);
    return **name || refuse(error, "a name is missing; it takes SECONDS NAME, as in 1.5 chorus");
}

bool rule_switch_part(const char *sound, const char *param, double part, int count, GError **error)
{
    return (part > -0.5 && round(part) < count) ||
           refuse(error, "%s counts to %g, and \"%s\" has no such part; its parts are 0 to %d",
                  param, part, sound, count - 1);
}
