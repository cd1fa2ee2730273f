#include "daemon/host/live/edits.h"

#include "daemon/base/log.h"
#include "protocol/osc/endpoint.h"

static const double FADE_OUT_SECONDS = 0.02;
// The old sockets stay until their clients have been answered, or for this long.
enum { PARTING_MICROSECONDS = 200000 };

static bool moves_sockets(const Server *server, const Scene *scene)
{
    return server->sockets_at && strcmp(server->sockets_at, scene_word(scene, KEY_LISTEN)) != 0;
}

static bool have_same_port(const char *listen, const char *other)
{
    Endpoint a, b;
    return endpoint_parse(&a, listen, NULL) && endpoint_parse(&b, other, NULL) && a.port == b.port;
}

// Opens the new sockets now, so that a busy port refuses the edit. That cannot be done while the
// old ones hold the same port.
static bool prepare_network(Server *server, const Scene *scene, GError **error)
{
    const char *listen = scene_word(scene, KEY_LISTEN), *allow = scene_word(scene, KEY_ALLOW);
    if (!moves_sockets(server, scene))
        return network_allow(server->network, allow, error);
    if (have_same_port(listen, network_address(server->network)))
        return network_check(listen, allow, error);
    server->next_network = network_open(listen, allow, NULL, 0, error);
    return server->next_network;
}

// Call it until it is true.
static bool prepare_engine_change(Server *server)
{
    if (!server->engine_change)
        server->engine_change =
            playout_can_relay(&server->playout) ? CHANGE_BY_RELAY : CHANGE_WITH_GAP;
    return server->engine_change == CHANGE_BY_RELAY ||
           playout_fade_out(&server->playout, FADE_OUT_SECONDS);
}

bool edits_begin(void *context, const Scene *scene, bool brings_engine, GError **error)
{
    Server *server = context;
    if (server->move_by || !(server->is_editing || prepare_network(server, scene, error)))
        return false;
    server->is_editing = true;
    if (!server_listen_for_adm(server, scene, error))
        return false;
    return !brings_engine || !server->playout.deck.engine || prepare_engine_change(server);
}

static void restore_adm(Server *server)
{
    g_autoptr(GError) failure = NULL;
    if (!server_listen_for_adm(server, control_scene(server->control), &failure))
        log_line("%s; ADM-OSC has no port of its own until the next reload", failure->message);
}

void edits_end(void *context, const Scene *replaced)
{
    Server *server = context;
    const Scene *scene = control_scene(server->control);
    const Timeline *timeline = control_timeline(server->control);
    bool is_edited = replaced && replaced->text && g_strcmp0(replaced->text, scene->text);
    if (server->recorder && is_edited)
        recorder_add_edit(server->recorder, timeline_seconds(timeline),
                          control_last_reload(server->control), replaced->text);
    if (server->is_stand_in && is_edited)
        server->announced = JACK_UNTRIED;
    server->is_stand_in &= !is_edited;

    bool has_new_rate = timeline->rate != server->playout.deck.format.rate;
    if (server->engine_change == CHANGE_WITH_GAP || (server->engine_change && has_new_rate))
        playout_take_back(&server->playout);
    if (server->engine_change && replaced) {
        if (server->recorder && has_new_rate)
            recorder_note_rate(server->recorder, timeline->rate);
        server_load_engine(server, false);
    }
    if (replaced && server->playout.deck.engine)
        jack_wire(server->jack, scene);
    if (replaced && moves_sockets(server, scene)) {
        server->move_by = g_get_monotonic_time() + PARTING_MICROSECONDS;
    } else if (!replaced && server->is_editing) {
        g_clear_pointer(&server->next_network, network_close);
        network_allow(server->network, scene_word(scene, KEY_ALLOW), NULL);
        restore_adm(server);
    }
    server->is_editing = false;
    server->engine_change = CHANGE_NONE;
}

// If the new address cannot be had after all, the old one is taken again, with the new `allow`.
static bool move_sockets(Server *server, GError **error)
{
    const Scene *scene = control_scene(server->control);
    const char *listen = scene_word(scene, KEY_LISTEN), *allow = scene_word(scene, KEY_ALLOW);
    g_autofree char *address = g_strdup(network_address(server->network));
    g_autoptr(GError) failure = NULL;
    network_flush(server->network);
    network_close(server->network);
    server->network = server->next_network ? g_steal_pointer(&server->next_network)
                                           : network_open(listen, allow, NULL, 0, &failure);
    if (failure) {
        log_line("%s; OSC stays at %s", failure->message, address);
        server->network = network_open(address, allow ? allow : "127.0.0.1", NULL, 0, error);
    }
    if (server->network)
        restore_adm(server);
    g_free(server->sockets_at);
    server->sockets_at = g_strdup(listen);
    server->move_by = 0;
    server->announced = JACK_UNTRIED;
    return server->network;
}

bool edits_service(Server *server, GError **error)
{
    if (server->move_by &&
        (control_load(server->control) == CONTROL_IDLE ||
         g_get_monotonic_time() > server->move_by) &&
        !move_sockets(server, error))
        return false;
    const JackStatus *jack = &server->jack_status;
    if (jack->phase != JACK_RUNNING || control_is_reloading(server->control))
        return true;
    if (jack->rate == server->playout.deck.format.rate) {
        server->tried_rate = 0;
        return true;
    }
    if (jack->rate == server->tried_rate)
        return refuse(error, "cannot follow JACK to %d Hz", jack->rate);
    control_change_rate(server->control, server->tried_rate = jack->rate);
    return true;
}
