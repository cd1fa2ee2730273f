// The addresses that numbers have been sent to, as they were understood. A game sends to the same
// few thousand sixty times a second, and reading one costs more than obeying it.
#pragma once

#include "daemon/control/things/things.h"

GHashTable *addresses_new(void);

// Call between bundles, since requests point into what is remembered. It may forget it all.
void addresses_tidy(Tree *tree);

// As scene_parse_request(). `*named` gets the thing that the request names, if that is known
// without a search, and else NULL.
bool addresses_parse(Tree *tree, Request *request, const Message *message, Thing **named,
                     GError **error);
