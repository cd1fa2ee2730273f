// The files of page/, which embed.sh builds into the program.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} Asset;

// The last has no name.
extern const Asset ASSETS[];
