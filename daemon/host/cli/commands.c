#include "daemon/host/cli/commands.h"

#include <stdio.h>

#include "daemon/base/log.h"
#include "daemon/scene/reader.h"

static const Subcommand *command; // the one that this process runs

int command_start(const Subcommand *chosen, char **arguments)
{
    command = chosen;
    return command->run(arguments);
}

int command_misused(const char *name, const char *cause)
{
    log_line("%s", cause);
    fprintf(stderr, "Usage: earfield %s %s [OPTION...]; --help lists the options.\n", name,
            command->arguments);
    return EXIT_USAGE;
}

bool command_parse(char ***arguments, const GOptionEntry *options, int count)
{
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

Scene *command_read_scene(const char *path, const char *copy, bool is_forgiving)
{
    Faults faults;
    faults_init(&faults, copy ? copy : path);
    faults.is_forgiving = is_forgiving;
    Scene *scene = copy ? scene_read_earlier(&faults, path) : scene_read(&faults);
    command_print_faults(&faults);
    faults_clear(&faults);
    return scene;
}
