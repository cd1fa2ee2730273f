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
    bool prefers_member;
    bool omits_name;      // and so is about the kind's main one
    bool borrows_names;   // `name` and `object` are not its own to free
    bool is_pattern;      // the name has wildcards
    Setting *setting;     // NULL in a query
    char *stranger;       // the name of the first member that no scene has declared
    char *object;         // the N of /adm/obj/N, which may have wildcards
    GPtrArray *overrides; // a spawn's position and keys
} Request;

// The request points into the message. It needs request_clear() whether or not it is refused.
bool request_parse(Request *request, const Message *message, ValueSource source, GError **error);
// /sound/ui/send/gain is about the sound ui/send, and this is true. If there is no such sound,
// request_parse_as_member() reads it as the send of ui to the bus gain.
bool request_may_be_member(const Request *request, KeyId *stem);
bool request_parse_as_member(Request *request, const Message *message, ValueSource source,
                             GError **error);

// A verb without arguments looks like a query, and would be obeyed. This refuses one.
bool request_check_query(const char *address, GError **error);

// The name after the slash in one of the request's keys, or NULL if it has none.
const char *request_member(const Request *request, KeyId key);

void request_clear(Request *request);

// Whether an address begins as one of the server's own does.
bool address_is_ours(const char *address);
// Whether it lies under one of those that a parameter's `address` may lie under too, and which.
bool address_yields(const char *address, Kind *kind);
