#include "daemon/host/connections.h"

#include <string.h>

#include "daemon/host/log.h"
#include "protocol/name.h"

// The playback ports, or with a client's name, that client's inputs.
static void add_ports_of(jack_client_t *client, const char *owner, GPtrArray *names)
{
    const char **ports = jack_get_ports(client, NULL, JACK_DEFAULT_AUDIO_TYPE,
                                        JackPortIsInput | (owner ? 0 : JackPortIsPhysical));
    for (const char **port = ports; port && *port; port++)
        if (!owner || (g_str_has_prefix(*port, owner) && (*port)[strlen(owner)] == ':'))
            g_ptr_array_add(names, g_strdup(*port));
    jack_free(ports);
}

static GPtrArray *list_destinations(jack_client_t *client, const char *connect)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (connect && (name_equal(connect, "none") || name_equal(connect, "no")))
        return names;
    if (!connect || !strchr(connect, ':')) {
        add_ports_of(client, connect && !name_equal(connect, "yes") ? connect : NULL, names);
        return names;
    }
    // A port's name may hold spaces, and then commas must do the separating.
    bool is_one = strchr(connect, ':') == strrchr(connect, ':');
    g_auto(GStrv) words = g_strsplit_set(connect, is_one || strchr(connect, ',') ? "," : " \t", -1);
    for (char **word = words; *word; word++)
        if (*g_strstrip(g_strdelimit(*word, "\"", ' ')))
            g_ptr_array_add(names, g_strdup(*word));
    return names;
}

static void connect_port(jack_client_t *client, jack_port_t *output, const char *destination)
{
    if (!jack_port_connected_to(output, destination) &&
        jack_connect(client, jack_port_name(output), destination))
        log_line("cannot connect %s to %s; `jack_lsp` lists the ports", jack_port_name(output),
                 destination);
}

void connections_make(jack_client_t *client, jack_port_t *const *outputs, const Scene *scene)
{
    const char *connect = scene_word(scene, KEY_CONNECT);
    g_autoptr(GPtrArray) destinations = list_destinations(client, connect);
    int unconnected = 0;
    for (int channel = 0; channel < scene->channels; channel++) {
        const Setting *port = section_get(scene->sections[KIND_SPEAKER]->pdata[channel], KEY_PORT);
        if (port)
            connect_port(client, outputs[channel], port->words[0]);
        else if (channel < (int)destinations->len)
            connect_port(client, outputs[channel], destinations->pdata[channel]);
        else
            unconnected++;
    }
    // One output belongs in both of a pair of speakers.
    if (scene->layout == LAYOUT_MONO && !connect && destinations->len >= 2)
        connect_port(client, outputs[0], destinations->pdata[1]);
    if (unconnected && (!connect || destinations->len))
        log_line("%d of the %d outputs have no port to go to", unconnected, scene->channels);
}
