#include "daemon/control/things/values.h"

#include "daemon/control/things/users.h"
#include "daemon/model/rules.h"

const Setting *thing_own(const Thing *thing, KeyId key)
{
    if (!key_filter_passes(&thing->given, key))
        return NULL;
    const Setting *set = settings_find(thing->settings, key);
    return set || !thing->section ? set : settings_find(thing->section->settings, key);
}

const Setting *thing_given(const Thing *thing, KeyId key)
{
    const Setting *own = thing_own(thing, key);
    return own || !thing->sound || !key_belongs(key, thing->kind) ? own
                                                                  : thing_own(thing->sound, key);
}

const Setting *thing_get(const Thing *thing, KeyId key)
{
    const Setting *given = thing_given(thing, key);
    return given ? given : setting_default(key);
}

double thing_number_at(const Thing *thing, KeyId key, int index)
{
    const Setting *given = thing_given(thing, key);
    if (given)
        return given->numbers[index];
    const Setting *initial = setting_default(key);
    double scale = KEYS[key].is_distance ? thing->tree->scene->world.units_per_metre : 1;
    return initial ? initial->numbers[index] * scale : 0;
}

bool thing_is_placed(const Thing *thing)
{
    return thing->kind == KIND_EMITTER &&
           (thing_family(thing, KEY_POSITION) || thing_family(thing, KEY_SPHERE));
}

double thing_adm_scale(const Thing *thing)
{
    const Setting *own = thing_own(thing, KEY_OBJECT_DMAX);
    return own ? own->numbers[0] * thing->tree->scene->world.units_per_metre
               : thing_number(things_find(thing->tree, KIND_ADM, NULL), KEY_ADM_RADIUS);
}

// A path gives no place until its journey has begun.
static Vec3 position_set(const Thing *thing)
{
    const World *world = &thing->tree->scene->world;
    const Setting *place = thing_family(thing, KEY_POSITION);
    if (!place || place->key == KEY_PATH)
        return (Vec3){0};
    if (place->key == KEY_POSITION)
        return vec3_from(place->numbers);
    return place->key == KEY_POLAR
               ? world_from_polar(world, place->numbers)
               : vec3_scale(rule_adm_place(world, place), thing_adm_scale(thing));
}

Vec3 thing_point(const Thing *thing, KeyId key)
{
    const Journey *journey = thing->travel.journey;
    if (key == KEY_POSITION)
        return journey ? journey_at(journey, thing->tree->timeline.now).place : position_set(thing);
    if (key == KEY_FORWARD && journey && journey->steers)
        return journey_at(journey, thing->tree->timeline.now).heading;
    const Setting *setting = thing_get(thing, key);
    const Basis *axes = &thing->tree->scene->world.axes;
    if (setting)
        return vec3_from(setting->numbers);
    return key == KEY_FORWARD ? axes->forward : key == KEY_UP ? axes->up : (Vec3){0};
}

double thing_draw(const Thing *thing, KeyId key)
{
    double low = thing_number_at(thing, key, 0), high = thing_number_at(thing, key, 1);
    return low < high ? g_rand_double_range(thing->tree->random, low, high) : low;
}

const Setting *thing_family(const Thing *thing, KeyId family)
{
    if (!key_filter_passes(&thing->given, key_family(family)))
        return NULL;
    const Setting *set = settings_find_family(thing->settings, family);
    return set || !thing->section ? set : settings_find_family(thing->section->settings, family);
}

Thing *thing_default_bus(const Thing *player)
{
    bool is_in_world = player->kind != KIND_EMITTER || thing_is_placed(player);
    return things_from(player->tree, KIND_BUS, is_in_world ? BUS_WORLD : BUS_MASTER);
}

Setting *thing_present_value(const Thing *thing, KeyId key)
{
    const Setting *given = thing_family(thing, key);
    given = given ? given : thing_given(thing, key);
    if (!given && KEYS[key].is_distance && setting_default(key))
        return setting_of_numbers(key, &(double){thing_number(thing, key)}, 1);
    given = given ? given : setting_default(key);
    if (given)
        return setting_ref(given);
    if (key == KEY_BUS && kind_is_player(thing->kind))
        return setting_parse(key, &TEXT_ATOM(thing_default_bus(thing)->name), 1, FROM_SCENE, NULL);
    if (key == KEY_POSITION && thing->kind != KIND_EMITTER)
        return setting_of_numbers(key, (double[3]){0}, 3);
    return KEYS[key].type == TYPE_NAMES ? setting_parse(key, &TEXT_ATOM(""), 1, FROM_SCENE, NULL)
                                        : NULL;
}

void thing_store(Thing *thing, const Setting *setting)
{
    Setting *kept = setting_ref(setting);
    key_filter_add(&thing->given, setting->key);
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        Setting *old = thing->settings->pdata[i];
        if (key_family(old->key) != key_family(setting->key))
            continue;
        // A new number for the same key, as most messages bring, can name nothing new.
        if (old->key != setting->key || setting->words)
            users_note(thing, setting);
        thing->settings->pdata[i] = kept;
        return setting_unref(old);
    }
    users_note(thing, setting);
    if (!thing->settings)
        thing->settings = settings_new();
    g_ptr_array_add(thing->settings, kept);
}

void thing_bind(Thing *thing, const Section *section)
{
    thing->section = section;
    for (guint i = 0; i < section->settings->len; i++) {
        const Setting *setting = section->settings->pdata[i];
        key_filter_add(&thing->given, setting->key);
        users_note(thing, setting);
    }
}

void thing_store_numbers(Thing *thing, KeyId key, const double *numbers, int count)
{
    g_autoptr(Setting) setting = setting_of_numbers(key, numbers, count);
    thing_store(thing, setting);
}

void thing_forget(Thing *thing, KeyId key)
{
    const Setting *old = settings_find_family(thing->settings, key);
    if (old)
        g_ptr_array_remove(thing->settings, (Setting *)old);
}
