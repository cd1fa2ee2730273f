// What the subcommands of `earfield` share.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

typedef struct {
    const char *name, *arguments, *summary;
    int (*run)(char **arguments); // from its own name on; returns the exit status
} Subcommand;

int command_start(const Subcommand *chosen, char **arguments);

// Reads the options, and leaves the command's name and then exactly `count` arguments. False after
// telling the user what is wrong.
bool command_parse(char ***arguments, const GOptionEntry *options, int count);
int command_misused(const char *name, const char *cause);

void command_print_faults(Faults *faults);
// Prints the scene's faults. NULL if any of them is an error. `copy` is an earlier version, or
// NULL.
Scene *command_read_scene(const char *path, const char *copy, bool is_forgiving);

// Prints the error and frees it. Returns EXIT_REFUSED.
int command_fail(GError *error);
