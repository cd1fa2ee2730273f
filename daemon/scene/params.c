#include "daemon/scene/params.h"

#include "daemon/model/rules.h"
#include "protocol/schema/members.h"

// An own value of a parameter that nothing in the scene reads can only be a slip.
static bool check_value(const Scene *scene, const char *name, Setting *setting, GError **error)
{
    const Section *param = scene_find(scene, KIND_PARAM, name);
    if (param || key_stem(setting->key) != KEY_OWN_PARAM)
        return rule_choose(setting, param ? section_get(param, KEY_CHOICES) : NULL, error);
    Nearest nearest = nearest_begin(name);
    nearest_consider_keys(&nearest, scene->by_name[KIND_PARAM]);
    return rule_refuse_unknown(KIND_PARAM, &nearest, error);
}

void scene_check_param_value(const Scene *scene, const char *name, Setting *setting, int line,
                             Faults *faults)
{
    GError *error = NULL;
    if (KEYS[setting->key].takes_choice && !faults_are_many(faults) &&
        !check_value(scene, name, setting, &error))
        faults_take(faults, line, KEYS[setting->key].name, &error);
}

static void check_values(const Scene *scene, const Section *section, Faults *faults)
{
    for (guint i = 0, own = 0; i < section->settings->len; i++) {
        Setting *setting = section->settings->pdata[i];
        const Key *key = &KEYS[setting->key];
        GError *error = NULL;
        scene_check_param_value(scene, key->member ? key->member : section->name, setting,
                                setting->line, faults);
        if (key_stem(setting->key) == KEY_OWN_PARAM && own++ == PARAMS_EACH_MAX &&
            !rule_refuse_own_params(&error))
            faults_take(faults, setting->line, key->name, &error);
    }
}

static void check_param(const Section *param, Faults *faults)
{
    GError *error = NULL;
    KeyId member;
    if (!rule_param_name(param->name, &error) ||
        !member_declare(KEY_OWN_PARAM, param->name, &member, &error))
        faults_take(faults, param->line, "", &error);
    const Setting *address = section_get(param, KEY_ADDRESS);
    if (address && !rule_foreign_address(address->words[0], &error))
        faults_take(faults, address->line, "address", &error);
    const Setting *range = section_get(param, KEY_RANGE), *start = section_get(param, KEY_DEFAULT);
    if (range && start->line &&
        (start->numbers[0] < range->numbers[0] || start->numbers[0] > range->numbers[1]))
        faults_error(faults, start->line, "default: %.15g is outside the range %.15g to %.15g",
                     start->numbers[0], range->numbers[0], range->numbers[1]);
}

void scene_check_params(const Scene *scene, Faults *faults)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (guint i = 0; i < scene->sections[kind]->len; i++) {
            check_values(scene, scene->sections[kind]->pdata[i], faults);
            if (kind == KIND_PARAM)
                check_param(scene->sections[kind]->pdata[i], faults);
        }
    }
}
