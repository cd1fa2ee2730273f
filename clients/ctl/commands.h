// The commands of earfieldctl. Each has a row in main.c.
#pragma once

#include "clients/ctl/connection.h"

// `arguments` ends in NULL, and has as many as the row allows. A command that fails without
// setting `*error` has already said why.
typedef bool CommandFunction(const Target *target, char **arguments, GError **error);

CommandFunction command_send, command_get, command_sync, command_dump, command_status,
    command_health, command_explain, command_watch, command_play, command_speakers, command_top,
    command_web, command_save, command_listen;

// As refuse(), for a mistake on the command line.
#define refuse_usage(error, ...) \
    (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), false)
