// The effects of one bus or speaker, as they run. When the list changes, an instance that stays
// plays on, and the others fade in and out round it.
#pragma once

#include "daemon/model/loans.h"
#include "daemon/model/traits.h"

typedef struct Output Output;

typedef struct {
    Insert insert;
    int16_t sidechain; // a bus, NO_SLOT, or SIDECHAIN_WAITS
    bool is_leaving;
    bool is_spent; // it holds a tail from before a panic, and is left out until it is replaced
} Stage;

// It begins as zeros.
typedef struct {
    int count;
    const ChainTraits *current;
    const ChainTraits *previous; // while its instances fade out
    const ChainTraits *waiting;  // for that to end
    Stage stages[2 * EFFECTS_EACH_MAX];
} Chain;

void chain_clear(Chain *chain);

// If the chain `is_silent`, the change needs no fade.
void chain_set(Output *output, Chain *chain, const ChainTraits *traits, bool is_silent);
// Begins a segment. `bus` is the chain's own, or NO_SLOT for a speaker's.
void chain_aim(Output *output, Chain *chain, int bus, bool at_once);
void chain_run(Output *output, const Chain *chain, float *const *channels, Block block);

// Leaves out each plug-in that is sounding, since none can drop its tail. Control replaces them.
void chain_spend_plugins(Chain *chain);
// Drops every tail, for when none can be heard.
void chain_hush(const Chain *chain);
// Gives each instance the tail of its like in an earlier engine. False if there was none.
bool chain_take_tails(const Chain *chain, const Chain *from);
// See effect_start_afresh().
void chain_start_afresh(const Chain *chain);
// Whether any is at work.
bool chain_has_plugins(const Chain *chain);
// Has it listen to no bus until it is next aimed.
void chain_sleep(Chain *chain);

// Whether it needs to run with no input: for a tail, a change or a side-chain.
bool chain_is_busy(const Output *output, const Chain *chain);
// Whether any side-chain is a bus that is true in `buses`.
bool chain_listens_to(const Chain *chain, const bool *buses);

int chain_latency(const Chain *chain);
// The frames that what is sounding in it may take to fall by 60 dB.
Frame chain_ring_frames(const Chain *chain);
// The gain reduction of that effect's instance, in dB.
float chain_reduction(const Chain *chain, uint32_t effect);
