#include "daemon/model/routing.h"

void routing_set(Routing *routing, int from, int to, bool is_fed)
{
    uint64_t *word = &routing->feeds[from][to / 64], bit = UINT64_C(1) << to % 64;
    *word = is_fed ? *word | bit : *word & ~bit;
}

bool routing_has(const Routing *routing, int from, int to)
{
    return routing->feeds[from][to / 64] >> to % 64 & 1;
}

bool routing_reaches(const Routing *routing, int from, int to)
{
    uint64_t seen[BUSES_MAX / 64] = {0};
    int waiting[BUSES_MAX + 1] = {from}, count = 1;
    while (count) {
        const uint64_t *feeds = routing->feeds[waiting[--count]];
        for (int word = 0; word < BUSES_MAX / 64; word++) {
            for (uint64_t fresh = feeds[word] & ~seen[word]; fresh; fresh &= fresh - 1)
                waiting[count++] = 64 * word + __builtin_ctzll(fresh);
            seen[word] |= feeds[word];
        }
    }
    return seen[to / 64] >> to % 64 & 1;
}

bool routing_refuse_loop(const char *what, const char *from, const char *to, GError **error)
{
    return refuse(error, "%s \"%s\" to \"%s\" makes a loop: \"%s\" would feed itself", what, from,
                  to, from);
}
