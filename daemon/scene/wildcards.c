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

static void share_keys(const Section *giver, Section *taker)
{
    for (guint i = 0; i < giver->settings->len; i++) {
        const Setting *setting = giver->settings->pdata[i];
        if (!settings_find_family(taker->settings, setting->key))
            g_ptr_array_add(taker->settings, setting_ref(setting));
    }
    taker->has_fault |= giver->has_fault;
}

void scene_apply_wildcards(Scene *scene, Faults *faults)
{
    for (guint at = scene->wildcards->len; at-- > 0;) {
        const Section *giver = scene->wildcards->pdata[at];
        const GPtrArray *sections = scene->sections[giver->kind];
        bool has_match = false;
        for (guint i = 0; i < sections->len; i++) {
            Section *section = sections->pdata[i];
            if (section_matches(section, giver->name)) {
                share_keys(giver, section);
                has_match = true;
            }
        }
        if (!has_match)
            faults_warn(faults, giver->line, "[%s %s] matches no section, so it does nothing",
                        KINDS[giver->kind].name, giver->name);
    }
}
