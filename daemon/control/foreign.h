// Addresses that are not the server's own, such as a sensor's, and the parameters that they feed.
#pragma once

#include "daemon/control/things.h"

// It is built when it is first wanted.
typedef struct {
    GHashTable *params;  // an address, to those that it feeds
    GHashTable *devices; // the first parts of those addresses
    GHashTable *ignored; // the addresses that the log has been told of
} Foreign;

// Call when any parameter's address may have changed.
void foreign_clear(Foreign *foreign);

// NULL if there are none.
const GPtrArray *foreign_params(Control *control, const char *address);
// A sensor sends all that it measures, of which a scene may want only a part. Whether this is one
// of the rest, and so no mistake. The log is told once.
bool foreign_ignores(Control *control, const char *address);
// Whether it has the parameter's `id`, if that is set.
bool foreign_is_for(const Thing *param, const Message *message);
// The message that sets the parameter, for g_free(). Refuses one that lacks its number.
Message *foreign_translate(const Control *control, const Thing *param, const Message *message,
                           GError **error);
