// Messages as JSON: [ADDRESS, ARG...].
#pragma once

#include <jansson.h>

#include "protocol/error.h"
#include "protocol/osc/message.h"

// Bytes that are not UTF-8 become U+FFFD.
json_t *text_to_json(const char *text);
json_t *atom_to_json(const Atom *atom);
json_t *message_to_json(const Message *message);

// Takes that array, or a string as in a score, `ADDRESS ARG...`. The caller frees the message.
Message *message_from_json(const json_t *json, GError **error);

void append_json(GString *out, const json_t *json);
