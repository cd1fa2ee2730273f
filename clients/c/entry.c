#include "entry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void queue_init(Queue *queue)
{
    queue->previous = queue->next = queue;
}

void queue_add(Queue *queue, Entry *entry)
{
    if (entry->place.next)
        return;
    entry->place = (Queue){queue->previous, queue};
    queue->previous->next = &entry->place;
    queue->previous = &entry->place;
}

void queue_remove(Entry *entry)
{
    if (!entry->place.next)
        return;
    entry->place.previous->next = entry->place.next;
    entry->place.next->previous = entry->place.previous;
    entry->place = (Queue){0};
}

Entry *queue_pop(Queue *queue)
{
    if (queue->next == queue)
        return NULL;
    Entry *entry = (Entry *)queue->next;
    queue_remove(entry);
    return entry;
}

Entry *entry_new(Entry **list, const char *prefix, const char *key)
{
    size_t start = strlen(prefix), size = start + strlen(key) + 1;
    Entry *entry = size <= WIRE_ADDRESS_MAX ? calloc(1, sizeof(Entry) + size) : NULL;
    if (!entry)
        return NULL;
    memcpy(entry->address, prefix, start + 1);
    entry->key = memcpy(entry->address + start, key, size - start);
    entry->bundled_at = -INFINITY;
    if (list) {
        entry->sibling = *list;
        *list = entry;
    }
    return entry;
}

Entry *entry_find(Entry *list, const char *key)
{
    while (list && strcmp(list->key, key) != 0)
        list = list->sibling;
    return list;
}

void entry_discard(Entry **list, Entry *entry)
{
    while (list && *list != entry)
        list = &(*list)->sibling;
    if (list)
        *list = entry->sibling;
    queue_remove(entry);
    free(entry->values.bytes);
    free(entry->before_glide.bytes);
    free(entry);
}

void entries_free(Entry **list)
{
    while (*list)
        entry_discard(list, *list);
}

Values stored_values(const Stored *stored)
{
    const char *bytes = stored->bytes ? stored->bytes : "";
    return (Values){bytes, bytes + stored->count, stored->count, stored->size};
}

static bool holds(const Stored *stored, Values values)
{
    return stored->bytes && stored->count == values.count && stored->size == values.size &&
           !memcmp(stored->bytes + values.count, values.data, values.size) &&
           !memcmp(stored->bytes, values.types, values.count);
}

static bool store(Stored *stored, Values values)
{
    char *bytes = stored->bytes;
    if (!bytes || values.count + values.size > stored->count + stored->size)
        bytes = realloc(bytes, values.count + values.size + 1);
    if (!bytes)
        return false;
    memcpy(bytes, values.types, values.count);
    memcpy(bytes + values.count, values.data, values.size);
    *stored = (Stored){bytes, values.count, values.size};
    return true;
}

bool entry_change(Entry *entry, Queue *queue, Values values, float seconds)
{
    if (holds(&entry->values, values))
        return true;
    if (seconds > 0 && entry->seconds == 0 &&
        !store(&entry->before_glide, stored_values(&entry->values)))
        return false;
    if (!store(&entry->values, values))
        return false;
    entry->seconds = seconds > 0 ? seconds : 0;
    queue_add(queue, entry);
    return true;
}
