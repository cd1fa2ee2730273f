#include "daemon/samples/budget.h"

static void account(Budget *budget, Entry *entry, size_t bytes, bool is_pinned)
{
    budget->used -= entry->is_pinned ? 0 : entry->bytes;
    budget->used += is_pinned ? 0 : bytes;
    budget->memory += bytes - entry->bytes;
    entry->bytes = bytes;
    entry->is_pinned = is_pinned;
}

static bool is_in_use(const Sample *sample)
{
    // In this order: only a user can add the first hold.
    return atomic_load(&sample->users) || atomic_load(&sample->stream_holds);
}

void budget_unload(Budget *budget, Entry *entry)
{
    if (entry->list != &budget->evictable || is_in_use(&entry->sound_file.sample))
        return;
    entry_leave_list(entry);
    sound_file_unload(&entry->sound_file);
    budget_refund(budget, entry);
    entry->state = ENTRY_UNLOADED;
    entry->is_required = false;
}

void budget_evict(Budget *budget)
{
    GList *link = budget->evictable.head;
    while (link && budget->used > budget->limit) {
        Entry *entry = link->data;
        link = link->next;
        budget_unload(budget, entry);
    }
}

bool budget_admit(Budget *budget, Entry *entry, size_t bytes)
{
    if (!entry->is_required && budget->used - entry->bytes + bytes > budget->limit)
        return false;
    account(budget, entry, bytes, entry->is_pinned);
    budget_evict(budget);
    return true;
}

void budget_keep(Budget *budget, Entry *entry)
{
    if (!entry->is_pinned)
        (entry->is_required ? entry_put_last : entry_put_first)(entry, &budget->evictable);
}

void budget_refund(Budget *budget, Entry *entry)
{
    account(budget, entry, 0, entry->is_pinned);
}

void budget_touch(Budget *budget, Entry *entry)
{
    if (entry->list == &budget->evictable)
        entry_put_last(entry, &budget->evictable);
}

void budget_pin(Budget *budget, Entry *entry)
{
    account(budget, entry, entry->bytes, true);
    if (entry->list == &budget->evictable)
        entry_leave_list(entry);
}

void budget_unpin(Budget *budget, Entry *entry)
{
    account(budget, entry, entry->bytes, false);
    if (entry->state == ENTRY_READY)
        entry_put_first(entry, &budget->evictable);
}
