// A message understood: which thing, which key, and a valid value. Whether the things that it
// names exist is for the server to say.
#pragma once

#include "protocol/schema/validate.h"
#include "protocol/text/name.h"

typedef struct {
    const Message *message;
    Kind kind;
    KeyId key;
    char *name;              // NULL where the kind has no names
    const char *key_pattern; // in a query for many keys, in place of `key`
    bool is_pattern;         // the name has wildcards
    Setting *setting;        // NULL in a query
    GPtrArray *overrides;    // a spawn's position and keys
} Request;

// The request points into the message. It needs request_clear() whether or not it is refused.
bool request_parse(Request *request, const Message *message, Source source, GError **error);
void request_clear(Request *request);

// Whether an address begins as one of the server's own does.
bool address_is_ours(const char *address);
