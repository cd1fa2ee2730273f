// Asking a server what is wrong with it.
#pragma once

#include "clients/ctl/connection.h"

// Its faults, which are none if the scene is heard as written. NULL if it cannot be asked.
GStrv health_ask(Connection *connection, GError **error);
