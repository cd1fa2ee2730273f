#include "daemon/control/query/differences.h"

#include "daemon/control/level/geometry.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/values.h"
#include "daemon/model/rules.h"
#include "daemon/scene/wildcards.h"
#include "protocol/schema/members.h"

static const Setting *written_in(const Section *section, KeyId key)
{
    return section ? settings_find_family(section->settings, key) : NULL;
}

// What the key would be with no message. NULL if that depends on more than the schema says.
static const Setting *unset_value(const Thing *thing, KeyId key)
{
    const Setting *written = written_in(thing->section, key);
    if (written)
        return written;
    // An emitter that has a value of its own no longer follows its sound.
    bool is_inherited = thing->sound && thing_own(thing->sound, key);
    bool is_plain = !is_inherited && !KEYS[key].is_distance && key != KEY_EFFECT_DB &&
                    key_stem(key) != KEY_PLUGIN_PORT;
    return is_plain ? setting_default(key) : NULL;
}

static void add(GArray *all, const Thing *thing, KeyId origin, const Setting *setting)
{
    const Setting *old = unset_value(thing, setting->key);
    if (!setting_is_alike(setting, old))
        g_array_append_vals(all, &((Difference){origin, setting_ref(setting), old}), 1);
}

// A sensor's or the tracer's reading is no tuning, and the default is what holds without them.
static bool is_measured(const Thing *param)
{
    return thing_own(param, KEY_ADDRESS) || thing_number(param, KEY_STALE) > 0 ||
           (param->tree->tracer && (name_equal(param->name, INDOORINESS) ||
                                    things_find(param->tree, KIND_DETECTOR, param->name)));
}

// A scene gives a parameter its value as `default`. False if no message has given it one.
static bool add_value(GArray *all, const Thing *param)
{
    const Setting *value = settings_find(param->settings, KEY_VALUE);
    if (!value || is_measured(param))
        return false;
    const Setting *range = thing_own(param, KEY_RANGE);
    double number = value->numbers[0];
    number = range ? CLAMP(number, range->numbers[0], range->numbers[1]) : number;
    g_autoptr(Setting) start = setting_of_numbers(KEY_DEFAULT, &number, 1);
    add(all, param, KEY_VALUE, start);
    return true;
}

// What has been worked out would otherwise have sixteen digits.
static void add_rounded(GArray *all, const Thing *thing, KeyId origin, KeyId key, double *numbers,
                        double grain)
{
    int count = key == KEY_QUATERNION ? 4 : 3;
    for (int i = 0; i < count; i++)
        numbers[i] = round(numbers[i] * grain) / grain;
    g_autoptr(Setting) setting = setting_of_numbers(key, numbers, count);
    add(all, thing, origin, setting);
}

// A scene that aims its listener at a target goes on doing so, from wherever it now stands.
static void add_target(GArray *all, const Thing *listener, const Setting *target)
{
    const Setting *start = written_in(listener->section, KEY_POSITION);
    Vec3 from = start ? vec3_from(start->numbers) : (Vec3){0}, old = vec3_from(target->numbers);
    double reach = vec3_length(vec3_sub(old, from)), numbers[3];
    reach = reach > 0 ? reach : listener->tree->scene->world.units_per_metre;
    Vec3 way = vec3_scale(vec3_unit(listener_point(listener, KEY_FORWARD)), reach);
    Vec3 point = vec3_add(listener_point(listener, KEY_POSITION), way);
    vec3_store(numbers, point);
    if (vec3_length(vec3_sub(point, old)) > 1e-6 * reach)
        add_rounded(all, listener, KEY_FORWARD, KEY_TARGET, numbers,
                    pow(10, 7 - ceil(log10(reach))));
}

static void add_turn(GArray *all, const Thing *listener, KeyId key)
{
    const World *world = &listener->tree->scene->world;
    Basis facing = listener_facing(listener, &world->axes);
    double numbers[4] = {0};
    if (key == KEY_ROTATION)
        vec3_store(numbers, basis_angles(&world->axes, &facing));
    else
        world_quaternion_of(world, &facing, numbers);
    add_rounded(all, listener, KEY_FORWARD, key, numbers, key == KEY_ROTATION ? 1e4 : 1e7);
}

// A place is saved by angle or by coordinates, as the scene has it. False for any other setting.
static bool add_place(GArray *all, const Thing *thing, const Setting *setting)
{
    const Setting *written = written_in(thing->section, setting->key);
    KeyId other = setting->key == KEY_POLAR ? KEY_POSITION : KEY_POLAR;
    if ((setting->key != KEY_POSITION && setting->key != KEY_POLAR) || !written ||
        written->key != other)
        return false;
    const World *world = &thing->tree->scene->world;
    double numbers[4] = {0};
    vec3_store(numbers, other == KEY_POLAR ? world_to_polar(world, vec3_from(setting->numbers))
                                           : world_from_polar(world, setting->numbers));
    add_rounded(all, thing, setting->key, other, numbers, 1e6);
    return true;
}

// So is a listener's direction, by target, rotation or quaternion.
static bool add_direction(GArray *all, const Thing *thing, const Setting *setting)
{
    const Setting *written = written_in(thing->section, KEY_FORWARD);
    if (thing->kind != KIND_LISTENER || !written || written->key == setting->key)
        return false;
    bool is_turn = written->key == KEY_ROTATION || written->key == KEY_QUATERNION;
    if (written->key == KEY_TARGET && setting->key == KEY_FORWARD)
        add_target(all, thing, written);
    else if (is_turn && key_family(setting->key) == KEY_FORWARD)
        add_turn(all, thing, written->key);
    else
        return is_turn && setting->key == KEY_UP; // which the turn includes
    return true;
}

// A box can take the place of one line. Triangles that a game has sent are a level, not a tuning.
static const Setting *box_to_save(const Thing *thing)
{
    const Geometry *geometry = (const Geometry *)thing;
    if (thing->kind != KIND_GEOMETRY || geometry->triangles)
        return NULL;
    return thing->section && settings_find(thing->section->settings, KEY_TRIANGLES) ? NULL
                                                                                    : geometry->box;
}

bool differences_omit_shape(const Thing *thing)
{
    const Geometry *geometry = (const Geometry *)thing;
    return thing->kind == KIND_GEOMETRY && !box_to_save(thing) &&
           (geometry->triangles || geometry->has_dropped_scene);
}

static bool has_family(const GArray *all, KeyId key)
{
    for (guint i = 0; i < all->len; i++)
        if (key_family(g_array_index(all, Difference, i).setting->key) == key_family(key))
            return true;
    return false;
}

// Once a thing has a section, wildcards reach it. It keeps its values by having them written too.
static void add_against_wildcards(GArray *all, const Thing *thing)
{
    g_autoptr(GPtrArray) offers = wildcards_offer(thing->tree->scene, thing->kind, thing->name);
    for (guint i = 0; i < offers->len; i++) {
        const Setting *offer = offers->pdata[i];
        g_autoptr(Setting) value = thing_present_value(thing, offer->key);
        if (value && !written_in(thing->section, offer->key) && !has_family(all, offer->key) &&
            !setting_is_alike(value, offer))
            g_array_append_vals(all, &((Difference){value->key, setting_ref(value)}), 1);
    }
}

static void clear_difference(gpointer difference)
{
    setting_unref(((Difference *)difference)->setting);
}

GArray *differences_of(const Thing *thing)
{
    const Setting *box = box_to_save(thing);
    if (!thing->settings && !box)
        return NULL;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Difference));
    g_array_set_clear_func(all, clear_difference);
    if (box)
        add(all, thing, KEY_SOLID, box);
    bool has_value = thing->kind == KIND_PARAM && add_value(all, thing);
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        const Setting *setting = thing->settings->pdata[i];
        KeyId key = setting->key;
        if (!key_is_in_scenes(key) || !key_belongs(key, thing->kind) ||
            (key == KEY_DEFAULT && has_value))
            continue;
        if (!add_place(all, thing, setting) && !add_direction(all, thing, setting))
            add(all, thing, key, setting);
    }
    // A layout's speakers take wildcards even while the file has no section for them.
    if (all->len && thing->kind != KIND_SPEAKER && !(thing->section && thing->section->line))
        add_against_wildcards(all, thing);
    return all;
}
