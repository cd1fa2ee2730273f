#include "daemon/scene/check.h"

#include "daemon/model/curve.h"
#include "daemon/model/rules.h"
#include "protocol/schema/request.h"

static bool check_name(Scene *scene, Kind kind, const char *name, GError **error)
{
    if (kind == KIND_PARAM && !rule_param_name(name, error))
        return false;
    Section *section = scene_find(scene, kind, name);
    if (section)
        section->is_used = true;
    if (section || KINDS[kind].is_implicit)
        return true;
    Nearest nearest = nearest_begin(name);
    nearest_consider_keys(&nearest, scene->by_name[kind]);
    return rule_refuse_unknown(kind, &nearest, error);
}

bool scene_check_name(Scene *scene, Kind kind, const char *name, int line, Faults *faults)
{
    GError *error = NULL;
    if (faults_are_many(faults) || check_name(scene, kind, name, &error))
        return true;
    // A sound whose file has gone from the folder stays, without one, for as long as it is named.
    bool is_forgiven = kind == KIND_SOUND && (int)scene->sections[kind]->len < KINDS[kind].most &&
                       faults->is_forgiving;
    if (!is_forgiven)
        faults_error(faults, line, "%s", error->message);
    else if (faults_absence(faults, scene, &(Section){kind, (char *)name}, NULL, line,
                            error->message))
        scene_add(scene, kind, name, 0)->is_used = true;
    g_error_free(error);
    return false;
}

void scene_check_names(Scene *scene, const Setting *setting, int line, Faults *faults)
{
    Kind kind = KEYS[setting->key].refers;
    for (int i = 0; kind != KIND_ROOT && i < setting->count; i++)
        if (!setting_has_gap(setting, i) && !scene_matches_pattern(scene, setting, i))
            scene_check_name(scene, kind, setting->words[i], line, faults);
    const Key *key = &KEYS[setting->key];
    if (key->member && key->member_of && !KINDS[key->member_of].is_implicit)
        scene_check_name(scene, key->member_of, key->member, line, faults);
}

static void require(const Section *section, KeyId key, Faults *faults)
{
    if (!section->has_fault && !section_get(section, key))
        faults_error(faults, section->line, "[%s %s] needs the key `%s`", KINDS[section->kind].name,
                     section->name, KEYS[key].name);
}

static CurveInput input_of(const Section *curve)
{
    const Setting *input = curve ? section_get(curve, KEY_CURVE_INPUT) : NULL;
    g_autofree char *source = NULL;
    return input ? curve_read_input(input->words[0], &source) : INPUT_PARAM;
}

static CurveOutput output_of(const Section *curve)
{
    return curve ? (CurveOutput)section_get(curve, KEY_CURVE_OUTPUT)->numbers[0] : OUTPUT_DB;
}

static void check_curve(Scene *scene, const Section *curve, Faults *faults)
{
    require(curve, KEY_CURVE_INPUT, faults);
    require(curve, KEY_POINTS, faults);
    const Setting *input = section_get(curve, KEY_CURVE_INPUT);
    g_autofree char *source = NULL;
    if (input && curve_read_input(input->words[0], &source) == INPUT_BUS_LEVEL)
        scene_check_name(scene, KIND_BUS, source, input->line, faults);

    const Setting *points = section_get(curve, KEY_POINTS);
    float low, high;
    curve_output_range(output_of(curve), &low, &high);
    for (int i = 1; points && !curve->has_fault && i < points->count; i += 3) {
        if (points->numbers[i] < low || points->numbers[i] > high) {
            faults_error(faults, points->line, "points: %g is outside the range of %s, %g to %g",
                         points->numbers[i], KEYS[KEY_CURVE_OUTPUT].choices[output_of(curve)], low,
                         high);
            return;
        }
    }
}

static bool check_curve_suits(Kind kind, const char *name, CurveInput input, CurveOutput output,
                              GError **error)
{
    bool is_shared = input >= INPUT_PARAM;
    if (kind == KIND_EFFECT)
        return (is_shared && output == OUTPUT_MIX) ||
               refuse(error,
                      "\"%s\" cannot act on an effect, which takes mix from parameters and levels",
                      name);
    if (kind == KIND_BUS)
        return (is_shared && output != OUTPUT_REVERB && output != OUTPUT_WEIGHT &&
                output != OUTPUT_MIX) ||
               refuse(error,
                      "\"%s\" cannot act on a bus, which takes db, power, pitch, rate, lowpass "
                      "and highpass from parameters and levels",
                      name);
    return output != OUTPUT_MIX ||
           refuse(error, "\"%s\" drives mix, which only an effect has", name);
}

static void check_curve_list(const Scene *scene, const Section *owner, Faults *faults)
{
    const Setting *list = section_get(owner, KEY_CURVES);
    for (int i = 0; list && i < list->count; i++) {
        const Section *curve = scene_find(scene, KIND_CURVE, list->words[i]);
        CurveInput input = input_of(curve);
        CurveOutput output = output_of(curve);
        GError *error = NULL;
        if (curve && !check_curve_suits(owner->kind, list->words[i], input, output, &error))
            faults_take(faults, list->line, "curves", &error);
        for (int j = 0; j < i && input <= INPUT_RELEASE_TIME; j++) {
            const Section *other = scene_find(scene, KIND_CURVE, list->words[j]);
            if (input_of(other) == input && output_of(other) == output)
                faults_warn(faults, list->line,
                            "curves \"%s\" and \"%s\" both drive %s from %s; "
                            "both apply%s",
                            list->words[j], list->words[i], KEYS[KEY_CURVE_OUTPUT].choices[output],
                            section_get(curve, KEY_CURVE_INPUT)->words[0],
                            input == INPUT_RELEASE_TIME ? ", and the shortest ends the sound" : "");
        }
    }
}

static void check_distances(const Scene *scene, const Section *section, Faults *faults)
{
    const Setting *name = section->kind == KIND_SOUND ? NULL : section_get(section, KEY_SOUND);
    const Section *sound = name ? scene_find(scene, KIND_SOUND, name->words[0]) : NULL;
    const KeyId keys[] = {KEY_ROLLOFF, KEY_MIN_DISTANCE, KEY_MAX_DISTANCE};
    const Setting *given[G_N_ELEMENTS(keys)];
    int line = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        given[i] = settings_find(section->settings, keys[i]);
        line = given[i] ? given[i]->line : line;
        if (!given[i] && sound)
            given[i] = settings_find(sound->settings, keys[i]);
    }
    Rolloff rolloff = rule_rolloff(&scene->world, given[0], given[1], given[2]);
    if (line && rolloff.type != ROLLOFF_NONE && rolloff.max_distance <= rolloff.min_distance)
        faults_error(faults, line, "max_distance (%g%s) must be above min_distance (%g%s)",
                     rolloff.max_distance, given[2] ? "" : " by default", rolloff.min_distance,
                     given[1] ? "" : " by default");
}

static void check_sound(Scene *scene, Section *sound, Faults *faults)
{
    const Setting *input = section_get(sound, KEY_INPUT);
    if (input)
        scene->inputs = MAX(scene->inputs, (int)input->numbers[0]);
    if (!input && !sound->has_fault && !section_get(sound, KEY_FILE) &&
        !section_get(sound, KEY_PARTS)) {
        g_autofree char *text = g_strdup_printf("[sound %s] needs the key `file`", sound->name);
        faults_absence(faults, scene, sound, NULL, sound->line, text);
    }
    sound->is_used |= sound->line > 0;
}

static void check_effect(const Section *effect, Faults *faults)
{
    require(effect, KEY_EFFECT_TYPE, faults);
    const Setting *type = section_get(effect, KEY_EFFECT_TYPE);
    if (type && (type->numbers[0] == EFFECT_CONVOLUTION || type->numbers[0] == EFFECT_LV2))
        require(effect, type->numbers[0] == EFFECT_LV2 ? KEY_URI : KEY_RESPONSE, faults);
}

static void check_listener(const Section *listener, Faults *faults)
{
    const Setting *up = section_get(listener, KEY_UP);
    const Setting *turn = settings_find(listener->settings, KEY_ROTATION);
    turn = turn ? turn : settings_find(listener->settings, KEY_QUATERNION);
    if (up && turn)
        faults_error(faults, up->line, "up: the %s at line %d sets it too; keep one of the two",
                     KEYS[turn->key].name, turn->line);
}

static void check_section(Scene *scene, Section *section, Faults *faults)
{
    for (guint i = 0; i < section->settings->len; i++) {
        const Setting *setting = section->settings->pdata[i];
        scene_check_names(scene, setting, setting->line, faults);
        if (setting->key == KEY_ZONE_HEIGHT && !section_get(section, KEY_POLYGON))
            faults_error(faults, setting->line, "height: only a polygon has one");
    }
    if (key_belongs(KEY_SOUND, section->kind))
        require(section, KEY_SOUND, faults);
    if (key_belongs(KEY_ROLLOFF, section->kind))
        check_distances(scene, section, faults);
    check_curve_list(scene, section, faults);

    if (section->kind == KIND_SOUND)
        check_sound(scene, section, faults);
    else if (section->kind == KIND_CURVE)
        check_curve(scene, section, faults);
    else if (section->kind == KIND_EFFECT)
        check_effect(section, faults);
    else if (section->kind == KIND_LISTENER)
        check_listener(section, faults);
    else if (section->kind == KIND_GEOMETRY && !section_get(section, KEY_SOLID) &&
             !section_get(section, KEY_TRIANGLES))
        require(section, KEY_MESH, faults);
    else if (section->kind == KIND_PATH)
        require(section, KEY_WAYPOINTS, faults);
    else if (section->kind == KIND_DETECTOR)
        require(section, KEY_MATCH, faults);
}

// Tags and parameters exist from their first mention, so the mentions are counted.
static void mention(Scene *scene, Kind kind, const char *name, int line, Faults *faults)
{
    if (scene_find(scene, kind, name))
        return;
    if ((int)scene->sections[kind]->len == KINDS[kind].most)
        faults_error(faults, line, "there may be at most %d of [%s]", KINDS[kind].most,
                     KINDS[kind].name);
    else
        scene_add(scene, kind, name, 0);
}

static void add_mentions(Scene *scene, const Section *section, Faults *faults)
{
    if (section->kind == KIND_DETECTOR)
        mention(scene, KIND_PARAM, section->name, section->line, faults);
    if (section->kind == KIND_GEOMETRY)
        mention(scene, KIND_PARAM, INDOORINESS, section->line, faults);
    for (guint i = 0; i < section->settings->len; i++) {
        const Setting *setting = section->settings->pdata[i];
        Kind kind = KEYS[setting->key].refers;
        for (int j = 0; KINDS[kind].is_implicit && j < setting->count; j++)
            if (kind != KIND_PARAM || rule_param_name(setting->words[j], NULL))
                mention(scene, kind, setting->words[j], setting->line, faults);
        g_autofree char *source = NULL;
        if (setting->key == KEY_CURVE_INPUT &&
            curve_read_input(setting->words[0], &source) == INPUT_PARAM)
            mention(scene, KIND_PARAM, source, setting->line, faults);
    }
}

void scene_check(Scene *scene, Faults *faults)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (guint i = 0; i < scene->sections[kind]->len; i++) {
            check_section(scene, scene->sections[kind]->pdata[i], faults);
            add_mentions(scene, scene->sections[kind]->pdata[i], faults);
        }
    }
    guint players = scene->sections[KIND_EMITTER]->len + scene->sections[KIND_AMBIENCE]->len;
    const Setting *room = scene_get(scene, KEY_EMITTERS);
    if (players > room->numbers[0])
        faults_error(faults, room->line,
                     "the scene has %u emitters and ambiences, and room for "
                     "%g; raise `emitters` in [server]",
                     players, room->numbers[0]);
}
