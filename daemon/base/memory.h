// Memory for the audio thread, which must never wait for the kernel to supply a page.
#pragma once

#include <stddef.h>

// Zeroed, aligned for any vector, and already touched. NULL if there is not enough. Release it
// with free().
void *memory_resident(size_t count, size_t size);

// The same, but neither zeroed nor touched, so that it costs nothing until it is. Each part must be
// zeroed before the audio thread is told of it.
void *memory_reserved(size_t count, size_t size);
