// earfieldctl: the options, and the table of commands.

#include <errno.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "protocol/osc/endpoint.h"
#include "protocol/schema/help.h"
#include "protocol/text/name.h"

enum { PATIENCE_SECONDS = 10, PATIENCE_SECONDS_MAX = 86400 };

typedef struct {
    const char *name, *arguments;
    guint fewest, most;
    CommandFunction *run;
    const char *help;
} Command;

static CommandFunction command_help;

static const Command COMMANDS[] = {
    {"send", "ADDRESS [ARG...]", 1, G_MAXUINT, command_send, "send a message, and wait for it"},
    {"get", "ADDRESS [--output NAME]", 1, 1, command_get, "print a value, or with wildcards many"},
    {"sync", "", 0, 0, command_sync, "wait until earlier messages have taken effect"},
    {"status", "[--json]", 0, 1, command_status, "print the server's counters"},
    {"health", "", 0, 0, command_health, "fail, and say why, unless the scene is heard as written"},
    {"explain", "ID [--output NAME]", 1, 1, command_explain,
     "say why an emitter or ambience is heard or not"},
    {"watch", "PATTERN", 1, 1, command_watch, "print events and changes, as a score"},
    {"play", "SCORE", 1, 1, command_play, "play a score, live"},
    {"dump", "", 0, 0, command_dump, "print the server's state, as a score"},
    {"save", "SCENE [PATTERN...]", 1, G_MAXUINT, command_save,
     "write what messages have set into the scene"},
    {"listen", "[OUTPUT]", 0, 1, command_listen, "write an output to standard output, as WAV"},
    {"speakers", "[SECONDS]", 0, 1, command_speakers, "play noise on each speaker in turn"},
    {"top", "[--output NAME]", 0, 0, command_top, "show meters, load and errors in the terminal"},
    {"web", "[SCENE] [--listen HOST:PORT]", 0, 3, command_web, "serve the inspector and OSCQuery"},
    {"help", "[KIND]", 0, 1, command_help, "explain the keys of one kind of thing"},
};

static void print_help(void)
{
    puts("Usage: earfieldctl [OPTION...] COMMAND\n");
    for (const Command *command = COMMANDS; command < COMMANDS + G_N_ELEMENTS(COMMANDS); command++)
        printf("  %s %-*s %s\n", command->name, 31 - (int)strlen(command->name), command->arguments,
               command->help);
    printf("\n"
           "  --to HOST:PORT                   the server; by default $EARFIELD_TO, or %s\n"
           "  --timeout SECONDS                how long to wait for it (%d)\n"
           "  --help, --version\n\n",
           KEYS[KEY_LISTEN].initial, PATIENCE_SECONDS);
    help_print_summary(stdout);
}

static bool command_help(G_GNUC_UNUSED const Target *target, char **arguments, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!arguments[0])
        print_help();
    else if (!help_print_topic(stdout, arguments[0], &cause))
        return refuse_usage(error, "%s", cause->message);
    return true;
}

static bool refuse_command(const char *name, GError **error)
{
    Nearest nearest = nearest_begin(name);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        nearest_consider(&nearest, COMMANDS[i].name);
    g_autoptr(GError) cause = NULL;
    nearest_refuse(&nearest, "command", "`earfieldctl --help` lists them", &cause);
    return refuse_usage(error, "%s", cause->message);
}

// Takes the option out of a command's words.
static bool take_output(char **words, char **output, GError **error)
{
    const GOptionEntry entries[] = {
        {.long_name = "output", .arg = G_OPTION_ARG_FILENAME, .arg_data = output}, {0}};
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_option_context_add_main_entries(options, entries, NULL);
    g_option_context_set_help_enabled(options, FALSE);
    g_option_context_set_ignore_unknown_options(options, TRUE);
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse(options, &(int){(int)g_strv_length(words)}, &words, error) &&
           (!*output || name_check(*output, false, &cause) ||
            refuse_usage(error, "--output: %s", cause->message));
}

static bool run_command(Target target, char **words, GError **error)
{
    if (!words[0])
        return refuse_usage(error, "a command is missing; `earfieldctl --help` lists them");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        const Command *command = &COMMANDS[i];
        if (strcmp(command->name, words[0]) != 0)
            continue;
        g_autofree char *output = NULL;
        if (strstr(command->arguments, "--output") && !take_output(words, &output, error))
            return false;
        target.output = output;
        guint count = g_strv_length(words + 1);
        if (count < command->fewest || count > command->most ||
            (count && !strcmp(words[1], "--help")))
            return refuse_usage(error, "usage: earfieldctl [OPTION...] %s%s%s", command->name,
                                *command->arguments ? " " : "", command->arguments);
        return command->run(&target, words + 1, error);
    }
    return refuse_command(words[0], error);
}

static bool check_target(const Target *target, GError **error)
{
    Endpoint endpoint;
    g_autoptr(GError) cause = NULL;
    if (!endpoint_parse(&endpoint, target->address, &cause))
        return refuse_usage(error, "--to or EARFIELD_TO: %s", cause->message);
    return (target->patience > 0 && target->patience <= PATIENCE_SECONDS_MAX) ||
           refuse_usage(error, "--timeout takes seconds, above 0 and up to %d",
                        PATIENCE_SECONDS_MAX);
}

static const char *default_address(void)
{
    const char *address = g_getenv("EARFIELD_TO");
    return address && *address ? address : KEYS[KEY_LISTEN].initial;
}

static bool run(int argc, char **argv, GError **error)
{
    g_autofree char *to = NULL;
    Target target = {.patience = PATIENCE_SECONDS};
    gboolean wants_help = FALSE, wants_version = FALSE;
    const GOptionEntry entries[] = {
        {.long_name = "to", .arg = G_OPTION_ARG_FILENAME, .arg_data = &to},
        {.long_name = "timeout", .arg = G_OPTION_ARG_DOUBLE, .arg_data = &target.patience},
        {.long_name = "help", .short_name = 'h', .arg_data = &wants_help},
        {.long_name = "version", .arg_data = &wants_version},
        {0},
    };
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_option_context_add_main_entries(options, entries, NULL);
    g_option_context_set_help_enabled(options, FALSE);
    g_option_context_set_strict_posix(options, TRUE); // so that -6 after the command is a number
    if (!g_option_context_parse(options, &argc, &argv, error))
        return false;
    target.address = to ? to : default_address();
    if (wants_help)
        print_help();
    else if (wants_version)
        puts("earfieldctl " EARFIELD_VERSION);
    else
        return check_target(&target, error) && run_command(target, argv + 1, error);
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    bool is_done = run(argc, argv, &error);
    if ((fflush(stdout) || ferror(stdout)) && !error)
        is_done = refuse(&error, "cannot write the output: %s", g_strerror(errno));
    if (error)
        print_line(stderr, "earfieldctl: %s", error->message);
    if (is_done)
        return EXIT_DONE;
    return error && error->domain == G_OPTION_ERROR ? EXIT_USAGE : EXIT_REFUSED;
}
