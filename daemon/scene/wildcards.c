#include "daemon/scene/wildcards.h"

#include "protocol/osc/pattern.h"

enum { WILDCARDS_MAX = 256 };

Section *wildcards_add(Scene *scene, Kind kind, const char *pattern, GError **error)
{
    if (scene->wildcards->len == WILDCARDS_MAX)
        return refuse_null(error, "there may be at most %d sections with wildcards", WILDCARDS_MAX);
    if (!pattern_check(pattern, error))
        return NULL;
    Section *section = section_new(kind, pattern);
    g_ptr_array_add(scene->wildcards, section);
    return section;
}

// The other keys say what a thing is made of, which is settled before any name can be matched.
bool wildcards_check_key(KeyId key, GError **error)
{
    return (KEYS[key].access == ACCESS_PROPERTY && !KEYS[key].is_repeated) ||
           refuse(error, "a section with a wildcard takes only keys that a message can set; give "
                         "this one to each by name");
}

// A word such as `wood` may be another number for each parameter, so each gets a copy.
static Setting *share(const Setting *setting)
{
    if (!setting->choice)
        return setting_ref(setting);
    Setting *copy = setting_of_numbers(setting->key, setting->numbers, setting->count);
    copy->choice = g_strdup(setting->choice);
    copy->line = setting->line;
    copy->is_shared = true;
    return copy;
}

// False if it does not match.
static bool share_keys(const Section *giver, Section *taker)
{
    if (giver->kind != taker->kind || !section_matches(taker, giver->name))
        return false;
    for (guint i = 0; i < giver->settings->len; i++) {
        const Setting *setting = giver->settings->pdata[i];
        if (!settings_find_family(taker->settings, setting->key))
            g_ptr_array_add(taker->settings, share(setting));
    }
    taker->has_fault |= giver->has_fault;
    return true;
}

void scene_apply_wildcards(Scene *scene, unsigned kinds, Faults *faults)
{
    for (guint at = scene->wildcards->len; at-- > 0;) {
        const Section *giver = scene->wildcards->pdata[at];
        if (!(kinds & KIND_BIT(giver->kind)))
            continue;
        const GPtrArray *sections = scene->sections[giver->kind];
        bool has_match = false;
        for (guint i = 0; i < sections->len; i++)
            has_match |= share_keys(giver, sections->pdata[i]);
        if (!has_match)
            faults_warn(faults, giver->line, "[%s %s] matches no section, so it does nothing",
                        KINDS[giver->kind].name, giver->name);
    }
}

GPtrArray *wildcards_offer(const Scene *scene, Kind kind, const char *name)
{
    Section taker = {kind, (char *)name, .settings = settings_new()};
    for (guint at = scene->wildcards->len; at-- > 0;)
        share_keys(scene->wildcards->pdata[at], &taker);
    return taker.settings;
}
