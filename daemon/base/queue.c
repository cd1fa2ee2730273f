#include "daemon/base/queue.h"

#include <stdlib.h>

#include "daemon/base/memory.h"

bool queue_init(Queue *queue, size_t item_size, size_t capacity)
{
    *queue = (Queue){.item_size = item_size, .capacity = 1};
    while (queue->capacity < capacity)
        queue->capacity *= 2;
    queue->items = memory_resident(queue->capacity, item_size);
    return queue->items != NULL;
}

void queue_clear(Queue *queue)
{
    free(queue->items);
    queue->items = NULL;
}
