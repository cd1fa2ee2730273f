// Texts for the operator, from any thread, kept until they are taken.
#pragma once

#include <glib.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    GPtrArray *texts;
    unsigned left_out;
} Warnings;

void warnings_init(Warnings *warnings);
void warnings_clear(Warnings *warnings);

// Takes the text over. When too many are waiting it is only counted.
void warnings_add(Warnings *warnings, char *text);

// The oldest, or NULL. The caller frees it.
char *warnings_take(Warnings *warnings);
