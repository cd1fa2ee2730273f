#include "daemon/acoustics/tracer/ray_budget.h"

// The least frames between two turns. The engine glides from one result to the next.
enum { LOUD_FRAMES = 3, QUIET_FRAMES = 8 };

// The best few of many, best first.
typedef struct {
    int count, room;
    struct Entry {
        uint64_t wait;
        const TraceSource *source;
    } entries[PASSAGES_PER_FRAME];
} Shortlist;

void ray_budget_init(RayBudget *budget)
{
    *budget =
        (RayBudget){.turns = g_array_new(FALSE, TRUE, sizeof(uint64_t)), .frame = QUIET_FRAMES};
}

void ray_budget_clear(RayBudget *budget)
{
    g_array_unref(budget->turns);
}

// The frame that last chose a slot. It is kept from one generation to the next, so that a stream
// of new sounds cannot stay ahead of an old one.
static uint64_t *last_turn(const RayBudget *budget, uint32_t slot)
{
    if (slot >= budget->turns->len)
        g_array_set_size(budget->turns, slot + 1);
    return &g_array_index(budget->turns, uint64_t, slot);
}

static bool outranks(struct Entry a, struct Entry b)
{
    return a.wait != b.wait ? a.wait > b.wait : a.source->level > b.source->level;
}

static void shortlist_offer(Shortlist *list, struct Entry entry)
{
    if (list->count == list->room && !outranks(entry, list->entries[list->room - 1]))
        return;
    int place = list->count < list->room ? list->count++ : list->room - 1;
    for (; place > 0 && outranks(entry, list->entries[place - 1]); place--)
        list->entries[place] = list->entries[place - 1];
    list->entries[place] = entry;
}

static int choose_share(RayBudget *budget, const TraceSource *sources, size_t count, bool by_wait,
                        const TraceSource **chosen)
{
    Shortlist list = {.room = by_wait ? PASSAGES_PER_FRAME - LOUD_PASSAGES : LOUD_PASSAGES};
    for (size_t i = 0; i < count; i++) {
        uint64_t wait = by_wait ? budget->frame - *last_turn(budget, sources[i].slot) : 0;
        if (!by_wait || wait >= QUIET_FRAMES)
            shortlist_offer(&list, (struct Entry){wait, &sources[i]});
    }
    for (int i = 0; i < list.count; i++) {
        chosen[i] = list.entries[i].source;
        *last_turn(budget, chosen[i]->slot) = budget->frame;
    }
    return list.count;
}

int ray_budget_choose(RayBudget *budget, const TraceSource *sources, size_t count,
                      const TraceSource *chosen[PASSAGES_PER_FRAME])
{
    bool are_loud_due = budget->frame++ % LOUD_FRAMES == QUIET_FRAMES % LOUD_FRAMES;
    int loudest = are_loud_due ? choose_share(budget, sources, count, false, chosen) : 0;
    return loudest + choose_share(budget, sources, count, true, chosen + loudest);
}
