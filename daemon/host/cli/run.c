#include "daemon/host/cli/run.h"

#include <signal.h>

#include "daemon/base/log.h"
#include "daemon/host/cli/commands.h"
#include "daemon/host/live/lifetime.h"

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

static int run(Server *server, const char *path)
{
    GError *error = NULL;
    bool has_started = server_start(server, path, command_read_scene(path, NULL, true), &error);
    while (has_started && !wants_stop &&
           server_take_turn(server, atomic_exchange(&wants_reload, false), &error))
        continue;
    if (has_started && !error)
        server_stop(server);
    return error ? command_fail(error) : has_started ? EXIT_DONE : EXIT_REFUSED;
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
        log_in_background();
        status = run(&server, arguments[1]);
        server_close(&server, status);
    }
    for (const GOptionEntry *option = options; option->long_name; option++)
        g_free(*(char **)option->arg_data);
    return status;
}
