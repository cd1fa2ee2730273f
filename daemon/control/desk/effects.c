#include "daemon/control/desk/effects.h"

#include "daemon/base/job.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/rules.h"

typedef struct {
    Task task;
    Thing *effect, *user;
    bool *is_waiting;
    bool has_begun;
    Job job; // the rest is the job's while that runs
    Blueprint *blueprint;
    int channels;
    float *values;
    Effect *instance;
    GError *error;
} Making;

const Blueprint *effect_blueprint(const Thing *effect)
{
    return effect->section ? rack_find(effect->tree->rack, KIND_EFFECT, effect->name) : NULL;
}

double effect_value(const Thing *effect, KeyId key)
{
    const Blueprint *blueprint = effect_blueprint(effect);
    const Setting *given = thing_own(effect, key);
    if (!blueprint)
        return thing_number(effect, key);
    if (!given)
        return blueprint_default(blueprint, key);
    const PluginPort *port = blueprint->plugin && KEYS[key].member
                                 ? plugin_find_setting(blueprint->plugin, KEYS[key].member)
                                 : NULL;
    return port ? port_fit(port, (float)given->numbers[0], blueprint->rate) : given->numbers[0];
}

bool effect_check_key(const Thing *effect, KeyId key, const char *member, GError **error)
{
    const Blueprint *blueprint = effect_blueprint(effect);
    if (!rule_effect_key((EffectType)thing_number(effect, KEY_EFFECT_TYPE), key, error))
        return false;
    if (key_stem(key) != KEY_PLUGIN_PORT)
        return true;
    return blueprint ? plugin_require_setting(blueprint->plugin, member, error) != NULL
                     : !KEYS[key].is_stem || refuse(error, "its plug-in could not be loaded");
}

void effect_refuse(const Thing *effect, const GError *error)
{
    Tree *tree = effect->tree;
    g_autofree char *address = g_strconcat("/effect/", effect->name, NULL);
    publish_refusal(&tree->replies, &tree->timeline.cause.peer, address, error->message);
}

static void make(void *data)
{
    Making *making = data;
    making->instance = blueprint_make(making->blueprint, making->channels, making->values,
                                      making->effect->tree->tasks.is_sliced, &making->error);
}

static void deliver(Making *making)
{
    Tree *tree = making->effect->tree;
    if (making->instance) {
        rack_put(tree->rack, making->blueprint, making->channels,
                 g_steal_pointer(&making->instance));
        return;
    }
    ((EffectThing *)making->effect)->failed_edition = making->blueprint->edition;
    g_prefix_error(&making->error, "it is left out: ");
    effect_refuse(making->effect, making->error);
}

// Its first step is taken while the user's traits are being built, too soon to mark them again.
static bool await(Task *task)
{
    Making *making = (Making *)task;
    bool is_done = making->has_begun && job_is_done(&making->job);
    making->has_begun = true;
    if (is_done) {
        deliver(making);
        *making->is_waiting = false;
        thing_mark(making->user);
    }
    return is_done;
}

static void clear(Task *task)
{
    Making *making = (Making *)task;
    job_join(&making->job);
    effect_unref(making->instance);
    blueprint_unref(making->blueprint);
    g_clear_error(&making->error);
    g_free(making->values);
}

bool effect_stock(Thing *effect, int channels, Thing *user, bool *is_waiting)
{
    Tree *tree = effect->tree;
    const Blueprint *blueprint = effect_blueprint(effect);
    if (rack_has(tree->rack, blueprint, channels) ||
        ((EffectThing *)effect)->failed_edition == blueprint->edition)
        return true;
    if (*is_waiting && !blueprint_is_light(blueprint))
        return false;
    Making *making = g_new(Making, 1);
    *making = (Making){{await, clear, HOLDS_EVERYONE},
                       effect,
                       user,
                       is_waiting,
                       .blueprint = blueprint_ref(blueprint),
                       .channels = channels,
                       .values = g_new(float, blueprint_values(blueprint))};
    for (int i = 0; i < blueprint_values(blueprint); i++)
        making->values[i] = property_as_glide(effect, blueprint_key(blueprint, i)).to;
    if (tree->tasks.is_sliced && tree->has_begun && !blueprint_is_light(blueprint)) {
        *is_waiting = true;
        job_start(&making->job, make, making, true);
        tasks_begin(&tree->tasks, &making->task, &tree->timeline.cause);
        return false;
    }
    make(making);
    deliver(making);
    clear(&making->task);
    g_free(making);
    return true;
}
