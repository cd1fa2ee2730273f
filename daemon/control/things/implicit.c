#include "daemon/control/things/implicit.h"

#include "daemon/control/things/properties.h"
#include "daemon/model/traits.h"

void *implicit_mention(Tree *tree, Kind kind, const char *name)
{
    Thing *thing = things_find(tree, kind, name);
    if (!thing && registry_room(&tree->registries[kind]) > 0) {
        thing = thing_new(tree, kind, name);
        thing_start(thing);
    }
    if (thing)
        thing->used_at = tree->timeline.now;
    return thing;
}

int32_t implicit_param_slot(Tree *tree, const char *name)
{
    const Thing *param = implicit_mention(tree, KIND_PARAM, name);
    return param ? (int32_t)param->slot : NO_SLOT;
}

static void touch_named_params(Tree *tree)
{
    const Kind users[] = {KIND_AMBIENCE, KIND_REVERB, KIND_CURVE};
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++) {
        FOR_EACH_THING (Thing, user, tree, users[i]) {
            const Setting *name =
                thing_own(user, user->kind == KIND_CURVE ? KEY_CURVE_INPUT : KEY_WEIGHT_PARAM);
            Thing *param = name ? things_find(tree, KIND_PARAM, name->words[0]) : NULL;
            if (param)
                param->used_at = tree->timeline.now;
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

static void sweep(Tree *tree, Kind kind, int wanted)
{
    touch_named_params(tree);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    FOR_EACH_THING (Thing, thing, tree, kind)
        if (!thing->section && !thing->members.length && !thing_own(thing, KEY_ADDRESS) &&
            thing->used_at < tree->timeline.now)
            g_ptr_array_add(unused, thing);
    g_ptr_array_sort(unused, compare_worth);
    for (guint i = 0; i < MIN(unused->len, (guint)wanted); i++)
        thing_free(unused->pdata[i]);
}

bool implicit_make_room(Tree *tree, Kind kind, int count, GError **error)
{
    Registry *registry = &tree->registries[kind];
    // A sweep that finds nothing is not tried again for a while.
    if (registry_room(registry) < count && tree->timeline.now >= registry->next_sweep) {
        sweep(tree, kind, count + KINDS[kind].most / 16);
        if (registry_room(registry) < count)
            registry->next_sweep = tree->timeline.now + tree->timeline.rate / 10;
    }
    return registry_room(registry) >= count ||
           refuse(error, "all %d %ss are in use", KINDS[kind].most, KINDS[kind].name);
}
