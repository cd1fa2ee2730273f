// Bytes that wait for a stream socket to take them.
#pragma once

#include "protocol/error.h"

// It begins as zeros, and holds memory only while something waits.
typedef struct {
    GByteArray *bytes;
    size_t sent;
} Outbox;

// The array to append to.
GByteArray *outbox_tail(Outbox *outbox);

size_t outbox_size(const Outbox *outbox);

// Writes what the socket takes without waiting. False, with errno set, if it never will again.
bool outbox_flush(Outbox *outbox, int fd);

void outbox_clear(Outbox *outbox);
