// Which buses must be mixed before which: by their parents, their sends and the side-chains of
// their effects. A scene and a message are both refused if that has a loop.
#pragma once

#include <stdint.h>

#include "protocol/schema/schema.h"

// It begins as zeros. Buses are numbered from 0.
typedef struct {
    uint64_t feeds[BUSES_MAX][BUSES_MAX / 64];
} Routing;

void routing_set(Routing *routing, int from, int to, bool is_fed);
bool routing_has(const Routing *routing, int from, int to);

// Whether the signal of one bus gets to another, in one step or more.
bool routing_reaches(const Routing *routing, int from, int to);

// `what` is "a send from" or "a side-chain from".
bool routing_refuse_loop(const char *what, const char *from, const char *to, GError **error);
