#include "daemon/host/cli/run.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/host/cli/commands.h"
#include "daemon/host/files/paths.h"
#include "daemon/host/jack/locking.h"
#include "daemon/host/live/server.h"

// The audio thread cannot wake anyone, so its events are looked for this often.
enum { IDLE_MILLISECONDS = 4, WAITING_MILLISECONDS = 1 };
enum { RATE_WITHOUT_JACK = 48000, LARGE_BLOCK_BYTES = 128 << 10 };
static const double FADE_OUT_SECONDS = 0.1;

// Any thread may be the one to take a signal.
static atomic_bool wants_stop, wants_reload;

static void note_signal(int number)
{
    *(number == SIGHUP ? &wants_reload : &wants_stop) = true;
}

static void catch_signals(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i],
                  &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void keep_files(Server *server)
{
    if (server->state_file)
        state_file_service(server->state_file, server->control);
    if (server->recorder)
        recorder_service(server->recorder);
}

// Without JACK there is nothing that a restart would mend. With one that is frozen there may be: a
// call into it can hang for good.
static void keep_manager_informed(Server *server, Frame *last_seen)
{
    Frame clock = engine_clock(server->playout.engine);
    if (clock != *last_seen && server->jack_status.phase != JACK_FROZEN)
        manager_note_progress(&server->manager);
    *last_seen = clock;
    manager_note_reloading(&server->manager, control_is_reloading(server->control));
}

static void poll_network(Server *server)
{
    int timeout = control_is_waiting(server->control) ? WAITING_MILLISECONDS : IDLE_MILLISECONDS;
    network_poll(server->network, timeout, server_handle_packet, server);
}

static bool serve(Server *server, GError **error)
{
    for (Frame last_seen = 0; !wants_stop;) {
        server_follow_jack(server);
        server_service(server);
        if (!jack_check(server->jack, error) || !rebuild_service(server, error))
            return false;
        if (atomic_exchange(&wants_reload, false))
            server_tell(server, &(Message){.address = "/server/reload"});
        keep_files(server);
        keep_manager_informed(server, &last_seen);
        poll_network(server);
    }
    return true;
}

// The fade is outside the engine, so the state knows nothing of it.
static void bow_out(Server *server)
{
    manager_tell_stopping();
    playout_fade_and_take_back(&server->playout, FADE_OUT_SECONDS);
    rebuild_abandon(server);
    control_drop_reloads(server->control);
    // So that a render lasts as long as the performance did.
    if (server->recorder)
        recorder_add(server->recorder, server_seconds_at(server, server->now),
                     &MESSAGE("/server/sync", TEXT_ATOM("end")));
    if (!server->state_file)
        return;
    g_autoptr(GString) dump = server_wind_up(server);
    state_file_save(server->state_file, dump->str, control_scene(server->control));
}

static const char *listen_of(const Server *server, const Scene *scene)
{
    return server->listen ? server->listen : scene_word(scene, KEY_LISTEN);
}

static bool open_network(Server *server, const Scene *scene, GError **error)
{
    g_autofree int *fds = NULL;
    int count = manager_take_sockets(&fds);
    server->has_own_sockets = !server->listen && count == 0;
    server->network =
        network_open(listen_of(server, scene), scene_word(scene, KEY_ALLOW), fds, count, error);
    return server->network;
}

static bool meet_jack(Server *server, GError **error)
{
    server->jack = jack_start(server->client_name ? server->client_name : "earfield",
                              server->jack_server, &server->playout, error);
    if (!server->jack)
        return false;
    server_await_jack(server, JACK_UNTRIED);
    return jack_check(server->jack, error);
}

static bool open_files(Server *server, Score *state, GError **error)
{
    if (server->state_path && server->record_path &&
        paths_are_same(server->state_path, server->record_path))
        return refuse(error, "%s cannot be both the state and the recording", server->record_path);
    if (server->state_path) {
        server->state_file = state_file_open(server->state_path, state, error);
        if (!server->state_file)
            return false;
    }
    if (server->record_path)
        server->recorder = recorder_open(server->record_path, error);
    return server->recorder || !server->record_path;
}

// Some of a scene's faults show only once its files are loaded. `stand_in` may be NULL.
static Control *new_control(Server *server, const Scene *scene, const Scene *stand_in, int rate,
                            GError **error)
{
    g_autoptr(GError) fault = NULL;
    Control *control =
        server_new_control(server, scene_ref(scene), rate, stand_in ? &fault : error);
    if (!stand_in || (control && control_check_edit(control, stand_in, scene, &fault)))
        return control;
    log_line("%s", fault->message);
    g_clear_pointer(&control, control_free);
    return server_new_control(server, scene_ref(stand_in), rate, error);
}

// The files come last: a second server, started by mistake, must leave the first one's alone.
static bool start(Server *server, const Scene *scene, const Scene *stand_in, GError **error)
{
    // Left alone, glibc raises this as blocks are freed, and each engine that is replaced then
    // stays behind in the arena of whichever thread built it.
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    lock_memory();
    if (!open_network(server, scene, error) || !meet_jack(server, error))
        return false;
    int rate = server->jack_status.rate ? server->jack_status.rate : RATE_WITHOUT_JACK;
    server->control = new_control(server, scene, stand_in, rate, error);
    Score state = {0};
    bool is_open = server->control && open_files(server, &state, error);
    g_autoptr(Scene) earlier =
        is_open && state.lines
            ? state_file_scene(server->state_file, control_scene(server->control))
            : NULL;
    if (is_open)
        server_install(server, server->control, rate,
                       &(Saved){&state, server->state_path, earlier});
    if (is_open && state.lines)
        log_line("restored %s", server->state_path);
    if (state.lines)
        score_close(&state);
    if (!is_open || !jack_check(server->jack, error))
        return false;
    server_follow_jack(server);
    if (server->announced == JACK_UNTRIED)
        server_announce(server);
    manager_tell_ready();
    return true;
}

static bool is_spoilt(const Server *server, const Scene *scene)
{
    if (!scene || scene_is_blank(scene))
        return true;
    g_autoptr(GError) fault = NULL;
    if (!network_check(listen_of(server, scene), scene_word(scene, KEY_ALLOW), &fault))
        log_line("%s", fault->message);
    return fault;
}

static int run(Server *server, const char *path)
{
    Scene *scene = command_read_scene(path, NULL);
    // What a reload would refuse must not keep an installation silent after a power cut.
    Scene *stand_in = server->state_path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                          ? state_file_stand_in(server->state_path, path, scene)
                          : NULL;
    if (stand_in && is_spoilt(server, scene)) {
        g_clear_pointer(&scene, scene_free);
        scene = g_steal_pointer(&stand_in);
    }
    if (!scene)
        return EXIT_REFUSED;
    GError *error = NULL;
    bool has_started = start(server, scene, stand_in, &error);
    scene_free(scene);
    g_clear_pointer(&stand_in, scene_free);
    if (has_started && serve(server, &error))
        bow_out(server);
    return error ? command_fail(error) : EXIT_DONE;
}

static void close_all(Server *server, int status)
{
    playout_take_back(&server->playout);
    g_clear_pointer(&server->state_file, state_file_close);
    g_clear_pointer(&server->recorder, recorder_close);
    if (server->jack && !jack_stop(server->jack)) {
        log_line("JACK does not answer; leaving without closing the client");
        _exit(status);
    }
    rebuild_abandon(server);
    g_clear_pointer(&server->control, control_free);
    g_clear_pointer(&server->network, network_close);
    packet_clear(&server->packet);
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
        {"state", 0, 0, G_OPTION_ARG_FILENAME, &server.state_path,
         "Keep the state there, and take it up again at the start", "FILE"},
        {"record", 0, 0, G_OPTION_ARG_FILENAME, &server.record_path,
         "Keep the messages there, as a score for `render`", "FILE"},
        {0},
    };
    int status = EXIT_USAGE;
    if (command_parse(&arguments, options, 1)) {
        catch_signals();
        manager_init(&server.manager);
        packet_init(&server.packet);
        status = run(&server, arguments[1]);
        close_all(&server, status);
    }
    for (const GOptionEntry *option = options; option->long_name; option++)
        g_free(*(char **)option->arg_data);
    return status;
}
