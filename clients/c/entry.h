// A message that waits to be sent, or a property that is kept so that it can be sent again.
#pragma once

#include "wire.h"

typedef struct Player Player;
typedef struct Entry Entry;

// A ring of the entries that wait, in the order in which they changed.
typedef struct Queue {
    struct Queue *previous, *next;
} Queue;

typedef struct {
    char *bytes; // the types, then the data
    size_t count, size;
} Stored;

struct Entry {
    Queue place; // first, so that a place is its entry; zeros unless it waits
    Entry *sibling;
    Player *player; // NULL unless it is one of the client's own
    bool is_kept;
    bool is_suspect; // it has been refused, so it no longer shares a bundle
    float seconds;   // of a glide that has yet to be sent
    double bundled_at;
    Stored values, before_glide;
    const char *key;
    char address[];
};

void queue_init(Queue *queue);
// Queues the entry, unless it is waiting already.
void queue_add(Queue *queue, Entry *entry);
void queue_remove(Entry *entry);
Entry *queue_pop(Queue *queue);

// Its address is the prefix and then the key. It joins the front of `list`, if one is given.
Entry *entry_new(Entry **list, const char *prefix, const char *key);
Entry *entry_find(Entry *list, const char *key);
// Takes it off `list`, if one is given, and frees it.
void entry_discard(Entry **list, Entry *entry);
void entries_free(Entry **list);

// Queues it, unless it has these values already.
bool entry_change(Entry *entry, Queue *queue, Values values, float seconds);
Values stored_values(const Stored *stored);
