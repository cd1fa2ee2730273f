// `earfield run`: the control thread's loop, between the network and JACK.

#include <signal.h>

#include "daemon/host/commands.h"
#include "daemon/host/jack.h"
#include "daemon/host/log.h"
#include "daemon/host/network.h"
#include "protocol/osc.h"

// The audio thread cannot wake anyone, so its events are looked for this often.
enum { IDLE_MILLISECONDS = 4, WAITING_MILLISECONDS = 1 };
enum { FADE_OUT_MILLISECONDS = 100 };

typedef struct {
    char *listen, *jack_server, *client_name;
    Network *network;
    Jack *jack;
    Control *control;
    Packet packet;
    bool is_playing;
} Server;

static volatile sig_atomic_t wants_stop, wants_reload;

static void note_signal(int number)
{
    *(number == SIGHUP ? &wants_reload : &wants_stop) = true;
}

static void catch_signals(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    signal(SIGPIPE, SIG_IGN);
}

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
    (void)context;
    char sender[128];
    network_describe(from, sender, sizeof sender);
    log_limited("%s: %s%s%s", sender, address, *address ? ": " : "", text);
}

static void wait_for_engine(void *context, Engine *engine)
{
    const Server *server = context;
    if (server->is_playing && !jack_is_lost(server->jack))
        g_usleep(200);
    else
        engine_settle(engine, engine_clock(engine));
}

static void fill_status(void *context, HostStatus *status)
{
    Server *server = context;
    jack_status(server->jack, status);
    status->dropped = (int64_t)network_dropped(server->network);
}

static void set_reply_port(void *context, const Peer *peer, int port)
{
    network_set_reply_port(((Server *)context)->network, peer, port);
}

static bool is_connected(void *context, const Peer *peer)
{
    return network_is_connected(((Server *)context)->network, peer);
}

static void service(Server *server)
{
    control_service(server->control, engine_clock(control_engine(server->control)));
}

static Frame frame_of(Server *server, Timetag time)
{
    if (time == TIMETAG_NOW)
        return 0;
    return jack_frame_after(server->jack,
                            timetag_difference(time, timetag_from_unix(g_get_real_time())));
}

// Bundles within a bundle may be for later than it is. Each time's messages apply together.
static void handle_packet(void *context, const Peer *from, const void *bytes, size_t size)
{
    Server *server = context;
    Packet *packet = &server->packet;
    g_autoptr(GError) error = NULL;
    service(server);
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

static void tell(Server *server, const Message *message)
{
    control_submit(server->control, message, 1, 0, &(Peer){.type = PEER_SERVER});
}

static bool serve(Server *server, GError **error)
{
    while (!wants_stop) {
        if (jack_is_lost(server->jack))
            return refuse(error, "the JACK server has gone");
        HostStatus status;
        jack_status(server->jack, &status);
        control_set_period(server->control, status.period);
        service(server);
        if (wants_reload) {
            wants_reload = false;
            tell(server, &(Message){.address = "/server/reload"});
        }
        for (char *warning; (warning = network_take_warning(server->network)); g_free(warning))
            log_limited("%s", warning);
        network_poll(server->network,
                     control_is_waiting(server->control) ? WAITING_MILLISECONDS : IDLE_MILLISECONDS,
                     handle_packet, server);
    }
    tell(server,
         &MESSAGE("/bus/master/gain", INTEGER_ATOM(0), FLOAT_ATOM(FADE_OUT_MILLISECONDS / 1e3)));
    g_usleep(2 * FADE_OUT_MILLISECONDS * 1000);
    return true;
}

static bool start(Server *server, Scene *taken, GError **error)
{
    g_autoptr(Scene) scene = taken;
    server->network = network_open(server->listen ? server->listen : scene_word(scene, KEY_LISTEN),
                                   scene_word(scene, KEY_ALLOW), NULL, 0, error);
    if (server->network)
        server->jack = jack_open(server->client_name ? server->client_name : "earfield",
                                 server->jack_server, error);
    if (!server->jack)
        return false;
    Host host = {server,          send_message, log_text,       log_refusal,
                 wait_for_engine, fill_status,  set_reply_port, is_connected};
    ControlOptions options = {jack_rate(server->jack), 0, g_random_int(), true, host};
    server->control = control_new(g_steal_pointer(&scene), &options, error);
    if (!server->control)
        return false;
    control_begin(server->control);
    // However large the scene, it all starts on the first frame.
    Engine *engine = control_engine(server->control);
    engine_settle(engine, engine_clock(engine));
    server->is_playing = jack_play(server->jack, engine, control_scene(server->control), error);
    if (server->is_playing)
        log_line("playing %s at %d Hz; OSC at %s", control_scene(server->control)->path,
                 options.rate, network_address(server->network));
    return server->is_playing;
}

int command_run(char **arguments)
{
    Server server = {0};
    const GOptionEntry options[] = {
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, &server.listen,
         "Where to take OSC (the scene's `listen`, or 127.0.0.1:7733)", "HOST:PORT"},
        {"jack-server", 0, 0, G_OPTION_ARG_FILENAME, &server.jack_server,
         "The JACK server (the default one)", "NAME"},
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &server.client_name,
         "The JACK client's name (earfield)", "CLIENT"},
        {0},
    };
    if (!command_parse(&arguments, options, 1))
        return EXIT_USAGE;
    catch_signals();
    packet_init(&server.packet);
    Scene *scene = command_read_scene(arguments[1]);
    GError *error = NULL;
    bool is_done = scene && start(&server, scene, &error) && serve(&server, &error);

    g_clear_pointer(&server.jack, jack_close);
    g_clear_pointer(&server.control, control_free);
    g_clear_pointer(&server.network, network_close);
    packet_clear(&server.packet);
    g_free(server.listen);
    g_free(server.jack_server);
    g_free(server.client_name);
    return error ? command_fail(error) : is_done ? EXIT_DONE : EXIT_REFUSED;
}
