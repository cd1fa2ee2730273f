#include "daemon/dsp/lv2/plugin.h"

#include <lv2/atom/atom.h>
#include <lv2/buf-size/buf-size.h>
#include <lv2/options/options.h>
#include <lv2/port-props/port-props.h>
#include <lv2/presets/presets.h>
#include <lv2/resize-port/resize-port.h>
#include <lv2/state/state.h>
#include <lv2/worker/worker.h>
#include <math.h>
#include <string.h>

#include "protocol/text/name.h"

static const char *const FEATURES[] = {
    LV2_URID__map,           LV2_URID__unmap,
    LV2_OPTIONS__options,    LV2_BUF_SIZE__boundedBlockLength,
    LV2_WORKER__schedule,    LV2_STATE__loadDefaultState,
    LV2_CORE__isLive,        LV2_CORE__hardRTCapable,
    LV2_CORE__inPlaceBroken, NULL,
};

// What was installed at one time.
typedef struct PluginWorld {
    LilvWorld *lilv;
    int users;
} PluginWorld;

// Neither lilv nor a plug-in's library may be entered by two threads at once.
static GMutex lock;
static PluginWorld *latest;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LilvNode, lilv_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LilvNodes, lilv_nodes_free)

uint32_t urid_of(const char *uri)
{
    return g_quark_from_string(uri);
}

static LV2_URID map_uri(LV2_URID_Map_Handle handle, const char *uri)
{
    (void)handle;
    return urid_of(uri);
}

static const char *unmap_urid(LV2_URID_Unmap_Handle handle, LV2_URID urid)
{
    (void)handle;
    return g_quark_to_string(urid);
}

const LV2_Feature URID_MAP = {LV2_URID__map, &(LV2_URID_Map){NULL, map_uri}};
const LV2_Feature URID_UNMAP = {LV2_URID__unmap, &(LV2_URID_Unmap){NULL, unmap_urid}};

static const LilvPlugin *look_up(const PluginWorld *world, const char *uri)
{
    const LilvPlugins *all = lilv_world_get_all_plugins(world->lilv);
    LILV_FOREACH(plugins, each, all)
    {
        const LilvPlugin *plugin = lilv_plugins_get(all, each);
        if (strcmp(lilv_node_as_uri(lilv_plugin_get_uri(plugin)), uri) == 0)
            return plugin;
    }
    return NULL;
}

// A plug-in that the latest world lacks may have been installed since.
static PluginWorld *enter_world(const char *uri)
{
    if (!latest || !look_up(latest, uri)) {
        latest = g_new(PluginWorld, 1);
        *latest = (PluginWorld){lilv_world_new()};
        lilv_world_load_all(latest->lilv);
    }
    latest->users++;
    return latest;
}

static void leave_world(PluginWorld *world)
{
    if (--world->users)
        return;
    if (latest == world)
        latest = NULL;
    lilv_world_free(world->lilv);
    g_free(world);
}

static bool refuse_unknown(const PluginWorld *world, const char *uri, GError **error)
{
    Nearest nearest = nearest_begin(uri);
    const LilvPlugins *all = lilv_world_get_all_plugins(world->lilv);
    LILV_FOREACH(plugins, each, all)
    {
        nearest_consider(&nearest,
                         lilv_node_as_uri(lilv_plugin_get_uri(lilv_plugins_get(all, each))));
    }
    return nearest_refuse(&nearest, "LV2 plug-in", "`lv2ls` lists those that are installed", error);
}

static bool check_features(const Plugin *plugin, GError **error)
{
    g_autoptr(LilvNodes) required = lilv_plugin_get_required_features(plugin->lilv);
    LILV_FOREACH(nodes, each, required)
    {
        const char *feature = lilv_node_as_string(lilv_nodes_get(required, each));
        if (!g_strv_contains(FEATURES, feature))
            return refuse(error, "%s needs the LV2 feature %s, which earfield lacks", plugin->name,
                          feature);
    }
    return true;
}

static bool port_is(const Plugin *plugin, const LilvPort *port, const char *uri)
{
    g_autoptr(LilvNode) node = lilv_new_uri(plugin->world->lilv, uri);
    return lilv_port_is_a(plugin->lilv, port, node) ||
           lilv_port_has_property(plugin->lilv, port, node);
}

static PortType type_of(const Plugin *plugin, const LilvPort *port)
{
    if (port_is(plugin, port, LV2_CORE__ControlPort))
        return PORT_CONTROL;
    if (port_is(plugin, port, LV2_CORE__AudioPort))
        return port_is(plugin, port, LV2_CORE_PREFIX "isSideChain") ? PORT_SIGNAL : PORT_AUDIO;
    if (port_is(plugin, port, LV2_CORE__CVPort))
        return PORT_SIGNAL;
    return port_is(plugin, port, LV2_ATOM__AtomPort) ? PORT_EVENTS : PORT_UNUSED;
}

static float number_or(const LilvNode *node, float otherwise)
{
    return node && isfinite(lilv_node_as_float(node)) ? lilv_node_as_float(node) : otherwise;
}

static PluginPort describe_port(const Plugin *plugin, const LilvPort *port)
{
    g_autoptr(LilvNode) name = lilv_port_get_name(plugin->lilv, port);
    g_autoptr(LilvNode) size_key = lilv_new_uri(plugin->world->lilv, LV2_RESIZE_PORT__minimumSize);
    g_autoptr(LilvNode) size = lilv_port_get(plugin->lilv, port, size_key);
    g_autoptr(LilvNode) initial = NULL, min = NULL, max = NULL;
    lilv_port_get_range(plugin->lilv, port, &initial, &min, &max);
    bool is_switch = port_is(plugin, port, LV2_CORE__toggled);
    return (PluginPort){
        .symbol = g_strdup(lilv_node_as_string(lilv_port_get_symbol(plugin->lilv, port))),
        .name = g_strdup(name ? lilv_node_as_string(name) : ""),
        .type = type_of(plugin, port),
        .is_input = port_is(plugin, port, LV2_CORE__InputPort),
        .is_whole = is_switch || port_is(plugin, port, LV2_CORE__integer),
        .is_rated = port_is(plugin, port, LV2_CORE__sampleRate),
        .min = number_or(min, is_switch ? 0 : -INFINITY),
        .max = number_or(max, is_switch ? 1 : INFINITY),
        .initial = number_or(initial, number_or(min, 0)),
        .size = MAX((int)number_or(size, 0), PLUGIN_EVENTS_SIZE),
    };
}

static bool describe_ports(Plugin *plugin, GError **error)
{
    int counts[PORT_UNUSED + 1][2] = {0};
    plugin->port_count = (int)lilv_plugin_get_num_ports(plugin->lilv);
    plugin->ports = g_new0(PluginPort, plugin->port_count);
    for (int i = 0; i < plugin->port_count; i++) {
        const LilvPort *lilv = lilv_plugin_get_port_by_index(plugin->lilv, i);
        PluginPort *port = &plugin->ports[i];
        *port = describe_port(plugin, lilv);
        port->place = counts[port->type][port->is_input]++;
        if (port->type == PORT_UNUSED && !port_is(plugin, lilv, LV2_CORE__connectionOptional))
            return refuse(error, "the port \"%s\" of %s is of a type that earfield lacks",
                          port->symbol, plugin->name);
    }
    plugin->inputs = counts[PORT_AUDIO][true];
    plugin->outputs = counts[PORT_AUDIO][false];
    plugin->controls = counts[PORT_CONTROL][true];
    if (lilv_plugin_has_latency(plugin->lilv))
        plugin->latency_port = (int)lilv_plugin_get_latency_port_index(plugin->lilv);
    return (plugin->inputs && plugin->outputs) ||
           refuse(error, "%s is not an effect: it has no audio %s", plugin->name,
                  plugin->inputs ? "output" : "input");
}

static void take_initial(const char *symbol, void *plugin, const void *value,
                         uint32_t size G_GNUC_UNUSED, uint32_t type)
{
    PluginPort *port = (PluginPort *)plugin_find_setting(plugin, symbol);
    // Turtle makes a double of a number with an exponent, as in 1e-05.
    if (port && type == urid_of(LV2_ATOM__Float))
        port->initial = *(const float *)value;
    else if (port && type == urid_of(LV2_ATOM__Double))
        port->initial = (float)*(const double *)value;
    else if (port && type == urid_of(LV2_ATOM__Long))
        port->initial = (float)*(const int64_t *)value;
    else if (port && (type == urid_of(LV2_ATOM__Int) || type == urid_of(LV2_ATOM__Bool)))
        port->initial = (float)*(const int32_t *)value;
}

static bool find_state(Plugin *plugin, GError **error)
{
    LilvWorld *world = plugin->world->lilv;
    g_autoptr(LilvNode) type = lilv_new_uri(world, LV2_PRESETS__Preset);
    g_autoptr(LilvNode) label_key = lilv_new_uri(world, LILV_NS_RDFS "label");
    g_autoptr(LilvNode) default_key = lilv_new_uri(world, LV2_STATE__loadDefaultState);
    g_autoptr(LilvNodes) presets = lilv_plugin_get_related(plugin->lilv, type);
    bool has_default = !plugin->preset && lilv_plugin_has_feature(plugin->lilv, default_key);
    const LilvNode *chosen = has_default ? lilv_plugin_get_uri(plugin->lilv) : NULL;
    Nearest nearest = nearest_begin(plugin->preset ? plugin->preset : "");
    LILV_FOREACH(nodes, each, presets)
    {
        const LilvNode *preset = lilv_nodes_get(presets, each);
        lilv_world_load_resource(world, preset);
        g_autoptr(LilvNode) label = lilv_world_get(world, preset, label_key, NULL);
        char *name = g_strdup(lilv_node_as_string(label ? label : preset));
        g_ptr_array_add(plugin->presets, name);
        nearest_consider(&nearest, name);
        chosen = plugin->preset && name_equal(name, plugin->preset) ? preset : chosen;
    }
    plugin->state = chosen ? lilv_state_new_from_world(world, URID_MAP.data, chosen) : NULL;
    if (plugin->state && plugin->preset)
        lilv_state_emit_port_values(plugin->state, take_initial, plugin);
    return plugin->state || !plugin->preset ||
           nearest_refuse(&nearest, "preset", "`earfield check` lists them if none is set", error);
}

Plugin *plugin_find(const char *uri, const char *preset, GError **error)
{
    g_autoptr(Plugin) plugin = g_atomic_rc_box_new(Plugin);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    *plugin = (Plugin){g_strdup(uri), .presets = g_ptr_array_new_with_free_func(g_free),
                       .preset = g_strdup(preset), .latency_port = -1, .world = enter_world(uri)};
    plugin->lilv = look_up(plugin->world, uri);
    if (!plugin->lilv) {
        refuse_unknown(plugin->world, uri, error);
        return NULL;
    }
    g_autoptr(LilvNode) name = lilv_plugin_get_name(plugin->lilv);
    plugin->name = g_strdup(name ? lilv_node_as_string(name) : uri);
    return check_features(plugin, error) && describe_ports(plugin, error) &&
                   find_state(plugin, error)
               ? g_steal_pointer(&plugin)
               : NULL;
}

Plugin *plugin_ref(Plugin *plugin)
{
    return g_atomic_rc_box_acquire(plugin);
}

static void clear(void *data)
{
    Plugin *plugin = data;
    for (int i = 0; i < plugin->port_count; i++) {
        g_free(plugin->ports[i].symbol);
        g_free(plugin->ports[i].name);
    }
    g_free(plugin->ports);
    g_free(plugin->uri);
    g_free(plugin->name);
    g_free(plugin->preset);
    g_ptr_array_unref(plugin->presets);
    g_mutex_lock(&lock);
    lilv_state_free(plugin->state);
    leave_world(plugin->world);
    g_mutex_unlock(&lock);
}

void plugin_unref(Plugin *plugin)
{
    if (plugin)
        g_atomic_rc_box_release_full(plugin, clear);
}

const PluginPort *plugin_find_setting(const Plugin *plugin, const char *symbol)
{
    for (const PluginPort *port = plugin->ports; port < plugin->ports + plugin->port_count; port++)
        if (port_is_setting(port) && strcmp(port->symbol, symbol) == 0)
            return port;
    return NULL;
}

const PluginPort *plugin_require_setting(const Plugin *plugin, const char *symbol, GError **error)
{
    const PluginPort *port = plugin_find_setting(plugin, symbol);
    if (port)
        return port;
    Nearest nearest = nearest_begin(symbol);
    for (port = plugin->ports; port < plugin->ports + plugin->port_count; port++)
        if (port_is_setting(port))
            nearest_consider(&nearest, port->symbol);
    nearest_refuse(&nearest, "port", "`earfield check` lists the plug-in's", error);
    return NULL;
}

float port_min(const PluginPort *port, int rate)
{
    return port->min * (port->is_rated ? (float)rate : 1);
}

float port_max(const PluginPort *port, int rate)
{
    return port->max * (port->is_rated ? (float)rate : 1);
}

// LV2 has only the bounds in parts of the rate, but some plug-ins give their default so too.
float port_initial(const PluginPort *port, int rate)
{
    bool is_rated = port->is_rated && port->initial <= port->max;
    return port_fit(port, port->initial * (is_rated ? (float)rate : 1), rate);
}

float port_fit(const PluginPort *port, float value, int rate)
{
    value = fminf(fmaxf(value, port_min(port, rate)), port_max(port, rate));
    return port->is_whole ? roundf(value) : value;
}

LilvInstance *plugin_instantiate(const Plugin *plugin, int rate, const LV2_Feature *const *features)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    LilvInstance *instance = lilv_plugin_instantiate(plugin->lilv, rate, features);
    if (instance && plugin->state)
        lilv_state_restore(plugin->state, instance, NULL, NULL, 0, features);
    return instance;
}

void plugin_free_instance(LilvInstance *instance)
{
    g_mutex_lock(&lock);
    lilv_instance_free(instance);
    g_mutex_unlock(&lock);
}
