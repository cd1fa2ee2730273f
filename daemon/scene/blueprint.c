#include "daemon/scene/blueprint.h"

#include <math.h>
#include <stdatomic.h>

#include "daemon/dsp/catalogue.h"
#include "daemon/model/rules.h"
#include "protocol/schema/members.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blueprint, blueprint_unref)

Blueprint *blueprint_ref(const Blueprint *blueprint)
{
    return g_atomic_rc_box_acquire((Blueprint *)blueprint);
}

static void clear(void *data)
{
    Blueprint *blueprint = data;
    plugin_unref(blueprint->plugin);
    response_unref(blueprint->response);
    g_free(blueprint->path);
}

void blueprint_unref(Blueprint *blueprint)
{
    g_atomic_rc_box_release_full(blueprint, clear);
}

static bool read_response(Blueprint *blueprint, Kind kind, const char *path, GError **error)
{
    blueprint->path = g_strdup(path);
    blueprint->stamp = file_stamp(path);
    blueprint->response = response_load(path, blueprint->rate, blueprint->wishes, error);
    return blueprint->response &&
           (kind == KIND_EFFECT || hall_bed(blueprint->response).channels ||
            refuse(error,
                   "%s has %d channels; a reverb takes mono, stereo, or the 4, 9 or 16 of AmbiX",
                   path, blueprint->response->channels));
}

static bool find_plugin(Blueprint *blueprint, const char *uri, const char *preset, GError **error)
{
    const Plugin *plugin = blueprint->plugin = plugin_find(uri, preset, error);
    KeyId key;
    for (int i = 0; plugin && i < plugin->port_count; i++)
        if (port_is_setting(&plugin->ports[i]) &&
            !member_declare(KEY_PLUGIN_PORT, plugin->ports[i].symbol, &key, error))
            return false;
    return plugin;
}

// Most responses of rooms are stored with their peak near full scale, which adds 20 dB or more. But
// an effect's may be a filter whose gain is meant, such as a speaker's correction.
static ResponseWishes wishes_of(const Section *section)
{
    enum { FILTER_DB_MAX = 12 };
    const Setting *given = section_get(section, KEY_NORMALISE);
    const Setting *format = section_get(section, KEY_HALL_AMBIX);
    Switch normalise = given ? (Switch)given->numbers[0] : SWITCH_AUTO;
    double most_db = normalise == SWITCH_NO ? INFINITY : -INFINITY;
    if (normalise == SWITCH_AUTO && section->kind == KIND_EFFECT)
        most_db = FILTER_DB_MAX;
    return (ResponseWishes){most_db, format && format->numbers[0] != 0,
                            section->kind == KIND_REVERB};
}

static bool still_holds(const Blueprint *earlier, const Blueprint *wanted, const char *origin,
                        const char *preset)
{
    if (!earlier || earlier->type != wanted->type || earlier->rate != wanted->rate ||
        earlier->wishes.most_db != wanted->wishes.most_db ||
        earlier->wishes.is_fuma != wanted->wishes.is_fuma)
        return false;
    if (earlier->plugin)
        return g_str_equal(earlier->plugin->uri, origin) &&
               g_strcmp0(earlier->plugin->preset, preset) == 0;
    return !earlier->path ||
           (g_str_equal(earlier->path, origin) && !file_has_changed(origin, earlier->stamp));
}

const Setting *blueprint_origin(const Section *section)
{
    const Setting *uri = section_get(section, KEY_URI);
    return uri ? uri : section_get(section, KEY_RESPONSE);
}

Blueprint *blueprint_load(const Section *section, int rate, const Blueprint *earlier,
                          GError **error)
{
    static atomic_uint editions;
    const Setting *choice = section_get(section, KEY_EFFECT_TYPE);
    EffectType type = choice ? (EffectType)choice->numbers[0] : EFFECT_CONVOLUTION;
    const Setting *origin = section_get(section, type == EFFECT_LV2 ? KEY_URI : KEY_RESPONSE);
    bool needs_origin = type == EFFECT_LV2 || type == EFFECT_CONVOLUTION;
    if (needs_origin &&
        (!origin || (type != EFFECT_LV2 && !g_file_test(origin->words[0], G_FILE_TEST_EXISTS))))
        return NULL;
    const Setting *chosen = section_get(section, KEY_PRESET);
    const char *preset = chosen ? chosen->words[0] : NULL;
    Blueprint wanted = {++editions, type, rate, wishes_of(section)};
    if (still_holds(earlier, &wanted, needs_origin ? origin->words[0] : "", preset))
        return blueprint_ref(earlier);

    g_autoptr(Blueprint) blueprint = g_atomic_rc_box_new(Blueprint);
    *blueprint = wanted;
    if (!needs_origin ||
        (type == EFFECT_LV2 ? find_plugin(blueprint, origin->words[0], preset, error)
                            : read_response(blueprint, section->kind, origin->words[0], error)))
        return g_steal_pointer(&blueprint);
    return NULL;
}

int blueprint_values(const Blueprint *blueprint)
{
    return VALUE_FIRST_PORT + (blueprint->plugin ? blueprint->plugin->controls : 0);
}

KeyId blueprint_key(const Blueprint *blueprint, int value)
{
    if (value < VALUE_FIRST_PORT)
        return EFFECT_KEYS[value];
    const PluginPort *port = blueprint->plugin->ports;
    while (!port_is_setting(port) || port->place != value - VALUE_FIRST_PORT)
        port++;
    return member_find(KEY_PLUGIN_PORT, port->symbol);
}

double blueprint_default(const Blueprint *blueprint, KeyId key)
{
    if (key_stem(key) != KEY_PLUGIN_PORT)
        return key == KEY_EFFECT_DB ? catalogue_row(blueprint->type)->initial_db
                                    : setting_default(key)->numbers[0];
    const PluginPort *port = blueprint->plugin && KEYS[key].member
                                 ? plugin_find_setting(blueprint->plugin, KEYS[key].member)
                                 : NULL;
    return port ? port_initial(port, blueprint->rate) : 0;
}

bool blueprint_is_light(const Blueprint *blueprint)
{
    return catalogue_row(blueprint->type)->is_light;
}

static SimdLevel chosen_simd(void)
{
    SimdLevel level;
    return simd_choose(&level) ? level : SIMD_BASELINE;
}

Effect *blueprint_make(const Blueprint *blueprint, int channels, const float *values, bool is_live,
                       GError **error)
{
    return catalogue_make(&(EffectPlan){blueprint->type, blueprint->rate, channels, chosen_simd(),
                                        blueprint->response, blueprint->plugin, values,
                                        blueprint_values(blueprint), is_live},
                          error);
}

Hall *blueprint_make_hall(const Blueprint *blueprint, GError **error)
{
    Hall *hall = hall_new(blueprint->response, blueprint->rate, chosen_simd());
    return hall ? hall : refuse_null(error, "there is not enough memory for it");
}
