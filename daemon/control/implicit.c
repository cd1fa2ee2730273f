// Tags and parameters come into being by being mentioned. So that months of fresh names cannot
// fill their tables, those that nothing refers to are forgotten when room runs out, oldest first.

#include "daemon/control/state.h"

void *implicit_mention(Control *control, Kind kind, const char *name)
{
    Thing *thing = things_find(control, kind, name);
    if (!thing && registry_room(&control->things[kind]) > 0) {
        thing = thing_new(control, kind, name, kind == KIND_TAG ? sizeof(Tag) : sizeof(Param));
        properties_send_all(control, thing);
    }
    if (thing) {
        thing->used_at = control->now;
        batch_follow(control, thing);
    }
    return thing;
}

void implicit_cancel_timers(Thing *thing)
{
    if (thing->kind == KIND_PARAM) {
        timer_cancel(&((Param *)thing)->stale);
    } else if (thing->kind == KIND_TAG) {
        timer_cancel(&((Tag *)thing)->faded);
        timer_cancel(&((Tag *)thing)->lease);
    }
}

static void mark(Control *control, Kind kind, const char *name, bool *is_used)
{
    const Thing *thing = name ? things_find(control, kind, name) : NULL;
    if (thing)
        is_used[thing->slot] = true;
}

static void mark_params(Control *control, bool *is_used)
{
    const Kind users[] = {KIND_AMBIENCE, KIND_REVERB, KIND_CURVE};
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++) {
        FOR_EACH_THING (Thing, user, control, users[i]) {
            const Setting *name =
                thing_own(user, user->kind == KIND_CURVE ? KEY_CURVE_INPUT : KEY_WEIGHT_PARAM);
            mark(control, KIND_PARAM, name ? name->words[0] : NULL, is_used);
        }
    }
}

// Those that have never been changed go first, as nothing is lost with them.
static int compare_worth(gconstpointer first, gconstpointer second)
{
    const Thing *a = *(Thing *const *)first, *b = *(Thing *const *)second;
    if (!a->settings != !b->settings)
        return a->settings ? 1 : -1;
    return (a->used_at > b->used_at) - (a->used_at < b->used_at);
}

static void sweep(Control *control, Kind kind, int wanted)
{
    g_autofree bool *is_used = g_new0(bool, KINDS[kind].most);
    if (kind == KIND_PARAM)
        mark_params(control, is_used);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    FOR_EACH_THING (Thing, thing, control, kind) {
        bool has_members = kind == KIND_TAG && ((Tag *)thing)->members.length > 0;
        if (!thing->section && !has_members && !is_used[thing->slot] &&
            !thing_own(thing, KEY_ADDRESS) && thing->used_at < control->now)
            g_ptr_array_add(unused, thing);
    }
    g_ptr_array_sort(unused, compare_worth);
    for (guint i = 0; i < MIN(unused->len, (guint)wanted); i++) {
        implicit_cancel_timers(unused->pdata[i]);
        thing_free(control, unused->pdata[i]);
    }
}

bool implicit_make_room(Control *control, Kind kind, int count, GError **error)
{
    const Registry *registry = &control->things[kind];
    // A sweep that finds nothing is not tried again for a while.
    if (registry_room(registry) < count && control->now >= control->next_sweep[kind]) {
        sweep(control, kind, count + KINDS[kind].most / 16);
        if (registry_room(registry) < count)
            control->next_sweep[kind] = control->now + control->rate / 10;
    }
    return registry_room(registry) >= count ||
           refuse(error, "all %d %ss are in use", KINDS[kind].most, KINDS[kind].name);
}
