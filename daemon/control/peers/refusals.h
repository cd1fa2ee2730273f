// The latest refusals, for a client that was not there to hear of them.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    char *address, *text;
    int64_t number; // of all refusals, when it last happened
    int64_t count;  // of times
    double seconds; // on the timeline, when it last happened
} Refusal;

// The queue holds Refusal, oldest first. One that repeats moves to its end, so that a flood of one
// mistake does not push out the others.
void refusals_keep(GQueue *kept, const char *address, const char *text, int64_t number,
                   double seconds);
void refusals_clear(GQueue *kept);
