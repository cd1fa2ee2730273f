#include "daemon/scene/cues.h"

#include "daemon/model/rules.h"
#include "daemon/scene/check.h"
#include "daemon/scene/params.h"
#include "protocol/schema/request.h"

enum { LOOP_LENGTH_MAX = 1000 };

typedef enum { UNSEEN, ENTERED, CHECKED } Mark;

typedef struct {
    Scene *scene;
    Faults *faults;
    GHashTable *marks; // of each cue's section
} Checker;

static void check_cue(Checker *checker, const Section *cue, int depth);

static Mark mark_of(const Checker *checker, const Section *cue)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(checker->marks, cue));
}

static void check_call(Checker *checker, const char *name, int line, int depth)
{
    const Section *cue = scene_find(checker->scene, KIND_CUE, name);
    if (!cue)
        return;
    GError *error = NULL;
    if (mark_of(checker, cue) == ENTERED || depth == CUE_DEPTH_MAX) {
        rule_refuse_endless(cue->name, &error);
        faults_take(checker->faults, line, "do", &error);
    } else {
        check_cue(checker, cue, depth + 1);
    }
}

static void check_setting(Checker *checker, const Request *request, Setting *setting, int line)
{
    const char *member = request_member(request, setting->key);
    if (setting->key == KEY_SEND)
        scene_check_name(checker->scene, KIND_BUS, member, line, checker->faults);
    scene_check_names(checker->scene, setting, line, checker->faults);
    scene_check_param_value(checker->scene, member ? member : request->name, setting, line,
                            checker->faults);
}

static void check_request(Checker *checker, const Request *request, int line)
{
    // Messages may have made it by the time that the cue fires.
    bool must_exist = request->name && !request->is_pattern && request->kind != KIND_EMITTER &&
                      request->kind != KIND_AMBIENCE && request->kind != KIND_GEOMETRY;
    if (must_exist)
        scene_check_name(checker->scene, request->kind, request->name, line, checker->faults);
    if (request->setting)
        check_setting(checker, request, request->setting, line);
    for (guint i = 0; request->overrides && i < request->overrides->len; i++)
        check_setting(checker, request, request->overrides->pdata[i], line);
}

static void check_message(Checker *checker, const Message *message, int line, bool is_at_once,
                          int depth)
{
    Request request;
    GError *error = NULL;
    if (!scene_parse_request(checker->scene, &request, message, &error)) {
        faults_take(checker->faults, line, message->address, &error);
    } else if (request.key == KEY_AT) {
        check_message(checker, request.setting->message, line,
                      is_at_once && rule_is_at_once(request.setting), depth);
    } else {
        check_request(checker, &request, line);
        if (request.key == KEY_FIRE && is_at_once && !request.is_pattern &&
            rule_fires(request.setting))
            check_call(checker, request.name, line, depth);
        if (request.key == KEY_ADM_CHANGE && is_at_once && request.setting)
            check_call(checker, request.setting->words[0], line, depth);
    }
    request_clear(&request);
}

static void check_cue(Checker *checker, const Section *cue, int depth)
{
    if (mark_of(checker, cue) != UNSEEN)
        return;
    g_hash_table_insert(checker->marks, (gpointer)cue, GINT_TO_POINTER(ENTERED));
    for (guint i = 0; i < cue->settings->len; i++) {
        const Setting *step = cue->settings->pdata[i];
        if (step->key == KEY_DO)
            check_message(checker, step->message, step->line, true, depth);
    }
    g_hash_table_insert(checker->marks, (gpointer)cue, GINT_TO_POINTER(CHECKED));
}

static void walk_cues(Scene *scene, Faults *faults,
                      void (*visit)(Checker *checker, const Section *cue, int depth))
{
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    Checker checker = {scene, faults, marks};
    for (guint i = 0; i < scene->sections[KIND_CUE]->len; i++)
        visit(&checker, scene->sections[KIND_CUE]->pdata[i], 1);
}

void scene_check_cues(Scene *scene, Faults *faults)
{
    walk_cues(scene, faults, check_cue);
}

// The cue that a step fires or stops, as `key` says, with or without a wait.
static const Section *cue_reached(const Scene *scene, const Message *message, KeyId key)
{
    Request request;
    const Section *cue = NULL;
    bool is_valid = request_parse(&request, message, FROM_MESSAGE, NULL);
    if (is_valid && request.key == KEY_AT && key == KEY_FIRE)
        cue = cue_reached(scene, request.setting->message, key);
    else if (is_valid && request.key == key && rule_fires(request.setting))
        cue = scene_find(scene, KIND_CUE, request.name);
    request_clear(&request);
    return cue;
}

static void find_loops(Checker *checker, const Section *cue, int depth)
{
    if (mark_of(checker, cue) != UNSEEN || depth > LOOP_LENGTH_MAX)
        return;
    const Setting *single = section_get(cue, KEY_SINGLE);
    bool stops_itself = single && single->numbers[0];
    for (guint i = 0; i < cue->settings->len; i++) {
        const Setting *step = cue->settings->pdata[i];
        stops_itself |=
            step->key == KEY_DO && cue_reached(checker->scene, step->message, KEY_STOP_CUE) == cue;
    }
    g_hash_table_insert(checker->marks, (gpointer)cue, GINT_TO_POINTER(ENTERED));
    for (guint i = 0; !stops_itself && i < cue->settings->len; i++) {
        const Setting *step = cue->settings->pdata[i];
        const Section *next =
            step->key == KEY_DO ? cue_reached(checker->scene, step->message, KEY_FIRE) : NULL;
        if (next && mark_of(checker, next) == ENTERED)
            faults_warn(checker->faults, step->line,
                        "cue \"%s\" loops, and firing it again starts a second loop; "
                        "`single = yes` keeps to one",
                        next->name);
        else if (next)
            find_loops(checker, next, depth + 1);
    }
    g_hash_table_insert(checker->marks, (gpointer)cue, GINT_TO_POINTER(CHECKED));
}

void scene_warn_of_loops(Scene *scene, Faults *faults)
{
    walk_cues(scene, faults, find_loops);
}
