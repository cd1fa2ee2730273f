// Which samples may stay in memory. The loader's lock guards all but `memory`.
#pragma once

#include "daemon/samples/entry.h"

typedef struct {
    size_t limit, used;   // bytes, of samples that are not pinned
    atomic_size_t memory; // of all samples
    GQueue evictable;     // ready and not pinned, the least recently required first
} Budget;

// Gives an entry that is loading its bytes, and makes room. False for a preload that does not fit.
bool budget_admit(Budget *budget, Entry *entry, size_t bytes);
// One of these ends each load.
void budget_keep(Budget *budget, Entry *entry);
void budget_refund(Budget *budget, Entry *entry);

// Makes it the last to be evicted.
void budget_touch(Budget *budget, Entry *entry);
void budget_pin(Budget *budget, Entry *entry);
void budget_unpin(Budget *budget, Entry *entry);

// Unloads an entry that is ready and not pinned, unless it is in use.
void budget_unload(Budget *budget, Entry *entry);
// Unloads down to the limit. Samples in use stay, even if they alone exceed it.
void budget_evict(Budget *budget);
