// A group of background threads that are joined together.
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum { CREW_MAX = 32 };

typedef struct {
    pthread_t threads[CREW_MAX];
    int count;
} Crew;

// Starts a thread that takes no signals. False if the crew is full or the system refuses.
bool crew_add(Crew *crew, const char *name, void *(*work)(void *), void *data);
void crew_join(Crew *crew);
