#include "daemon/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { WIDEST_VECTOR = 64, HUGE_PAGE = 2 << 20 };

void *memory_reserved(size_t count, size_t size)
{
    size_t bytes;
    void *memory;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, bytes < HUGE_PAGE ? WIDEST_VECTOR : HUGE_PAGE, bytes ? bytes : 1))
        return NULL;
    // Faulting small pages in would be most of the start-up. Where this is refused, it still is.
    if (bytes >= HUGE_PAGE)
        madvise(memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

void *memory_resident(size_t count, size_t size)
{
    void *memory = memory_reserved(count, size);
    // Unlike memset(), this cannot be turned into a request for untouched zero pages.
    if (memory)
        explicit_bzero(memory, count * size);
    return memory;
}
