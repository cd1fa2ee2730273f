#include "daemon/control/players/own_params.h"

#include "daemon/control/things/properties.h"
#include "daemon/control/things/users.h"
#include "daemon/model/rules.h"
#include "protocol/schema/members.h"

static const Thing *param_of(const Thing *thing, KeyId key)
{
    return key_stem(key) == KEY_OWN_PARAM && KEYS[key].member
               ? things_find(thing->tree, KIND_PARAM, KEYS[key].member)
               : NULL;
}

double param_hold_in_range(const Thing *param, double value)
{
    const Setting *range = thing_given(param, KEY_RANGE);
    return range ? CLAMP(value, range->numbers[0], range->numbers[1]) : value;
}

double own_param_target(const Thing *thing, KeyId key)
{
    const Thing *param = param_of(thing, key);
    const Setting *own = thing_given(thing, key);
    if (!param)
        return 0;
    return own ? param_hold_in_range(param, own->numbers[0]) : property_value(param, KEY_VALUE);
}

double own_param_value(const Thing *thing, const char *name)
{
    KeyId key = member_find(KEY_OWN_PARAM, name);
    const Thing *param = things_find(thing->tree, KIND_PARAM, name);
    if (!thing_given(thing, key))
        return param ? property_value(param, KEY_VALUE) : 0;
    return kind_is_player(thing->kind) ? property_value(thing, key) : own_param_target(thing, key);
}

bool own_param_act(Thing *player, const Request *request)
{
    const Thing *param = param_of(player, request->key);
    if (!param)
        return false;
    g_autoptr(Setting) paced = setting_of_numbers(request->key, request->setting->numbers, 1);
    double seconds = request->setting->seconds;
    paced->seconds = seconds >= 0 ? seconds : thing_number(param, KEY_GLIDE);
    property_set(player, paced);
    return true;
}

void own_params_follow_range(const Thing *param)
{
    KeyId key = member_find(KEY_OWN_PARAM, param->name);
    g_autoptr(GPtrArray) users = users_of(param);
    for (guint i = 0; i < users->len; i++) {
        Thing *user = users->pdata[i];
        if (kind_is_player(user->kind) || user->kind == KIND_SOUND)
            property_apply(user, key, AT_ONCE);
    }
}

int own_params_list(const Thing *player, OwnParam params[PARAMS_EACH_MAX])
{
    g_autoptr(GArray) keys = property_members(player, false);
    int count = 0;
    for (guint i = 0; keys && i < keys->len; i++) {
        KeyId key = g_array_index(keys, KeyId, i);
        const Thing *param = param_of(player, key);
        if (param && count < PARAMS_EACH_MAX)
            params[count++] = (OwnParam){param->slot, property_as_glide(player, key)};
        else if (param)
            replies_log(&player->tree->replies, true,
                        "%s is left out: with those of its sound, an emitter may have its own "
                        "value of %d parameters",
                        KEYS[key].name, PARAMS_EACH_MAX);
    }
    return count;
}

bool own_params_check_room(const Thing *thing, KeyId key, GError **error)
{
    OwnParam params[PARAMS_EACH_MAX];
    return thing_given(thing, key) || own_params_list(thing, params) < PARAMS_EACH_MAX ||
           rule_refuse_own_params(error);
}

bool own_params_check_spawn(const GPtrArray *overrides, GError **error)
{
    int count = 0;
    for (guint i = 0; i < overrides->len; i++)
        count += key_stem(((const Setting *)overrides->pdata[i])->key) == KEY_OWN_PARAM;
    return count <= PARAMS_EACH_MAX || rule_refuse_own_params(error);
}
