#include "daemon/scene/rack.h"

#include "daemon/model/rules.h"
#include "protocol/text/name.h"

typedef struct {
    uint32_t edition;
    int channels;
    void *instance;
} Spare;

struct Rack {
    GHashTable *effects, *reverbs; // blueprints by name
    GArray *spares;
    bool is_live, has_latency;
    bool is_trial; // it makes one instance of each sort, and keeps none
};

static GHashTable *blueprints_of(const Rack *rack, Kind kind)
{
    return kind == KIND_EFFECT ? rack->effects : rack->reverbs;
}

const Blueprint *rack_find(const Rack *rack, Kind kind, const char *name)
{
    return rack ? g_hash_table_lookup(blueprints_of(rack, kind), name) : NULL;
}

bool rack_has_latency(const Rack *rack)
{
    return rack->has_latency;
}

void rack_put(Rack *rack, const Blueprint *blueprint, int channels, void *instance)
{
    Spare spare = {blueprint->edition, channels, instance};
    g_array_append_val(rack->spares, spare);
}

// Returns how many there are, and where the last is.
static int count_spares(const Rack *rack, const Blueprint *blueprint, int channels, guint *last)
{
    int count = 0;
    for (guint i = 0; i < rack->spares->len; i++) {
        const Spare *spare = &g_array_index(rack->spares, Spare, i);
        if (spare->edition == blueprint->edition && spare->channels == channels) {
            *last = i;
            count++;
        }
    }
    return count;
}

bool rack_has(const Rack *rack, const Blueprint *blueprint, int channels)
{
    return count_spares(rack, blueprint, channels, &(guint){0});
}

void *rack_take(Rack *rack, const Blueprint *blueprint, int channels)
{
    guint place;
    if (!count_spares(rack, blueprint, channels, &place))
        return NULL;
    void *instance = g_array_index(rack->spares, Spare, place).instance;
    g_array_remove_index_fast(rack->spares, place);
    return instance;
}

static void drop_spares(Rack *rack)
{
    for (guint i = 0; i < rack->spares->len; i++) {
        const Spare *spare = &g_array_index(rack->spares, Spare, i);
        if (spare->channels)
            effect_unref(spare->instance);
        else
            hall_free(spare->instance);
    }
    g_array_set_size(rack->spares, 0);
}

void rack_free(Rack *rack)
{
    drop_spares(rack);
    g_array_unref(rack->spares);
    g_hash_table_unref(rack->effects);
    g_hash_table_unref(rack->reverbs);
    g_free(rack);
}

static int count_users(const Scene *scene, Kind kind, guint count, const Section *effect)
{
    int users = 0;
    for (guint i = 0; i < count; i++) {
        const Setting *list = section_get(scene->sections[kind]->pdata[i], KEY_EFFECTS);
        for (int j = 0; list && j < list->count; j++)
            users += name_equal(list->words[j], effect->name);
    }
    return users;
}

static bool stock(Rack *rack, const Section *section, int channels, int wanted, GError **error)
{
    const Blueprint *blueprint = rack_find(rack, section->kind, section->name);
    g_autofree float *values = g_new(float, blueprint_values(blueprint));
    for (int i = 0; i < blueprint_values(blueprint); i++) {
        KeyId key = blueprint_key(blueprint, i);
        const Setting *given = settings_find(section->settings, key);
        values[i] =
            rule_to_engine(key, given ? given->numbers[0] : blueprint_default(blueprint, key));
    }
    for (int i = count_spares(rack, blueprint, channels, &(guint){0}); i < wanted; i++) {
        void *instance = channels
                             ? blueprint_make(blueprint, channels, values, rack->is_live, error)
                             : (void *)blueprint_make_hall(blueprint, error);
        if (!instance)
            return false;
        rack_put(rack, blueprint, channels, instance);
        if (rack->is_trial) {
            drop_spares(rack);
            break;
        }
    }
    return true;
}

// An edit is forgiven only what was lacking before it.
static void report(Faults *faults, const Section *section, const Setting *cause, bool was_lacking,
                   GError **error)
{
    const Section *old =
        faults->playing ? scene_find(faults->playing, section->kind, section->name) : NULL;
    bool is_old = was_lacking && old && cause && setting_equal(cause, section_get(old, cause->key));
    (faults->is_forgiving && (!faults->playing || is_old) ? faults_warn : faults_error)(
        faults, cause ? cause->line : section->line, "%s: %s",
        cause ? KEYS[cause->key].name : section->name, (*error)->message);
    g_clear_error(error);
}

// Each output needs its own for each bus. A plug-in that nothing uses yet is tried all the same, so
// that its faults show now.
static void stock_effect(Rack *rack, const Scene *scene, const Section *effect, bool is_plugin,
                         GError **error)
{
    int buses = count_users(scene, KIND_BUS, scene->sections[KIND_BUS]->len, effect);
    int wanted[SPEAKERS_MAX + 1] = {[1] =
                                        count_users(scene, KIND_SPEAKER, scene->channels, effect)};
    wanted[scene->outputs[0].channels] += is_plugin && !buses && !wanted[1];
    FOR_EACH_PLAN (plan, scene)
        wanted[plan->channels] += buses;
    for (int channels = SPEAKERS_MAX; channels > 0 && !*error; channels--)
        if (wanted[channels])
            stock(rack, effect, channels, wanted[channels], error);
}

static void stock_for_scene(Rack *rack, const Scene *scene, const Section *section,
                            bool was_lacking, Faults *faults)
{
    const Blueprint *blueprint = rack_find(rack, section->kind, section->name);
    GError *error = NULL;
    if (!blueprint || blueprint_is_light(blueprint))
        return;
    if (section->kind == KIND_REVERB)
        stock(rack, section, 0, scene->output_count, &error);
    else
        stock_effect(rack, scene, section, blueprint->plugin, &error);
    if (!error)
        return;
    report(faults, section, blueprint_origin(section), was_lacking, &error);
    g_hash_table_remove(blueprints_of(rack, section->kind), section->name);
}

static void check_ports(const Section *effect, const Blueprint *blueprint, Faults *faults)
{
    for (guint i = 0; i < effect->settings->len; i++) {
        const Setting *setting = effect->settings->pdata[i];
        const Key *key = &KEYS[setting->key];
        GError *error = NULL;
        if (key_stem(setting->key) != KEY_PLUGIN_PORT)
            continue;
        const PluginPort *port = plugin_require_setting(blueprint->plugin, key->member, &error);
        float value = (float)setting->numbers[0];
        if (port &&
            (value < port_min(port, blueprint->rate) || value > port_max(port, blueprint->rate)))
            (void)refuse(&error, "%g is outside the range %g to %g", value,
                         port_min(port, blueprint->rate), port_max(port, blueprint->rate));
        if (error)
            report(faults, effect, setting, true, &error);
    }
}

static const Kind KINDS_WITH_BLUEPRINTS[] = {KIND_EFFECT, KIND_REVERB};

static Rack *rack_new(void)
{
    Rack *rack = g_new(Rack, 1);
    GDestroyNotify unref = (GDestroyNotify)blueprint_unref;
    *rack = (Rack){g_hash_table_new_full(name_hash_func, name_equal_func, g_free, unref),
                   g_hash_table_new_full(name_hash_func, name_equal_func, g_free, unref),
                   g_array_new(FALSE, FALSE, sizeof(Spare))};
    return rack;
}

static void fill(Rack *rack, const Scene *scene, int rate, const Rack *earlier, Faults *faults)
{
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS_WITH_BLUEPRINTS); k++) {
        const GPtrArray *sections = scene->sections[KINDS_WITH_BLUEPRINTS[k]];
        for (guint i = 0; i < sections->len; i++) {
            const Section *section = sections->pdata[i];
            const Blueprint *old = rack_find(earlier, section->kind, section->name);
            GError *error = NULL;
            Blueprint *blueprint = blueprint_load(section, rate, old, &error);
            if (error)
                report(faults, section, blueprint_origin(section), !old, &error);
            if (!blueprint)
                continue;
            g_hash_table_insert(blueprints_of(rack, section->kind), g_strdup(section->name),
                                blueprint);
            if (blueprint->plugin)
                check_ports(section, blueprint, faults);
            rack->has_latency |= blueprint->plugin && blueprint->plugin->latency_port >= 0;
            if (blueprint != old)
                stock_for_scene(rack, scene, section, !old, faults);
        }
    }
}

Rack *rack_load(const Scene *scene, int rate, bool is_live, const Rack *earlier, Faults *faults)
{
    Rack *rack = rack_new();
    rack->is_live = is_live;
    fill(rack, scene, rate, earlier, faults);
    return rack;
}

Rack *rack_try(const Scene *scene, int rate, Faults *faults)
{
    Rack *rack = rack_new();
    rack->is_trial = true;
    fill(rack, scene, rate, NULL, faults);
    return rack;
}

void rack_restock(Rack *rack, const Scene *scene, Faults *faults)
{
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS_WITH_BLUEPRINTS); k++)
        for (guint i = 0; i < scene->sections[KINDS_WITH_BLUEPRINTS[k]]->len; i++)
            stock_for_scene(rack, scene, scene->sections[KINDS_WITH_BLUEPRINTS[k]]->pdata[i], false,
                            faults);
}
