#include "daemon/engine/parts/performance.h"

#include <string.h>

Performance *performance_new(const Terms *terms)
{
    Performance *performance = g_malloc(performance_size(terms));
    *performance = (Performance){
        .terms = *terms,
        .root = NO_SLOT,
        .exit = -INFINITY,
        .skip = NAN,
        .earliest = NAN,
        .joint = INFINITY,
        .until = INFINITY,
        .incoming = NO_SLOT,
        .timer = NO_SLOT,
    };
    // The audio thread must not be the first to touch it.
    memset(performance->parts, 0, performance_size(terms) - sizeof(Performance));
    return performance;
}

void performance_copy(Performance *to, const Performance *from)
{
    Terms terms = to->terms;
    memcpy(to, from, sizeof(Performance) + from->used * sizeof(SoundPart));
    to->terms = terms;
    to->first_follower = 0;
    memcpy(performance_followers(to), performance_followers(from),
           from->follower_count * sizeof(Follower));
}
