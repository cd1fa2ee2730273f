// Addresses that are not the server's own, such as a sensor's, and the parameters that they feed.
#pragma once

#include "daemon/control/things/things.h"

// Call when any parameter's address may have changed. The index is built again when it is wanted.
void foreign_forget(Tree *tree);
bool foreign_has(const Thing *param);

// Whether any parameter has an address.
bool foreign_is_expected(Tree *tree);
// NULL if there are none.
const GPtrArray *foreign_params(Tree *tree, const char *address);
// Whether a sensor may have sent it. It is then under none of the server's own roots, or under one
// that yields and of which the scene has no section.
bool foreign_may_be(const Tree *tree, const char *address);
// A sensor sends all that it measures, of which a scene may want only a part. Whether this is one
// of the rest, and so no mistake. The log is told once.
bool foreign_ignores(Tree *tree, const char *address);
// The message that sets the parameter, for g_free(). NULL with no error if it has another `id`.
Message *foreign_translate(const Thing *param, const Message *message, GError **error);
