// Lasting threads that sleep until there is work, with the lock that guards that work.
#pragma once

#include "daemon/base/job.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t has_news; // whoever adds work broadcasts it
    Jobs threads;
    bool is_stopping;
} Crew;

#define CREW_INIT ((Crew){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

// Is called with the lock, and may let go of it meanwhile. False if there was nothing to do.
typedef bool CrewStep(void *data);

// The life of one of its threads: takes steps until the crew is stopped.
void crew_serve(Crew *crew, CrewStep *step, void *data);

// Waits for the steps that are being taken, and leaves the rest of the work undone.
void crew_stop(Crew *crew);
