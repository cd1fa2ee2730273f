#include "daemon/host/jack/ports.h"

#include <string.h>

#include "protocol/text/name.h"

// PipeWire's names for each role's port: its own, and one that will do if no other role has that.
static const char *const POSITIONS[ROLES][2] = {
    [ROLE_LEFT] = {"FL"},
    [ROLE_RIGHT] = {"FR"},
    [ROLE_CENTRE] = {"FC"},
    [ROLE_LFE] = {"LFE"},
    [ROLE_SURROUND_LEFT] = {"SL", "RL"},
    [ROLE_SURROUND_RIGHT] = {"SR", "RR"},
    [ROLE_REAR_LEFT] = {"RL", "SL"},
    [ROLE_REAR_RIGHT] = {"RR", "SR"},
    [ROLE_SIDE_LEFT] = {"SL"},
    [ROLE_SIDE_RIGHT] = {"SR"},
    [ROLE_TOP_FRONT_LEFT] = {"TFL"},
    [ROLE_TOP_FRONT_RIGHT] = {"TFR"},
    [ROLE_TOP_REAR_LEFT] = {"TRL"},
    [ROLE_TOP_REAR_RIGHT] = {"TRR"},
};

static const char *const ALSA_ORDER[] = {"FL", "FR", "RL", "RR", "FC", "LFE", "SL", "SR"};

// The sound card's ports of one direction, or with a client's name, that client's.
static void add_ports_of(jack_client_t *client, int direction, const char *owner, GPtrArray *names)
{
    const char **ports = jack_get_ports(client, NULL, JACK_DEFAULT_AUDIO_TYPE,
                                        direction | (owner ? 0 : JackPortIsPhysical));
    for (const char **port = ports; port && *port; port++)
        if (!owner || (g_str_has_prefix(*port, owner) && (*port)[strlen(owner)] == ':'))
            g_ptr_array_add(names, g_strdup(*port));
    jack_free(ports);
}

bool ports_are_declined(const char *connect)
{
    return connect && (name_equal(connect, "none") || name_equal(connect, "no"));
}

GPtrArray *ports_list(jack_client_t *client, int direction, const char *connect)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (ports_are_declined(connect))
        return names;
    if (!connect || !strchr(connect, ':')) {
        add_ports_of(client, direction, connect && !name_equal(connect, "yes") ? connect : NULL,
                     names);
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

char *ports_resolve(jack_client_t *client, int direction, const char *name)
{
    // PipeWire names a card's ports after the card, so jackd's names count them instead.
    const char *prefix = direction == JackPortIsInput ? "system:playback_" : "system:capture_";
    const jack_port_t *port = jack_port_by_name(client, name);
    if (port || !g_str_has_prefix(name, prefix))
        return g_strdup(port ? jack_port_name(port) : name);
    g_autoptr(GPtrArray) card = ports_list(client, direction, NULL);
    guint64 number;
    bool is_there =
        card->len && !g_str_has_prefix(card->pdata[0], prefix) &&
        g_ascii_string_to_unsigned(name + strlen(prefix), 10, 1, card->len, &number, NULL);
    return g_strdup(is_there ? card->pdata[number - 1] : name);
}

static void keep_first_device(GPtrArray *names)
{
    size_t length = strcspn(names->pdata[0], ":") + 1;
    for (guint i = names->len; i-- > 1;)
        if (strncmp(names->pdata[i], names->pdata[0], length) != 0)
            g_ptr_array_remove_index(names, i);
}

// jackd gives each port an alias that begins with its driver's name.
static bool is_alsa_surround_card(jack_client_t *client, const GPtrArray *names)
{
    const jack_port_t *port = jack_port_by_name(client, names->pdata[0]);
    g_autofree char *first = g_malloc0(jack_port_name_size());
    g_autofree char *second = g_malloc0(jack_port_name_size());
    if (port)
        jack_port_get_aliases(port, (char *[]){first, second});
    return (names->len == 6 || names->len == 8) &&
           (g_str_has_prefix(first, "alsa_pcm:") || g_str_has_prefix(second, "alsa_pcm:"));
}

// Each port's name, by its position, such as FL.
static GHashTable *list_positions(jack_client_t *client, const GPtrArray *names)
{
    GHashTable *ports = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_alsa = is_alsa_surround_card(client, names);
    for (guint i = names->len; i-- > 0;) {
        const char *ending = strrchr(names->pdata[i], '_');
        if (is_alsa || ending)
            g_hash_table_insert(ports, (char *)(is_alsa ? ALSA_ORDER[i] : ending + 1),
                                names->pdata[i]);
    }
    return ports;
}

const char *ports_wanted(const OutputPlan *plan)
{
    const char *connect = section_word(plan->section, KEY_CONNECT);
    return connect || plan->first == 0 ? connect : "none";
}

GPtrArray *ports_assign(jack_client_t *client, const OutputPlan *plan)
{
    const char *connect = ports_wanted(plan);
    g_autoptr(GPtrArray) names = ports_list(client, JackPortIsInput, connect);
    bool has_roles = plan->layout <= LAYOUT_BINAURAL;
    if (!has_roles || !names->len || (connect && strchr(connect, ':')))
        return g_steal_pointer(&names);
    keep_first_device(names);
    g_autoptr(GHashTable) unused = list_positions(client, names);
    const char *mono = g_hash_table_lookup(unused, "MONO");
    if (plan->layout == LAYOUT_MONO || !(mono || g_hash_table_contains(unused, "FL")))
        return g_steal_pointer(&names);

    GPtrArray *assigned = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(assigned, plan->channels);
    for (size_t choice = 0; choice < G_N_ELEMENTS(*POSITIONS); choice++) {
        for (int channel = 0; channel < plan->channels; channel++) {
            const char *position = POSITIONS[layout_channel(plan->layout, channel).role][choice];
            if (assigned->pdata[channel] || !position)
                continue;
            assigned->pdata[channel] =
                g_strdup(mono ? mono : g_hash_table_lookup(unused, position));
            g_hash_table_remove(unused, position);
        }
    }
    return assigned;
}
