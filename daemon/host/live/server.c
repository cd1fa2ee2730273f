#include "daemon/host/live/server.h"

#include "daemon/base/log.h"

// While recording, the control runs this far ahead of the engine, beyond two periods. Every
// message and timer then has a frame that is known and can still be met, as it has in a render.
static const double RECORDING_LEAD_SECONDS = 0.02;

enum { TIMERS_PER_SERVICE = 4096, JACK_MICROSECONDS = 3000000 };

static void send_message(void *context, const Peer *to, int count, const Message *message,
                         Frame when)
{
    (void)when;
    network_send(((Server *)context)->network, to, count, message);
}

static void log_text(void *context, const char *text, bool is_fault)
{
    (void)context;
    (void)is_fault;
    log_limited(LOG_NOTICE, "%s", text);
}

static void log_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    const Server *server = context;
    char sender[PATH_MAX];
    if (from->type == PEER_SCORE && server->score)
        g_snprintf(sender, sizeof sender, "%s:%u", server->score, from->number);
    else
        network_describe(from, sender, sizeof sender);
    log_limited(LOG_REFUSAL, "%s: %s%s%s", sender, address, *address ? ": " : "", text);
}

static void wait_for_engine(void *context, Engine *engine)
{
    Server *server = context;
    // One that is being built or restored has all its commands on its first frame.
    if (engine != server->playout.engine)
        return engine_settle(engine, engine_clock(engine));
    if (playout_is_lent(&server->playout))
        server_follow_jack(server);
    else
        playout_keep_time(&server->playout);
    g_usleep(WAIT_MICROSECONDS);
}

static void fill_status(void *context, HostStatus *status)
{
    Server *server = context;
    const JackStatus *jack = &server->jack_status;
    bool is_heard = playout_is_lent(&server->playout);
    *status = (HostStatus){is_heard ? jack->load : 0, jack->xruns,
                           (int64_t)network_dropped(server->network), is_heard ? jack->period : 0};
}

static void set_reply_port(void *context, const Peer *peer, int port)
{
    network_set_reply_port(((Server *)context)->network, peer, port);
}

static bool is_connected(void *context, const Peer *peer)
{
    return network_is_connected(((Server *)context)->network, peer);
}

double server_seconds_at(const Server *server, Frame frame)
{
    return server->began + (frame ? (double)frame / server->playout.format.rate : 0);
}

static void record(void *context, const Message *message, Frame when)
{
    Server *server = context;
    if (server->recorder)
        recorder_add(server->recorder, server_seconds_at(server, when), message);
}

static void record_edit(void *context, const char *old_text, Frame when)
{
    Server *server = context;
    if (server->recorder)
        recorder_add_edit(server->recorder, server_seconds_at(server, when), old_text);
}

Control *server_new_control(Server *server, Scene *scene, int rate, GError **error)
{
    Host host = {server,      send_message,   log_text,     log_refusal, wait_for_engine,
                 fill_status, set_reply_port, is_connected, record,      record_edit};
    return control_new(scene, &(ControlOptions){rate, 0, g_random_int(), true, host}, error);
}

void server_announce(Server *server)
{
    const Scene *scene = control_scene(server->control);
    const char *address = network_address(server->network);
    g_autofree char *path =
        g_strconcat(scene->is_stand_in ? "the last good version of " : "", scene->path, NULL);
    server->announced = playout_is_lent(&server->playout)          ? JACK_RUNNING
                        : server->jack_status.phase == JACK_FROZEN ? JACK_FROZEN
                                                                   : JACK_ABSENT;
    g_autofree char *text =
        server->announced == JACK_RUNNING
            ? g_strdup_printf("playing %s at %d Hz; OSC at %s", path, server->playout.format.rate,
                              address)
            : g_strdup_printf("%s, so %s goes on unheard; OSC at %s",
                              server->announced == JACK_FROZEN ? "JACK has stopped asking for audio"
                                                               : "there is no JACK",
                              path, address);
    log_line("%s", text);
    manager_tell_status(text);
}

void server_follow_jack(Server *server)
{
    Playout *playout = &server->playout;
    JackStatus status = server->jack_status = jack_status(server->jack);
    bool can_play = status.phase == JACK_RUNNING && status.rate == playout->format.rate;
    if (can_play && !playout_is_lent(playout)) {
        playout_lend(playout);
    } else if (!can_play) {
        if (playout_is_lent(playout))
            playout_take_back(playout);
        playout_keep_time(playout);
    }
    bool is_settled = can_play || status.phase == JACK_ABSENT || status.phase == JACK_FROZEN;
    if (is_settled && status.phase != server->announced)
        server_announce(server);
}

static void service_at(Server *server, Frame frame)
{
    server->now = MAX(server->now, frame);
    control_service(server->control, server->now);
}

void server_service(Server *server)
{
    Frame now = engine_clock(server->playout.engine);
    int period = MAX(server->jack_status.period, 1);
    if (server->recorder) {
        now += 2 * period + llround(RECORDING_LEAD_SECONDS * server->playout.format.rate);
        for (int i = 0; i < TIMERS_PER_SERVICE && control_next_due(server->control) < now; i++)
            service_at(server, control_next_due(server->control));
    } else {
        control_set_period(server->control, period);
    }
    service_at(server, now);
}

void server_tell(Server *server, const Message *message)
{
    control_submit(server->control, message, 1, 0, &(Peer){.type = PEER_SERVER});
}

void server_await_jack(Server *server, JackPhase passing)
{
    int64_t deadline = g_get_monotonic_time() + JACK_MICROSECONDS;
    while ((server->jack_status = jack_status(server->jack)).phase == passing &&
           jack_check(server->jack, NULL) && g_get_monotonic_time() < deadline)
        g_usleep(1000);
}
