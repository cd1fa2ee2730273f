#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "daemon/base/log.h"
#include "daemon/host/cli/commands.h"
#include "daemon/scene/import.h"
#include "daemon/scene/reader.h"
#include "protocol/schema/help.h"
#include "protocol/text/name.h"

static int command_help(char **arguments);

static const struct Command {
    const char *name, *arguments, *summary;
    int (*run)(char **arguments);
} COMMANDS[] = {
    {"run", "SCENE", "Plays a scene through JACK, and takes OSC.", command_run},
    {"render", "SCENE SCORE -o OUT.wav", "Plays a score into a file, without JACK.",
     command_render},
    {"check", "SCENE", "Reports every fault in a scene.", command_check},
    {"import", "BRAKEZA_SCENE.json", "Prints a Brakeza3D scene's sounds as a scene.",
     command_import},
    {"help", "[KIND|reference]", "Explains one kind's keys, or all of them.", command_help},
};

static const struct Command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (!strcmp(COMMANDS[i].name, name))
            return &COMMANDS[i];
    return NULL;
}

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

int command_misused(const char *name, const char *cause)
{
    log_line("%s", cause);
    fprintf(stderr, "Usage: earfield %s %s [OPTION...]; --help lists the options.\n", name,
            find_command(name)->arguments);
    return EXIT_USAGE;
}

bool command_parse(char ***arguments, const GOptionEntry *options, int count)
{
    const struct Command *command = find_command(**arguments);
    g_autofree char *program = g_strconcat("earfield ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    int left = (int)g_strv_length(*arguments);
    if (!g_option_context_parse(context, &left, arguments, &error))
        command_misused(command->name, error->message);
    else if (left != count + 1)
        command_misused(command->name, left <= count ? "too few arguments" : "too many arguments");
    return !error && left == count + 1;
}

int command_fail(GError *error)
{
    log_line("%s", error->message);
    g_error_free(error);
    return EXIT_REFUSED;
}

void command_print_faults(Faults *faults)
{
    g_auto(GStrv) lines = faults_list(faults);
    for (char **line = lines; *line; line++)
        log_plain("%s", *line);
}

Scene *command_read_scene(const char *path, const char *copy)
{
    Faults faults;
    faults_init(&faults, copy ? copy : path);
    Scene *scene = copy ? scene_read_earlier(&faults, path) : scene_read(&faults);
    command_print_faults(&faults);
    faults_clear(&faults);
    return scene;
}

int command_import(char **arguments)
{
    if (!command_parse(&arguments, NULL, 1))
        return EXIT_USAGE;
    GError *error = NULL;
    return import_brakeza(arguments[1], stdout, &error) ? EXIT_DONE : command_fail(error);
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
    if (!strcmp(*arguments, "--help") || !strcmp(*arguments, "-h"))
        return command_help(arguments);
    if (!strcmp(*arguments, "--version")) {
        puts("earfield " EARFIELD_VERSION);
        return EXIT_DONE;
    }
    const struct Command *command = find_command(*arguments);
    if (command)
        return command->run(arguments);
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
