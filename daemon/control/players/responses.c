#include "daemon/control/players/responses.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/values.h"

// More than this on one frame would hold up the control thread, and are left to the worker.
enum { AT_ONCE_MAX = 256 };

bool responses_are_wanted(const Tree *tree)
{
    const Thing *acoustics = things_find(tree, KIND_ACOUSTICS, NULL);
    const Setting *enabled = thing_own(acoustics, KEY_ACOUSTICS_ENABLED);
    return enabled ? enabled->numbers[0] != 0 : acoustics->section->line > 0;
}

// One that keeps to some speakers excites no rooms.
void responses_follow_values(Player *player)
{
    const Thing *thing = &player->thing;
    player->rooms.outputs = 0;
    if (!thing->tree->tracer || !thing_is_placed(thing) || !responses_are_wanted(thing->tree))
        return;
    Audience audience = audience_of(thing);
    Rolloff rolloff = traits_rolloff(thing);
    player->rooms.outputs = audience.outputs & ~audience.restricted;
    player->rooms.range = rolloff.type == ROLLOFF_NONE ? INFINITY : rolloff.max_distance;
}

void responses_ask(Player *player)
{
    Tree *tree = player->thing.tree;
    Unmeasured *list = &tree->players->unmeasured;
    player->rooms.generation = ++list->generations;
    if (!tree->tracer || !tree->has_begun || !responses_are_wanted(tree))
        return;
    if (list->frame != tree->timeline.now) {
        g_array_remove_range(list->slots, 0, list->done);
        list->done = 0;
        list->frame = tree->timeline.now;
    }
    uint32_t slot = player->thing.engine_slot;
    const GArray *slots = list->slots;
    bool is_next =
        slots->len > list->done && g_array_index(slots, uint32_t, slots->len - 1) == slot;
    if (!is_next && slots->len < AT_ONCE_MAX)
        g_array_append_val(list->slots, slot);
    thing_mark(things_find(tree, KIND_ACOUSTICS, NULL));
}

void responses_follow_listener(Tree *tree)
{
    Unmeasured *list = &tree->players->unmeasured;
    if (list->frame != tree->timeline.now || !list->done)
        return;
    list->done = 0;
    thing_mark(things_find(tree, KIND_ACOUSTICS, NULL));
}

Player *responses_next(Tree *tree)
{
    Unmeasured *list = &tree->players->unmeasured;
    while (list->done < list->slots->len) {
        Player *player = things_player_at(tree, g_array_index(list->slots, uint32_t, list->done++));
        if (player && !player->thing.is_dormant)
            return player;
    }
    return NULL;
}
