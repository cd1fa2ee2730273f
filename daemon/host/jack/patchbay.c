#include "daemon/host/jack/patchbay.h"

#include <errno.h>

#include "daemon/base/log.h"
#include "daemon/host/jack/ports.h"

// A server or a client that quits first drops its connections, which is no choice of the user's.
enum { DOUBT_MICROSECONDS = 500000 };

typedef enum {
    LINK_AWAITED, // to be made as soon as it can be
    LINK_MADE,
    LINK_UNDONE, // the scene asks for it, but the user has taken it away
} LinkState;

typedef struct {
    char *source, *destination;
    LinkState state;
    bool is_from_scene, is_wanted, has_complained;
    int64_t seen_at, new_ports; // when it last stood, and the count of ports by then
} Link;

static void free_link(gpointer data)
{
    Link *link = data;
    g_free(link->source);
    g_free(link->destination);
    g_free(link);
}

void patchbay_init(Patchbay *patchbay)
{
    *patchbay = (Patchbay){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_link)};
}

void patchbay_clear(Patchbay *patchbay)
{
    g_hash_table_unref(patchbay->links);
}

static Link *mention(Patchbay *patchbay, const char *source, const char *destination)
{
    g_autofree char *key = g_strconcat(source, "\n", destination, NULL);
    Link *link = g_hash_table_lookup(patchbay->links, key);
    if (!link) {
        link = g_new(Link, 1);
        *link = (Link){g_strdup(source), g_strdup(destination)};
        g_hash_table_insert(patchbay->links, g_steal_pointer(&key), link);
    }
    return link;
}

static void want_link(Patchbay *patchbay, const JackClient *client, const jack_port_t *own,
                      const char *name)
{
    bool is_input = jack_port_flags(own) & JackPortIsInput;
    g_autofree char *other =
        ports_resolve(client->handle, is_input ? JackPortIsOutput : JackPortIsInput, name);
    Link *link = is_input ? mention(patchbay, other, jack_port_name(own))
                          : mention(patchbay, jack_port_name(own), other);
    link->is_from_scene = link->is_wanted = true;
}

// Nothing feeds an input unless the scene says so: a microphone near the speakers would howl.
static void want_sources(Patchbay *patchbay, const JackClient *client, const Scene *scene)
{
    const char *inputs = scene_word(scene, KEY_INPUTS);
    g_autoptr(GPtrArray) sources = ports_list(client->handle, JackPortIsOutput, inputs);
    for (int i = 0; i < MIN(scene->inputs, (int)sources->len); i++)
        want_link(patchbay, client, client->ports->inputs[i], sources->pdata[i]);
}

// Returns how many of its channels lack a port that they should have.
static int want_destinations(Patchbay *patchbay, const JackClient *client, const Scene *scene,
                             const OutputPlan *plan)
{
    const char *connect = ports_wanted(plan);
    g_autoptr(GPtrArray) destinations = ports_assign(client->handle, plan);
    jack_port_t *const *own = client->ports->outputs + plan->first;
    int unconnected = 0;
    for (int channel = 0; channel < plan->channels; channel++) {
        const char *port =
            section_word(scene->sections[KIND_SPEAKER]->pdata[plan->first + channel], KEY_PORT);
        if (!port && channel < (int)destinations->len)
            port = destinations->pdata[channel];
        if (port)
            want_link(patchbay, client, own[channel], port);
        unconnected += !port;
    }
    // One channel belongs in both of a pair of speakers.
    if (plan->layout == LAYOUT_MONO && plan->channels == 1 && !connect && destinations->len >= 2)
        want_link(patchbay, client, own[0], destinations->pdata[1]);
    return ports_are_declined(connect) ? 0 : unconnected;
}

static void want_scene_links(Patchbay *patchbay, const JackClient *client, const Scene *scene)
{
    int unconnected = 0;
    FOR_EACH_PLAN (plan, scene)
        unconnected += want_destinations(patchbay, client, scene, plan);
    if (unconnected > patchbay->unconnected)
        log_limited(LOG_PORT, "%d of the %d channels have no port to go to yet", unconnected,
                    scene->channels);
    patchbay->unconnected = unconnected;
    want_sources(patchbay, client, scene);
}

static void note_links_of(Patchbay *patchbay, const JackClient *client, const jack_port_t *port,
                          int64_t now)
{
    const char *own = jack_port_name(port);
    bool is_input = jack_port_flags(port) & JackPortIsInput;
    const char **others = jack_port_get_all_connections(client->handle, port);
    for (const char **other = others; other && *other; other++) {
        Link *link = mention(patchbay, is_input ? *other : own, is_input ? own : *other);
        link->state = LINK_MADE;
        link->seen_at = now;
        link->new_ports = client->pulse->new_ports;
    }
    jack_free(others);
}

static bool has_both_ports(const JackClient *client, const Link *link)
{
    return jack_port_by_name(client->handle, link->source) &&
           jack_port_by_name(client->handle, link->destination);
}

static void try_to_make(const JackClient *client, Link *link, int64_t now)
{
    int result = has_both_ports(client, link)
                     ? jack_connect(client->handle, link->source, link->destination)
                     : ENOENT;
    if (result == 0 || result == EEXIST) {
        link->state = LINK_MADE;
        link->seen_at = now;
        link->new_ports = client->pulse->new_ports;
        link->has_complained = false;
    } else if (!link->has_complained) {
        link->has_complained =
            log_limited(LOG_PORT, "cannot connect %s to %s yet; `jack_lsp` lists the ports",
                        link->source, link->destination);
    }
}

// False if the link can be forgotten.
static bool tend_link(const JackClient *client, Link *link, int64_t now)
{
    if (link->is_from_scene && !link->is_wanted && link->state != LINK_UNDONE) {
        if (link->seen_at == now)
            jack_disconnect(client->handle, link->source, link->destination);
        return false;
    }
    if (link->state == LINK_MADE && link->seen_at < now) {
        bool has_port_gone =
            !has_both_ports(client, link) || client->pulse->new_ports != link->new_ports;
        if (link->is_from_scene && has_port_gone)
            link->state = LINK_AWAITED;
        else if (now > link->seen_at + DOUBT_MICROSECONDS)
            link->state = LINK_UNDONE;
    }
    if (link->state == LINK_AWAITED)
        try_to_make(client, link, now);
    link->is_wanted = false;
    return link->is_from_scene || link->state != LINK_UNDONE;
}

void patchbay_tend(Patchbay *patchbay, const JackClient *client, const Scene *scene)
{
    int64_t now = g_get_monotonic_time();
    want_scene_links(patchbay, client, scene);
    for (int i = 0; i < client->ports->format.outputs; i++)
        note_links_of(patchbay, client, client->ports->outputs[i], now);
    for (int i = 0; i < client->ports->format.inputs; i++)
        note_links_of(patchbay, client, client->ports->inputs[i], now);
    GHashTableIter each;
    g_hash_table_iter_init(&each, patchbay->links);
    for (gpointer link; !client->pulse->is_lost && g_hash_table_iter_next(&each, NULL, &link);)
        if (!tend_link(client, link, now))
            g_hash_table_iter_remove(&each);
}

// A connection that the user has moved elsewhere is not missing.
static bool is_missing(const Link *link, const jack_port_t *own)
{
    const char *name = jack_port_name(own);
    return link->is_from_scene &&
           (g_str_equal(link->source, name) || g_str_equal(link->destination, name)) &&
           (link->state == LINK_AWAITED || !jack_port_connected(own));
}

static void note_missing(PatchStatus *status, const char *port, const char *other)
{
    if (status->missing++ == 0)
        g_snprintf(status->first_missing, sizeof status->first_missing,
                   other ? "%s is not connected to %s" : "%s has no port to go to", port, other);
}

static bool note_missing_links(const Patchbay *patchbay, const jack_port_t *own,
                               PatchStatus *status)
{
    int before = status->missing;
    GHashTableIter each;
    g_hash_table_iter_init(&each, patchbay->links);
    for (const Link *link; g_hash_table_iter_next(&each, NULL, (gpointer *)&link);)
        if (is_missing(link, own))
            note_missing(status, link->source, link->destination);
    return status->missing > before;
}

PatchStatus patchbay_status(const Patchbay *patchbay, const JackClient *client, const Scene *scene)
{
    PatchStatus status = {0};
    for (int i = 0; i < client->ports->format.outputs; i++) {
        const jack_port_t *own = client->ports->outputs[i];
        status.is_connected[i] = jack_port_connected(own) > 0;
        if (!note_missing_links(patchbay, own, &status) && !status.is_connected[i] &&
            !ports_are_declined(ports_wanted(scene_plan_of(scene, i))))
            note_missing(&status, jack_port_name(own), NULL);
    }
    for (int i = 0; i < client->ports->format.inputs; i++)
        note_missing_links(patchbay, client->ports->inputs[i], &status);
    return status;
}

void patchbay_await_all(Patchbay *patchbay)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, patchbay->links);
    for (Link *link; g_hash_table_iter_next(&each, NULL, (gpointer *)&link);)
        if (link->state == LINK_MADE)
            link->state = LINK_AWAITED;
}
