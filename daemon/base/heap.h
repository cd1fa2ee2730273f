// A binary heap in the caller's array, for the audio thread. DEFINE_HEAP makes these for a type,
// with whatever `goes_above` the rest on top:
//
//   name_push(heap, count, item)         adds it to the `count` that are there
//   name_replace_top(heap, count, item)  drops the top one of `count`, and adds it
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define DEFINE_HEAP(name, Type, goes_above)                                                 \
    static void name##_push(Type *heap, int index, Type item)                               \
    {                                                                                       \
        for (; index && goes_above(&item, &heap[(index - 1) / 2]); index = (index - 1) / 2) \
            heap[index] = heap[(index - 1) / 2];                                            \
        heap[index] = item;                                                                 \
    }                                                                                       \
                                                                                            \
    static void name##_replace_top(Type *heap, int count, Type item)                        \
    {                                                                                       \
        int index = 0;                                                                      \
        for (int child; (child = 2 * index + 1) < count; index = child) {                   \
            child += child + 1 < count && goes_above(&heap[child + 1], &heap[child]);       \
            if (!goes_above(&heap[child], &item))                                           \
                break;                                                                      \
            heap[index] = heap[child];                                                      \
        }                                                                                   \
        heap[index] = item;                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
