// Keys, values and messages, drawn at random from the schema, so that a new key is covered as soon
// as it has its row. Most of the things that they name are called x or y.
#pragma once

#include "protocol/schema/schema.h"

// Learns the name of a speaker from the stage, which must just have been opened.
void draw_for_open_stage(void);

bool can_be_drawn(Kind kind, KeyId key);
void draw_key(Kind *kind, KeyId *key);
// KEY_COUNT if the kind has none.
KeyId draw_property(Kind kind);
// Of a key such as `send/BUS`. Any other key is returned as it is.
KeyId draw_member(KeyId key);

// These append to the text.
void draw_value(GString *text, KeyId id);
void draw_message(GString *text, Kind kind, KeyId id);
void draw_any_message(GString *text);
