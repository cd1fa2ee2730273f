#include "daemon/control/kinds/effect.h"

#include "daemon/control/desk/effects.h"
#include "daemon/control/desk/reserves.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/things/properties.h"
#include "daemon/dsp/catalogue.h"

// An effect that leaves the scene stays in the engine, for its instances to fade out with.
static void lend(Thing *effect)
{
    const Blueprint *blueprint = effect_blueprint(effect);
    if (!blueprint)
        return;
    const Setting *name = thing_own(effect, KEY_SIDECHAIN);
    const Thing *sidechain = name && name->count ? things_find_named(effect->tree, name) : NULL;
    int count = blueprint_values(blueprint);
    EffectTraits *traits = g_malloc(sizeof(EffectTraits) + count * sizeof(Glide));
    *traits = (EffectTraits){blueprint->edition, sidechain ? (int32_t)sidechain->slot : NO_SLOT,
                             traits_curves(effect)};
    for (int i = 0; i < count; i++)
        traits->values[i] = property_as_glide(effect, blueprint_key(blueprint, i));
    if (catalogue_row(blueprint->type)->reserve)
        reserves_follow(effect, traits, count);
    thing_send(effect, (Command){COMMAND_LEND, LOAN_EFFECT, .loan = traits});
}

static bool has_key(const Thing *effect, KeyId key)
{
    return effect_check_key(effect, key, KEYS[key].member, NULL);
}

// A wildcard passes over the effects that lack the key.
static bool act(Thing *effect, const Request *request)
{
    return KEYS[request->key].is_stem || !has_key(effect, request->key);
}

// Its type or its plug-in may have changed, and with that the keys that it has.
static void review(Thing *effect)
{
    for (guint i = effect->settings ? effect->settings->len : 0; i-- > 0;)
        if (!has_key(effect, ((const Setting *)effect->settings->pdata[i])->key))
            g_ptr_array_remove_index(effect->settings, i);
    const KeyId origins[] = {KEY_EFFECT_TYPE, KEY_URI};
    for (size_t i = 0; effect->earlier && i < G_N_ELEMENTS(origins); i++)
        if (!setting_equal(section_get(effect->earlier, origins[i]), thing_own(effect, origins[i])))
            g_clear_pointer(&effect->glides, g_array_unref);
    ((EffectThing *)effect)->failed_edition = 0;
    thing_mark(effect);
}

static bool query(Thing *effect, const Answer *answer)
{
    if (KEYS[answer->key].is_stem || !has_key(effect, answer->key))
        return true;
    return answer->key == KEY_REDUCTION &&
           batch_ask(answer, ASK_EFFECT, effect->slot, answer_with_value);
}

#define VALUE(key)                                                  \
    {                                                               \
        key, .value = effect_value, .send = property_send_in_traits \
    }

const KindRow EFFECT_ROW = {
    KIND_EFFECT,
    sizeof(EffectThing),
    {VALUE(KEY_MIX), VALUE(KEY_FREQUENCY), VALUE(KEY_EFFECT_DB), VALUE(KEY_Q), VALUE(KEY_THRESHOLD),
     VALUE(KEY_RATIO), VALUE(KEY_KNEE), VALUE(KEY_EFFECT_ATTACK), VALUE(KEY_EFFECT_RELEASE),
     VALUE(KEY_ECHO_TIME), VALUE(KEY_FEEDBACK), VALUE(KEY_PLUGIN_PORT)},
    .act = act,
    .review = review,
    .lend = lend,
    .query = query,
};
