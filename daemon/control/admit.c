#include "daemon/control/state.h"
#include "daemon/model/curve.h"
#include "protocol/osc/pattern.h"

enum { STEPS_MAX = 65536, SEARCHED_MAX = 4000000, COMMANDS_PER_SPAWN = 6, READINGS_MAX = 4 };

typedef struct {
    Control *control;
    GArray *steps;
    bool is_for_later;
    GHashTable *births[KIND_COUNT]; // names that earlier steps will bring into being
    int nameless, scheduled, dumps;
    int64_t commands, searched;
    const Thing *cues[CUE_DEPTH_MAX]; // those being opened up
    int depth;
    GError **error;
} Review;

static bool admit_message(Review *review, Step step, const Message *message);

static void clear_step(gpointer data)
{
    Step *step = data;
    request_clear(&step->request);
    g_clear_pointer(&step->source, setting_unref);
    g_clear_pointer(&step->own, g_free);
}

GArray *steps_new(void)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

static int count_births(const Review *review, Kind kind)
{
    return review->births[kind] ? (int)g_hash_table_size(review->births[kind]) : 0;
}

static void expect(Review *review, Kind kind, const char *name)
{
    Thing *thing = things_find(review->control, kind, name);
    if (thing) {
        thing->used_at = review->control->now;
        thing->named_in = review->control->draft.dispatches;
        return;
    }
    if (!review->births[kind])
        review->births[kind] = g_hash_table_new_full(name_hash_func, name_equal_func, g_free, NULL);
    g_hash_table_add(review->births[kind], g_strdup(name));
}

static bool exists(const Review *review, Kind kind, const char *name)
{
    return things_find(review->control, kind, name) ||
           (review->births[kind] && g_hash_table_contains(review->births[kind], name));
}

static bool check_name(Review *review, Kind kind, const char *name)
{
    if (kind == KIND_PARAM && !rule_param_name(name, review->error))
        return false;
    if (KINDS[kind].is_implicit || things_find(review->control, kind, name))
        expect(review, kind, name);
    if (exists(review, kind, name))
        return true;
    Nearest nearest = nearest_begin(name);
    if (control_may_suggest(review->control))
        nearest_consider_keys(&nearest, kind_is_player(kind)
                                            ? review->control->things[kind].by_name
                                            : review->control->scene->by_name[kind]);
    return rule_refuse_unknown(kind, &nearest, review->error);
}

static bool check_curve_input(Review *review, const char *text)
{
    g_autofree char *source = NULL;
    CurveInput input = curve_read_input(text, &source);
    return !source || check_name(review, input == INPUT_PARAM ? KIND_PARAM : KIND_BUS, source);
}

static bool check_setting(Review *review, const Setting *setting)
{
    Control *control = review->control;
    Kind kind = KEYS[setting->key].refers;
    for (int i = 0; kind != KIND_ROOT && i < setting->count; i++)
        if (!check_name(review, kind, setting->words[i]))
            return false;
    if (kind == KIND_SOUND)
        return sound_check(control, things_find_named(control, setting), review->error);
    if (setting->key == KEY_CURVE_INPUT)
        return check_curve_input(review, setting->words[0]);
    if (setting->key == KEY_ADDRESS)
        return rule_foreign_address(setting->words[0], review->error);
    if (setting->key == KEY_SUBSCRIBE)
        return subscriptions_check(control, setting, review->error);
    if (setting->key == KEY_DUMP)
        return dump_check(control, ++review->dumps, review->error);
    return true;
}

static bool check_subject(Review *review, const Step *step)
{
    const Request *request = &step->request;
    bool is_spawn = request->overrides;
    if (is_spawn && request->name)
        expect(review, request->kind, request->name);
    review->nameless += is_spawn && !request->name;
    if (!request->name || request->is_pattern || is_spawn)
        return true;
    if (kind_is_player(request->kind)) {
        // A cue may well say "stop this, if it is playing".
        bool is_lenient = step->cue && (request->key == KEY_STOP || request->key == KEY_KILL);
        if (review->is_for_later || is_lenient)
            return true;
    }
    if (request->key == KEY_CROSSFADE && name_equal(request->name, request->setting->words[0]))
        return refuse(review->error, "a tag cannot crossfade to itself");
    return check_name(review, request->kind, request->name);
}

// How many things a message for one thing may reach.
static int64_t reach_of(const Control *control, const Thing *thing, KeyId key)
{
    bool is_stop = key == KEY_STOP || key == KEY_KILL;
    if (thing->kind == KIND_TAG && (is_stop || key == KEY_PAUSE))
        return ((const Tag *)thing)->members.length;
    if (thing->kind == KIND_SOUND)
        return ((const Sound *)thing)->instances.length;
    if (key == KEY_PANIC || key == KEY_RESET || key == KEY_RELOAD ||
        (thing->kind == KIND_SCATTER && is_stop))
        return control->things[KIND_EMITTER].by_slot->len;
    return key == KEY_PLAY ? COMMANDS_PER_SPAWN : 1;
}

static void count_commands(Control *control, Thing *thing, const Request *request, void *review)
{
    int readings = request->key_pattern ? READINGS_MAX : 1;
    ((Review *)review)->commands +=
        request->setting ? reach_of(control, thing, request->key) : readings;
}

// The first message may reach everything, so only those after it need be counted.
static bool check_size(Review *review, const Request *request)
{
    Control *control = review->control;
    if (review->steps->len == 1)
        return true;
    if (request->is_pattern)
        review->searched += control->things[request->kind].by_slot->len;
    if (request->overrides)
        review->commands += COMMANDS_PER_SPAWN;
    else
        request_visit(control, request, count_commands, review);
    if (review->searched > SEARCHED_MAX)
        return refuse(review->error,
                      "these wildcards search more than %d names; send them in parts",
                      SEARCHED_MAX);
    return (review->steps->len <= STEPS_MAX && review->commands <= batch_capacity(control)) ||
           refuse(review->error,
                  "this is too much to apply in one period (%d messages, or %d "
                  "changes); send it in parts",
                  STEPS_MAX, batch_capacity(control));
}

static bool admit_inner(Review *review, const Setting *source)
{
    Step step = {.source = setting_ref(source),
                 .cue = review->depth ? review->cues[review->depth - 1] : NULL};
    if (admit_message(review, step, source->message))
        return true;
    g_prefix_error(review->error, "%.255s: ", source->message->address);
    return false;
}

static void open_cue(Control *control, Thing *cue, const Request *request, void *data)
{
    (void)control;
    (void)request;
    Review *review = data;
    bool is_endless = review->depth == CUE_DEPTH_MAX;
    for (int i = 0; i < review->depth; i++)
        is_endless |= review->cues[i] == cue;
    if (*review->error || (is_endless && !rule_refuse_endless(cue->name, review->error)))
        return;
    review->cues[review->depth++] = cue;
    const GPtrArray *lines = cue->section->settings;
    for (guint i = 0; i < lines->len && !*review->error; i++)
        admit_inner(review, lines->pdata[i]);
    review->depth--;
}

// What it carries is checked now as far as can be, and again when its time comes.
static bool admit_at(Review *review, const Setting *at)
{
    if (rule_is_at_once(at))
        return admit_inner(review, at);
    review->scheduled++;
    const char *address;
    if (admit_for_later(review->control, at->message, 1, &address, review->error))
        return true;
    g_prefix_error(review->error, "%.255s: ", address);
    return false;
}

static bool admit_message(Review *review, Step step, const Message *message)
{
    bool is_parsed = request_parse(&step.request, message, FROM_MESSAGE, review->error);
    const Request *request = &step.request;
    // A file's name may hold what looks like a wildcard.
    if (request->kind == KIND_SOUND && request->is_pattern)
        step.request.is_pattern = !things_find(review->control, KIND_SOUND, request->name);
    g_array_append_val(review->steps, step);
    if (!is_parsed || !check_subject(review, &step) || !check_size(review, request))
        return false;
    if (!request->setting)
        return true;
    if (!check_setting(review, request->setting))
        return false;
    for (guint i = 0; request->overrides && i < request->overrides->len; i++)
        if (!check_setting(review, request->overrides->pdata[i]))
            return false;
    if (request->key == KEY_UNDERWAY)
        return resume_check_glide(request->kind, request->setting, review->error);
    if (request->key == KEY_AT)
        return admit_at(review, request->setting);
    if (request->key == KEY_FIRE && rule_fires(request->setting) && !review->is_for_later)
        request_visit(review->control, request, open_cue, review);
    return !*review->error;
}

static bool admit_foreign(Review *review, const Message *message, const GPtrArray *params)
{
    for (guint i = 0; i < params->len; i++) {
        if (!foreign_is_for(params->pdata[i], message))
            continue;
        Step step = {
            .own = foreign_translate(review->control, params->pdata[i], message, review->error)};
        if (!step.own || !admit_message(review, step, step.own))
            return false;
    }
    return true;
}

static bool admit_all(Review *review, const Message *messages, int count, const char **address)
{
    // Whatever shares a bundle with a sensor's address is that sensor's too.
    bool is_from_sensor = false;
    for (int i = 0; i < count && count > 1; i++)
        is_from_sensor |= foreign_params(review->control, messages[i].address) != NULL;
    for (int i = 0; i < count; i++) {
        *address = messages[i].address;
        const GPtrArray *params = foreign_params(review->control, *address);
        if (!params && (foreign_ignores(review->control, *address) ||
                        (is_from_sensor && !address_is_ours(*address))))
            continue;
        if (!(params ? admit_foreign(review, &messages[i], params)
                     : admit_message(review, (Step){0}, &messages[i])))
            return false;
    }
    return true;
}

static bool make_room(Review *review)
{
    Control *control = review->control;
    GError **error = review->error;
    return players_make_room(control, review->nameless + count_births(review, KIND_EMITTER),
                             count_births(review, KIND_AMBIENCE), error) &&
           implicit_make_room(control, KIND_TAG, count_births(review, KIND_TAG), error) &&
           implicit_make_room(control, KIND_PARAM, count_births(review, KIND_PARAM), error) &&
           (!review->scheduled || schedule_check_room(control, review->scheduled, error));
}

static bool conduct(Review review, const Message *messages, int count, const char **address)
{
    bool is_admitted =
        admit_all(&review, messages, count, address) && (review.is_for_later || make_room(&review));
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        g_clear_pointer(&review.births[kind], g_hash_table_unref);
    return is_admitted;
}

bool admit(Control *control, const Message *messages, int count, GArray *steps,
           const char **address, GError **error)
{
    return conduct((Review){control, steps, .error = error}, messages, count, address);
}

bool admit_for_later(Control *control, const Message *messages, int count, const char **address,
                     GError **error)
{
    g_autoptr(GArray) steps = steps_new();
    return conduct((Review){control, steps, .is_for_later = true, .error = error}, messages, count,
                   address);
}
