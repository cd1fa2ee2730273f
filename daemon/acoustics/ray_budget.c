#include "daemon/acoustics/ray_budget.h"

enum { SHARE = OCCLUSIONS_PER_FRAME / 2 };

// The best few of many, best first.
typedef struct {
    int count;
    struct Entry {
        uint64_t wait;
        const TraceSource *source;
    } entries[SHARE];
} Shortlist;

void ray_budget_init(RayBudget *budget)
{
    *budget = (RayBudget){.turns = g_array_new(FALSE, TRUE, sizeof(uint64_t))};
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

bool ray_budget_chose(const RayBudget *budget, uint32_t slot)
{
    return *last_turn(budget, slot) == budget->frame;
}

static bool outranks(struct Entry a, struct Entry b)
{
    return a.wait != b.wait ? a.wait > b.wait : a.source->level > b.source->level;
}

static void shortlist_offer(Shortlist *list, struct Entry entry)
{
    if (list->count == SHARE && !outranks(entry, list->entries[SHARE - 1]))
        return;
    int place = list->count < SHARE ? list->count++ : SHARE - 1;
    for (; place > 0 && outranks(entry, list->entries[place - 1]); place--)
        list->entries[place] = list->entries[place - 1];
    list->entries[place] = entry;
}

static int choose_share(RayBudget *budget, const TraceSource *sources, size_t count, bool by_wait,
                        const TraceSource **chosen)
{
    Shortlist list = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t wait = budget->frame - *last_turn(budget, sources[i].slot);
        if (wait > 0)
            shortlist_offer(&list, (struct Entry){by_wait ? wait : 0, &sources[i]});
    }
    for (int i = 0; i < list.count; i++) {
        chosen[i] = list.entries[i].source;
        *last_turn(budget, chosen[i]->slot) = budget->frame;
    }
    return list.count;
}

int ray_budget_choose(RayBudget *budget, const TraceSource *sources, size_t count,
                      const TraceSource *chosen[OCCLUSIONS_PER_FRAME])
{
    budget->frame++;
    int loudest = choose_share(budget, sources, count, false, chosen);
    return loudest + choose_share(budget, sources, count, true, chosen + loudest);
}
