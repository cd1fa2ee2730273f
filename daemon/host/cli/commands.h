// What `earfield` can do. Each takes the arguments from its own name on, and returns the exit
// status.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

int command_run(char **arguments);
int command_render(char **arguments);
int command_check(char **arguments);
int command_import(char **arguments);

// What they share.

// Reads the options, and leaves the command's name and then exactly `count` arguments. False after
// telling the user what is wrong.
bool command_parse(char ***arguments, const GOptionEntry *options, int count);
int command_misused(const char *name, const char *cause);

void command_print_faults(Faults *faults);
// Prints the scene's faults. NULL if any of them is an error. `copy` is an earlier version, or
// NULL.
Scene *command_read_scene(const char *path, const char *copy);

// Prints the error and frees it. Returns EXIT_REFUSED.
int command_fail(GError *error);
