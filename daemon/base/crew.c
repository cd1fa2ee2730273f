#include "daemon/base/crew.h"

#include <signal.h>

// Ample for the decoders. The default of 8 MiB would all be resident in a server that locks its
// memory.
enum { STACK_BYTES = 512 << 10 };

bool crew_add(Crew *crew, const char *name, void *(*work)(void *), void *data)
{
    if (crew->count == CREW_MAX)
        return false;
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setsigmask_np(&attributes, &signals);
    bool has_started = pthread_create(&crew->threads[crew->count], &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started)
        pthread_setname_np(crew->threads[crew->count++], name);
    return has_started;
}

void crew_join(Crew *crew)
{
    while (crew->count)
        pthread_join(crew->threads[--crew->count], NULL);
}
