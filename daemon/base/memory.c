#include "daemon/base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_VECTOR = 64 };

void *memory_resident(size_t count, size_t size)
{
    size_t bytes;
    void *memory;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, WIDEST_VECTOR, bytes ? bytes : 1))
        return NULL;
    // Unlike memset(), this cannot be turned into a request for untouched zero pages.
    explicit_bzero(memory, bytes);
    return memory;
}
