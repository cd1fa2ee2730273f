// One value that differs from the scene, as /server/changes tells of it.
#pragma once

#include "protocol/osc/message.h"
#include "protocol/schema/schema.h"

// The texts point into the reply.
typedef struct {
    const char *address;
    Kind kind;
    const char *name; // empty where the kind has no names, and for its main one
    KeyId key;
    const char *key_name, *value;
    int line;        // that has the key or another of its family, or 0
    int section_end; // the last line of its section that says anything, or 0 if there is none
} Change;

// False for any other reply.
bool change_read(Change *change, const Message *reply);
