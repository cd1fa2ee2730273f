#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "daemon/base/log.h"
#include "daemon/host/cli/check.h"
#include "daemon/host/cli/commands.h"
#include "daemon/host/cli/render.h"
#include "daemon/host/cli/run.h"
#include "daemon/scene/import/import.h"
#include "protocol/schema/help.h"
#include "protocol/text/name.h"

static int command_import(char **arguments);
static int command_help(char **arguments);

static const Subcommand COMMANDS[] = {
    {"run", "SCENE", "Plays a scene through JACK, and takes OSC.", command_run},
    {"render", "SCENE SCORE -o OUT.wav", "Plays a score into a file, without JACK.",
     command_render},
    {"check", "SCENE", "Reports every fault in a scene.", command_check},
    {"import", "FILE.json|xml", "Converts from Brakeza3D, IEM or SpatGRIS.", command_import},
    {"help", "[KIND|reference]", "Explains one kind's keys, or all of them.", command_help},
};

static void print_usage(FILE *out)
{
    fputs("Usage: earfield COMMAND ARGUMENT...\n\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(out, "  %-6s %-23s %s\n", COMMANDS[i].name, COMMANDS[i].arguments,
                COMMANDS[i].summary);
    fputs("\nSCENE is an INI file, or a folder of sound files. `earfield COMMAND --help` lists a\n"
          "command's options.\n",
          out);
}

static int command_import(char **arguments)
{
    if (!command_parse(&arguments, NULL, 1))
        return EXIT_USAGE;
    GError *error = NULL;
    return import_file(arguments[1], stdout, &error) ? EXIT_DONE : command_fail(error);
}

static int command_help(char **arguments)
{
    if (!arguments[1] || arguments[1][0] == '-') {
        print_usage(stdout);
        putchar('\n');
        help_print_summary(stdout);
        return EXIT_DONE;
    }
    g_autoptr(GError) error = NULL;
    return help_print_topic(stdout, arguments[1], &error) ? EXIT_DONE
                                                          : command_misused("help", error->message);
}

static int run_command(char **arguments)
{
    bool wants_help = !strcmp(*arguments, "--help") || !strcmp(*arguments, "-h");
    if (!strcmp(*arguments, "--version")) {
        puts("earfield " EARFIELD_VERSION);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (!strcmp(COMMANDS[i].name, wants_help ? "help" : *arguments))
            return command_start(&COMMANDS[i], arguments);
    Nearest nearest = nearest_begin(*arguments);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        nearest_consider(&nearest, COMMANDS[i].name);
    GError *error = NULL;
    nearest_refuse(&nearest, "command", "`earfield --help` lists them", &error);
    command_fail(error);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    // For the terminal's character set alone: numbers are read and written the same everywhere.
    setlocale(LC_CTYPE, "");
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    int status = run_command(argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    log_line("cannot write to standard output");
    return EXIT_REFUSED;
}
