#include "daemon/scene/advice.h"

#include <string.h>

#include "daemon/model/curve.h"
#include "daemon/model/rules.h"
#include "protocol/schema/doubts.h"

enum { ENOUGH = 100 };

// Any name is a parameter, so a slip makes a new one that nothing ever sets.
static void doubt_param(const Scene *scene, const char *name, const Setting *setting,
                        Faults *faults)
{
    const Section *own = scene_find(scene, KIND_PARAM, name);
    if (!own || own->line || scene_find(scene, KIND_DETECTOR, name) ||
        name_equal(name, INDOORINESS))
        return;
    Nearest nearest = nearest_begin(name);
    nearest_consider(&nearest, INDOORINESS);
    for (int input = 0; setting->key == KEY_CURVE_INPUT && input < INPUT_PARAM; input++)
        nearest_consider(&nearest, OWN_INPUTS[input]);
    // Parameters with sections come first. Names that differ only in a number are no slip.
    const GPtrArray *params = scene->sections[KIND_PARAM];
    for (guint i = 0; i < params->len && !strpbrk(name, "0123456789"); i++) {
        const Section *param = params->pdata[i];
        if (!param->line)
            break;
        nearest_consider(&nearest, param->name);
    }
    if (nearest.best && strlen(name) > 3)
        faults_warn(faults, setting->line,
                    "%s: \"%s\" is a new parameter; did you mean \"%s\"? If "
                    "not, give it a [param] section",
                    KEYS[setting->key].name, name, nearest.best);
}

static bool never_ends(const Scene *scene, const char *name)
{
    const Section *sound = scene_find(scene, KIND_SOUND, name);
    return sound &&
           (section_get(sound, KEY_INPUT) || section_get(sound, KEY_REPEAT)->numbers[0] > 0);
}

static void doubt_setting(const Scene *scene, Kind kind, const Setting *setting, Faults *faults)
{
    g_autofree char *source = NULL;
    if (setting->key == KEY_WEIGHT_PARAM || setting->key == KEY_SWITCH)
        doubt_param(scene, setting->words[0], setting, faults);
    else if (setting->key == KEY_CURVE_INPUT &&
             curve_read_input(setting->words[0], &source) == INPUT_PARAM)
        doubt_param(scene, source, setting, faults);
    else if (setting->key == KEY_SOUND && kind == KIND_SCATTER &&
             never_ends(scene, setting->words[0]))
        faults_warn(
            faults, setting->line,
            "sound: a live input never ends, nor does what repeats, so it is not scattered");
    else if (setting->key == KEY_REVERB && setting->numbers[0] > 0 &&
             scene->sections[KIND_REVERB]->len == 0)
        faults_warn(faults, setting->line, "reverb: there is no [reverb NAME] section to send to");
}

void scene_advise(const Scene *scene, Faults *faults)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (guint i = 0; i < scene->sections[kind]->len && faults->warnings < ENOUGH; i++) {
            const Section *section = scene->sections[kind]->pdata[i];
            for (guint j = 0; j < section->settings->len; j++)
                doubt_setting(scene, kind, section->settings->pdata[j], faults);
        }
    }
}

void scene_advise_on_text(KeyId id, const char *text, int line, Faults *faults)
{
    const char *advice = doubt_text(id, text);
    if (advice && faults->warnings < ENOUGH)
        faults_warn(faults, line, "%s: %s", KEYS[id].name, advice);
}
