// One key of the schema, as the attributes of an OSCQuery method.
#pragma once

#include <jansson.h>

#include "clients/ctl/snapshot.h"

enum { MAY_READ = 1, MAY_WRITE = 2 };

// Whether a client can send to it. Events and private keys are left out of the tree.
bool method_exists(KeyId key);

// Adds the attributes to `node`. The entry holds the thing's values, and may be NULL.
void method_describe(json_t *node, KeyId key, const Entry *entry, const Message *reply);
