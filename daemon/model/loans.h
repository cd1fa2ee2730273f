// What the control thread lends to the engine, and how each is freed once it has come back.
#pragma once

#include <stdbool.h>

// A loan of NULL takes the thing away.
typedef enum {
    LOAN_EMITTER,
    LOAN_SHADES,
    LOAN_CROWD_GLIDE,
    LOAN_BUS,
    LOAN_LAYER,
    LOAN_CURVE,
    LOAN_EFFECT,
    LOAN_RECIPE,
    LOAN_PERFORMANCE,
    LOAN_ACOUSTICS,
    LOAN_RESPONSE, // of the rooms to an emitter; several may come back as one list
    LOAN_JOURNEY,  // a listener's
    LOAN_OUTPUT,   // this and the rest are one output's
    LOAN_BUS_CHAIN,
    LOAN_SPEAKER_CHAIN,
    LOAN_BUS_LINE,     // a DelayLine, in which a bus's inputs wait for a late one; it is lent once
    LOAN_SPEAKER_LINE, // the same for the speakers
    LOAN_STEM_LINE,    // and for the buses that a stem takes
    LOAN_HALL,         // for the layer of a reverb
    LOAN_NETWORK,      // a Reverb for the zones to borrow; it is lent once
    LOAN_METER,
    LOAN_ROOMS, // a Disposable; it is lent once
} LoanType;

// The start of a loan that only the engine's own code can free.
typedef struct {
    void (*dispose)(void *loan);
} Disposable;

// It may have a plug-in, a thread or much memory in it.
static inline bool loan_is_slow_to_free(LoanType type)
{
    return type >= LOAN_BUS_CHAIN;
}

// `loan` may be NULL.
void loan_free(LoanType type, const void *loan);
