#include "daemon/scene/containers.h"

#include "daemon/model/rules.h"

enum { UNSEEN = 0, ENTERED = -1 };

typedef struct {
    const Scene *scene;
    Faults *faults;
    int *heights; // of each sound: 1 for one that holds none, and 1 more for each level of nesting
    const Section *way[NESTING_MAX + 1];
} Walk;

static void refuse_circle(const Walk *walk, const Section *again, int depth, int line)
{
    g_autoptr(GString) circle = g_string_new(NULL);
    for (int i = 0; i <= depth; i++)
        if (circle->len || walk->way[i] == again)
            g_string_append_printf(circle, "%s > ", walk->way[i]->name);
    faults_error(walk->faults, line, "sounds: \"%s\" holds itself: %s%s", again->name, circle->str,
                 again->name);
}

static int find_height(Walk *walk, const Section *sound, int depth)
{
    const Setting *parts = section_get(sound, KEY_PARTS);
    int *height = &walk->heights[sound->index], tallest = 0;
    if (*height != UNSEEN || !parts)
        return MAX(*height, 1);
    if (depth == NESTING_MAX)
        return 2; // at least, and that is too deep for the first sound on the way
    *height = ENTERED;
    walk->way[depth] = sound;
    for (int i = 0; i < parts->count; i++) {
        const Section *part = scene_find(walk->scene, KIND_SOUND, parts->words[i]);
        if (part && walk->heights[part->index] == ENTERED)
            refuse_circle(walk, part, depth, parts->line);
        else if (part) {
            int below = find_height(walk, part, depth + 1);
            tallest = MAX(tallest, below);
        }
    }
    if (tallest == NESTING_MAX + 1)
        faults_error(walk->faults, parts->line, "sounds: they may nest at most %d deep",
                     NESTING_MAX);
    return *height = tallest + 1;
}

static int count_parts(const Section *sound)
{
    const Setting *parts = section_get(sound, KEY_PARTS);
    int count = parts ? parts->count : 0;
    for (guint i = 0; i < sound->settings->len; i++)
        count += ((const Setting *)sound->settings->pdata[i])->key == KEY_FILE;
    return count;
}

static void check_switch(const Scene *scene, const Section *sound, Faults *faults)
{
    const Setting *name = section_get(sound, KEY_SWITCH), *order = section_get(sound, KEY_ORDER);
    const Section *param = name ? scene_find(scene, KIND_PARAM, name->words[0]) : NULL;
    int count = count_parts(sound);
    if (!param || !count)
        return;
    const Setting *choices = section_get(param, KEY_CHOICES);
    GError *error = NULL;
    if (order->line)
        faults_error(faults, name->line,
                     "switch: line %d has already set order; keep one of the two", order->line);
    else if (choices && choices->count > count)
        faults_error(
            faults, name->line,
            "switch: \"%s\" has no part for \"%s\"; %s has %d choices, so it needs as many "
            "files or sounds, and has %d",
            sound->name, choices->words[count], param->name, choices->count, count);
    else if (!rule_switch_part(sound->name, param->name,
                               section_get(param, KEY_DEFAULT)->numbers[0], count, &error))
        faults_take(faults, name->line, "switch", &error);
}

static void check_times(const Section *sound, Faults *faults)
{
    const Setting *entry = section_get(sound, KEY_ENTRY), *exit = section_get(sound, KEY_EXIT);
    if (exit->numbers[0] > 0 && entry->numbers[0] >= exit->numbers[0])
        faults_error(faults, entry->line, "entry: %g must come before the exit, %g",
                     entry->numbers[0], exit->numbers[0]);
    for (guint i = 0; i < sound->settings->len; i++) {
        const Setting *marker = sound->settings->pdata[i];
        GError *error = NULL;
        if (marker->key == KEY_MARKER &&
            !rule_read_marker(marker->words[0], &(double){0}, &(const char *){0}, &error))
            faults_take(faults, marker->line, "marker", &error);
    }
}

void scene_check_containers(const Scene *scene, Faults *faults)
{
    const GPtrArray *sounds = scene->sections[KIND_SOUND];
    g_autofree int *heights = g_new0(int, sounds->len);
    Walk walk = {scene, faults, heights};
    for (guint i = 0; i < sounds->len && !faults_are_many(faults); i++) {
        const Section *sound = sounds->pdata[i];
        const Setting *parts = section_get(sound, KEY_PARTS);
        if (parts && parts->count == 0)
            faults_error(faults, parts->line, "sounds: it needs a name or more");
        find_height(&walk, sound, 0);
        check_switch(scene, sound, faults);
        check_times(sound, faults);
    }
}
