// A new sample rate, layout or number of voices takes a new engine. That is built while the old one
// plays. Then a dump carries the state across, in a short gap between two fades.

#include <malloc.h>

#include "daemon/base/log.h"
#include "daemon/host/live/server.h"
#include "protocol/osc/endpoint.h"

static const double FADE_OUT_SECONDS = 0.02;

static void build(void *data)
{
    Server *server = data;
    Successor *next = &server->successor;
    next->control =
        server_new_control(server, g_steal_pointer(&next->scene), next->rate, &next->error);
}

static void start_building(Server *server)
{
    const JackStatus *jack = &server->jack_status;
    const Scene *misfit = control_misfit(server->control);
    int rate = jack->phase == JACK_RUNNING ? jack->rate : server->playout.format.rate;
    if (!misfit && rate == server->playout.format.rate)
        return;
    Successor *next = &server->successor;
    next->is_under_way = true;
    next->is_for_reload = misfit;
    next->scene = scene_ref(misfit ? misfit : control_scene(server->control));
    next->rate = rate;
    job_start(&next->job, build, server, true);
}

static Network *open_network(const char *listen, const Scene *scene, GError **error)
{
    return network_open(listen, scene_word(scene, KEY_ALLOW), NULL, 0, error);
}

static bool have_same_port(const char *listen, const char *other)
{
    Endpoint a, b;
    return endpoint_parse(&a, listen, NULL) && endpoint_parse(&b, other, NULL) && a.port == b.port;
}

static bool moves_sockets(const Server *server, const Scene *old, const Scene *new)
{
    return server->has_own_sockets &&
           strcmp(scene_word(old, KEY_LISTEN), scene_word(new, KEY_LISTEN)) != 0;
}

// Opens the new sockets now, so that a busy port refuses the reload. That cannot be done while the
// old ones hold the same port, and then `*opened` stays NULL.
static bool prepare_network(Server *server, const Scene *new, Network **opened, GError **error)
{
    const char *listen = scene_word(new, KEY_LISTEN), *allow = scene_word(new, KEY_ALLOW);
    if (!moves_sockets(server, control_scene(server->control), new))
        return network_allow(server->network, allow, error);
    if (have_same_port(listen, network_address(server->network)))
        return network_check(listen, allow, error);
    *opened = open_network(listen, new, error);
    return *opened;
}

static bool move_network(Server *server, const Scene *old, const Scene *new, Network *opened,
                         GError **error)
{
    g_autofree char *address = g_strdup(network_address(server->network));
    network_flush(server->network);
    network_close(server->network);
    g_autoptr(GError) failure = NULL;
    server->network = opened ? opened : open_network(scene_word(new, KEY_LISTEN), new, &failure);
    if (!server->network) {
        log_line("%s; OSC stays at %s", failure->message, address);
        server->network = open_network(address, old, error);
    }
    return server->network;
}

static bool change_over(Server *server, Control *control, Network *opened, GError **error)
{
    Control *old = server->control;
    bool owes_reload = control_drop_reloads(old);
    playout_fade_and_take_back(&server->playout, FADE_OUT_SECONDS);
    GString *dump = server_wind_up(server);
    owes_reload |= control_drop_reloads(old);
    Score score;
    score_take_lines(&score, (Lines){dump, dump->str}, "", NULL);
    server_install(server, control, server->successor.rate, &(Saved){&score, "the state so far"});
    score_close(&score);
    control_inherit(control, old);
    if (server->state_file)
        state_file_start_over(server->state_file);
    if (owes_reload)
        server_tell(server, &(Message){.address = "/server/reload"});

    const Scene *before = control_scene(old), *after = control_scene(control);
    bool is_fine =
        !moves_sockets(server, before, after) || move_network(server, before, after, opened, error);
    if (is_fine)
        server_follow_jack(server);
    control_free(old);
    malloc_trim(0);
    return is_fine;
}

static bool finish_building(Server *server, GError **error)
{
    Successor *next = &server->successor;
    Network *opened = NULL;
    if (next->is_for_reload) {
        const Scene *edited = next->control ? control_scene(next->control) : NULL;
        if (edited &&
            control_check_edit(next->control, control_scene(server->control), edited, &next->error))
            prepare_network(server, edited, &opened, &next->error);
        control_end_misfit(server->control, next->error);
    }
    bool goes_on = next->error
                       ? next->is_for_reload || refuse(error, "cannot follow JACK to %d Hz: %s",
                                                       next->rate, next->error->message)
                       : change_over(server, g_steal_pointer(&next->control), opened, error);
    rebuild_abandon(server);
    return goes_on;
}

// A reload may have changed the scene while an engine for a new rate was being built.
static bool is_outdated(const Server *server)
{
    const Successor *next = &server->successor;
    return !next->is_for_reload && next->control &&
           control_scene(next->control) != control_scene(server->control);
}

bool rebuild_service(Server *server, GError **error)
{
    const Successor *next = &server->successor;
    if (!next->is_under_way)
        start_building(server);
    if (!next->is_under_way || !job_is_done(&next->job))
        return true;
    if (!is_outdated(server))
        return finish_building(server, error);
    rebuild_abandon(server);
    return true;
}

void rebuild_abandon(Server *server)
{
    Successor *next = &server->successor;
    job_join(&next->job);
    g_clear_pointer(&next->control, control_free);
    g_clear_error(&next->error);
    next->is_under_way = false;
}
