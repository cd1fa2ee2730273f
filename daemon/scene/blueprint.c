#include "daemon/scene/blueprint.h"

#include <stdatomic.h>

#include "daemon/dsp/catalogue.h"
#include "daemon/model/rules.h"
#include "daemon/samples/responses.h"
#include "protocol/schema/members.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blueprint, blueprint_unref)

static const double DRIVE_DB = 12;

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
    blueprint->response = response_load(path, blueprint->rate, error);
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

static bool still_holds(const Blueprint *earlier, EffectType type, int rate, const char *origin,
                        const char *preset)
{
    if (!earlier || earlier->type != type || earlier->rate != rate)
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
    if (still_holds(earlier, type, rate, needs_origin ? origin->words[0] : "", preset))
        return blueprint_ref(earlier);

    g_autoptr(Blueprint) blueprint = g_atomic_rc_box_new(Blueprint);
    *blueprint = (Blueprint){++editions, type, rate};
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
        return key == KEY_EFFECT_DB && blueprint->type == EFFECT_DRIVE
                   ? DRIVE_DB
                   : setting_default(key)->numbers[0];
    const PluginPort *port = blueprint->plugin && KEYS[key].member
                                 ? plugin_find_setting(blueprint->plugin, KEYS[key].member)
                                 : NULL;
    return port ? port_initial(port, blueprint->rate) : 0;
}

bool blueprint_is_light(const Blueprint *blueprint)
{
    return blueprint->type <= EFFECT_COMPRESSOR;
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
