// Who may send to the server: loopback, and the networks that the scene lists.
#pragma once

#include "daemon/host/net/address.h"
#include "protocol/error.h"

typedef GArray AllowList;

// `text` is addresses and networks between spaces or commas, or NULL. Free with g_array_unref().
AllowList *allow_parse(const char *text, GError **error);

bool allow_admits(const AllowList *list, const Address *sender);

// Refuses to listen beyond loopback with an empty list.
bool allow_check_listening(const AllowList *list, const Address *bound, GError **error);
