// The order in which an output's buses are mixed, and how late each one's signal is.
//
// The order follows what is sounding, not what is set: a feed that has been taken away still needs
// its place while it fades out, and the one that would close a loop with it must wait.
#pragma once

#include "daemon/model/traits.h"

typedef struct Output Output;

typedef struct {
    uint16_t order[BUSES_MAX]; // each bus comes before all that it feeds or that listen to it
    uint16_t rank[BUSES_MAX];  // the reverse: a bus's place in that
    int arrival[BUSES_MAX];    // the latency of a bus's latest input, which the others wait for
    bool is_aligned;           // `arrival` is up to date
} Graph;

void graph_init(Graph *graph);

// Puts one bus before another. False if what is sounding forbids that.
bool graph_put_before(Output *output, int early, int late);

// Brings `arrival` up to date.
void graph_align(Output *output);
// The latency of what leaves a bus.
int graph_departure(const Output *output, int bus);
