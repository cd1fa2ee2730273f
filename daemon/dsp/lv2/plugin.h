// An installed LV2 plug-in, as lilv describes it. All of this is slow, and for any thread but the
// audio thread.
#pragma once

#include <lilv/lilv.h>

#include "protocol/error.h"

// The bytes in each buffer of events, unless its port asks for more.
enum { PLUGIN_EVENTS_SIZE = 8192 };

typedef enum {
    PORT_CONTROL,
    PORT_AUDIO,
    PORT_SIGNAL, // a control voltage or a side-chain, which gets silence
    PORT_EVENTS,
    PORT_UNUSED, // of a type that is unknown, and optional
} PortType;

typedef struct {
    char *symbol, *name;
    PortType type;
    bool is_input;
    bool is_whole; // a switch, a choice or a count
    bool is_rated; // its range is in parts of the sample rate
    float min, max, initial;
    int size;  // of its events
    int place; // among the ports of its type and direction
} PluginPort;

typedef struct Plugin {
    char *uri, *name;
    GPtrArray *presets; // their labels
    char *preset;       // the label of the one that it starts from, or NULL
    LilvState *state;   // that, else its default state, else NULL
    PluginPort *ports;
    int port_count;
    int inputs, outputs; // of audio
    int controls;        // that are inputs
    int latency_port;    // or -1
    struct PluginWorld *world;
    const LilvPlugin *lilv;
} Plugin;

// Refuses one that is not installed, that is no effect, or that needs what this host lacks. A
// `preset`, which may be NULL, gives its ports their initial values.
Plugin *plugin_find(const char *uri, const char *preset, GError **error);
Plugin *plugin_ref(Plugin *plugin);
void plugin_unref(Plugin *plugin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plugin, plugin_unref)

static inline bool port_is_setting(const PluginPort *port)
{
    return port->type == PORT_CONTROL && port->is_input;
}

// The control input with that symbol, or NULL.
const PluginPort *plugin_find_setting(const Plugin *plugin, const char *symbol);
const PluginPort *plugin_require_setting(const Plugin *plugin, const char *symbol, GError **error);

float port_min(const PluginPort *port, int rate);
float port_max(const PluginPort *port, int rate);
float port_initial(const PluginPort *port, int rate);
// The nearest value that the port takes.
float port_fit(const PluginPort *port, float value, int rate);

// The one table of URIDs, as features.
extern const LV2_Feature URID_MAP, URID_UNMAP;
uint32_t urid_of(const char *uri);

// In its first state, and not yet active. NULL if it will not start.
LilvInstance *plugin_instantiate(const Plugin *plugin, int rate,
                                 const LV2_Feature *const *features);
void plugin_free_instance(LilvInstance *instance);
