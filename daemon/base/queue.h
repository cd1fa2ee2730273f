// A wait-free queue of fixed-size items, from one thread to one other.
//
// The producer stages any number of items and publishes them together, so the consumer sees all
// of them or none.
#pragma once

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { CACHE_LINE = 64 };

typedef struct {
    char *items;
    size_t item_size;
    size_t capacity;

    alignas(CACHE_LINE) size_t staged;
    atomic_size_t published;

    alignas(CACHE_LINE) atomic_size_t consumed;
} Queue;

// Makes room for at least `capacity` items. False if there is no memory.
bool queue_init(Queue *queue, size_t item_size, size_t capacity);
void queue_clear(Queue *queue);

static inline void *queue_item(const Queue *queue, size_t index)
{
    return queue->items + (index & (queue->capacity - 1)) * queue->item_size;
}

// The producer's side.

static inline size_t queue_room(const Queue *queue)
{
    size_t consumed = atomic_load_explicit(&queue->consumed, memory_order_acquire);
    return queue->capacity - (queue->staged - consumed);
}

// The next item to fill in, or NULL if the queue is full.
static inline void *queue_stage(Queue *queue)
{
    return queue_room(queue) ? queue_item(queue, queue->staged++) : NULL;
}

static inline void queue_publish(Queue *queue)
{
    atomic_store_explicit(&queue->published, queue->staged, memory_order_release);
}

// The consumer's side.

// The oldest item, or NULL. It stays valid until queue_pop().
static inline void *queue_front(const Queue *queue)
{
    size_t consumed = atomic_load_explicit(&queue->consumed, memory_order_relaxed);
    size_t published = atomic_load_explicit(&queue->published, memory_order_acquire);
    return consumed == published ? NULL : queue_item(queue, consumed);
}

// The item this far behind the oldest, which the caller knows to have been published.
static inline const void *queue_peek(const Queue *queue, size_t behind)
{
    return queue_item(queue, atomic_load_explicit(&queue->consumed, memory_order_relaxed) + behind);
}

static inline void queue_pop(Queue *queue)
{
    size_t consumed = atomic_load_explicit(&queue->consumed, memory_order_relaxed);
    atomic_store_explicit(&queue->consumed, consumed + 1, memory_order_release);
}
