#include "daemon/host/server.h"

#include "daemon/host/log.h"

// While recording, the control runs this far ahead of the engine, beyond two periods. Every
// message and timer then has a frame that is known and can still be met, as it has in a render.
static const double RECORDING_LEAD_SECONDS = 0.02;

enum { TIMERS_PER_SERVICE = 4096, WAIT_MICROSECONDS = 200, LOADS_MICROSECONDS = 10000000 };
enum { JACK_MICROSECONDS = 3000000 };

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
    log_limited("%s", text);
}

static void log_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    const Server *server = context;
    char sender[PATH_MAX];
    if (from->type == PEER_SCORE && server->score)
        g_snprintf(sender, sizeof sender, "%s:%u", server->score, from->number);
    else
        network_describe(from, sender, sizeof sender);
    log_limited("%s: %s%s%s", sender, address, *address ? ": " : "", text);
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

static double seconds_at(const Server *server, Frame frame)
{
    return server->began + (frame ? (double)frame / server->playout.format.rate : 0);
}

static void record(void *context, const Message *message, Frame when)
{
    Server *server = context;
    if (server->recorder)
        recorder_add(server->recorder, seconds_at(server, when), message);
}

Control *server_new_control(Server *server, Scene *scene, int rate, GError **error)
{
    Host host = {server,      send_message,   log_text,     log_refusal, wait_for_engine,
                 fill_status, set_reply_port, is_connected, record};
    return control_new(scene, &(ControlOptions){rate, 0, g_random_int(), true, host}, error);
}

void server_announce(Server *server)
{
    const char *path = control_scene(server->control)->path,
               *address = network_address(server->network);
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

static Frame frame_of(Server *server, Timetag time)
{
    if (time == TIMETAG_NOW)
        return 0;
    return playout_frame_after(&server->playout,
                               timetag_difference(time, timetag_from_unix(g_get_real_time())));
}

// Bundles within a bundle may be for later than it is. Each time's messages apply together.
void server_handle_packet(void *context, const Peer *from, const void *bytes, size_t size)
{
    Server *server = context;
    Packet *packet = &server->packet;
    g_autoptr(GError) error = NULL;
    server_service(server);
    if (!packet_decode(packet, bytes, size, &error))
        return control_refuse(server->control, from, packet->bad_address, error->message);
    const Message *messages = (Message *)packet->messages->data;
    const Timetag *times = (Timetag *)packet->times->data;
    int count = (int)packet->messages->len;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && times[end] == times[first])
            end++;
        bool is_first_of_several = first == 0 && end < count;
        if ((is_first_of_several && !control_vet(server->control, messages, count, from)) ||
            !control_submit(server->control, messages + first, end - first,
                            frame_of(server, times[first]), from))
            return;
    }
}

void server_tell(Server *server, const Message *message)
{
    control_submit(server->control, message, 1, 0, &(Peer){.type = PEER_SERVER});
}

static void replay(Server *server, Score *score, int rate)
{
    for (guint i = 0; i < score->lines->len; i++) {
        ScoreLine *line = &g_array_index(score->lines, ScoreLine, i);
        Peer peer = {PEER_SCORE, line->number};
        Message message;
        g_autoptr(GError) error = NULL;
        if (score_parse(score, line, &message, &error))
            control_submit(server->control, &message, 1, llround(line->seconds * rate), &peer);
        else
            control_refuse(server->control, &peer, "", error->message);
    }
}

// However large the scene, and whatever it has to load, it all starts on the first frame.
static void settle_first_frame(Server *server)
{
    Engine *engine = control_engine(server->control);
    int64_t deadline = g_get_monotonic_time() + LOADS_MICROSECONDS;
    for (;;) {
        engine_settle(engine, 0);
        if (control_service(server->control, 0))
            continue;
        if (!control_has_loads(server->control) || g_get_monotonic_time() > deadline)
            return;
        g_usleep(WAIT_MICROSECONDS);
    }
}

// The scene's own first draws were made before the seed could be told, so they are made again.
static void open_recording(Server *server, int rate)
{
    recorder_note_rate(server->recorder, rate);
    server_tell(server, &MESSAGE("/server/seed", INTEGER_ATOM(g_random_int_range(0, INT32_MAX))));
    server_tell(server, &(Message){.address = "/server/reset"});
}

void server_install(Server *server, Control *control, int rate, Score *score, const char *name)
{
    server->began = seconds_at(server, server->now);
    server->control = control;
    server->now = 0;
    if (server->recorder)
        open_recording(server, rate);
    server->score = name;
    if (score->lines)
        replay(server, score, rate);
    control_begin(control);
    settle_first_frame(server);
    server->score = NULL;

    const Scene *scene = control_scene(control);
    Engine *engine = control_engine(control);
    jack_wire(server->jack, scene, engine_latency(engine));
    server_await_jack(server, JACK_OPEN);
    playout_load(&server->playout, engine, (Format){rate, scene->inputs, scene->channels},
                 !score->lines);
    server->playout.tape =
        server->recorder ? recorder_tape(server->recorder, rate, scene->inputs) : NULL;
    server->playout.tape_origin = llround(server->began * rate);
    server->announced = JACK_UNTRIED;
}

void server_await_jack(Server *server, JackPhase passing)
{
    int64_t deadline = g_get_monotonic_time() + JACK_MICROSECONDS;
    while ((server->jack_status = jack_status(server->jack)).phase == passing &&
           jack_check(server->jack, NULL) && g_get_monotonic_time() < deadline)
        g_usleep(1000);
}

typedef struct {
    GString *text;
    bool is_whole;
} Gathering;

static void gather(void *context, const char *lines, bool is_last)
{
    Gathering *gathering = context;
    g_string_append(gathering->text, lines);
    gathering->is_whole = is_last;
}

static void take_both_turns(Server *server)
{
    Engine *engine = server->playout.engine;
    playout_keep_time(&server->playout);
    engine_settle(engine, engine_clock(engine));
    server_service(server);
    g_usleep(WAIT_MICROSECONDS);
}

GString *server_wind_up(Server *server)
{
    int64_t deadline = g_get_monotonic_time() + LOADS_MICROSECONDS;
    do
        take_both_turns(server);
    while (control_has_loads(server->control) && g_get_monotonic_time() < deadline);
    Gathering gathering = {g_string_new(NULL)};
    control_dump(server->control, gather, &gathering);
    while (!gathering.is_whole)
        take_both_turns(server);
    return gathering.text;
}
