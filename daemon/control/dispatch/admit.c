#include "daemon/control/dispatch/admit.h"

#include "daemon/control/desk/effects.h"
#include "daemon/control/desk/loops.h"
#include "daemon/control/dispatch/addresses.h"
#include "daemon/control/dispatch/review.h"
#include "daemon/control/kinds/adm.h"
#include "daemon/control/kinds/foreign.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/players/players.h"
#include "daemon/control/things/batch.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/schedule.h"
#include "protocol/osc/pattern.h"

enum { STEPS_MAX = 65536, SEARCHED_MAX = 4000000, COMMANDS_PER_SPAWN = 6, READINGS_MAX = 4 };
enum { SKIPS_MAX = 64 };

static bool admit_message(Review *review, Origin origin, const Message *message);

static void clear_step(gpointer data)
{
    Step *step = data;
    request_clear(&step->request);
    g_clear_pointer(&step->origin.source, setting_unref);
    g_clear_pointer(&step->origin.own, g_free);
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

// How many commands a message for one thing may take.
static int64_t reach_of(const Thing *thing, const Request *request)
{
    KeyId key = request->key;
    if (request->object && pattern_has_wildcard(request->object))
        return ADM_WILDCARD_MAX;
    if (!request->setting)
        return request->key_pattern ? READINGS_MAX : 1;
    if (key == KEY_PANIC || key == KEY_RESET || key == KEY_RELOAD || key == KEY_SAVED ||
        (key == KEY_PAUSE && thing->kind == KIND_BUS))
        return thing->tree->registries[KIND_EMITTER].by_slot->len;
    if (thing->kind == KIND_SOUND || key == KEY_STOP || key == KEY_KILL || key == KEY_PAUSE)
        return MAX(thing->members.length, 1);
    return key == KEY_PLAY || key == KEY_NEXT || key == KEY_QUEUE ? COMMANDS_PER_SPAWN : 1;
}

// The first message may reach everything, so only those after it need be counted.
static bool check_size(Review *review, const Request *request)
{
    const Tree *tree = review->tree;
    if (review->steps->len == 1)
        return true;
    if (request->is_pattern)
        review->searched += tree->registries[request->kind].by_slot->len;
    if (request->overrides)
        review->commands += COMMANDS_PER_SPAWN;
    else if (kind_is_player(request->kind) && !request->is_pattern && request->key != KEY_PLAY)
        review->commands++;
    else
        FOR_EACH_MATCH (thing, tree, request)
            review->commands += reach_of(thing, request);
    if (review->searched > SEARCHED_MAX)
        return refuse(review->error,
                      "these wildcards search more than %d names; send them in parts",
                      SEARCHED_MAX);
    return (review->steps->len <= STEPS_MAX && review->commands <= batch_capacity(tree)) ||
           refuse(review->error,
                  "this is too much to apply in one period (%d messages, or %d changes); send it "
                  "in parts",
                  STEPS_MAX, batch_capacity(tree));
}

static bool admit_inner(Review *review, const Setting *source)
{
    Tree *tree = review->tree;
    guint before = review->steps->len;
    Thing *cue = review->depth ? review->cues[review->depth - 1] : NULL;
    if (admit_message(review, (Origin){setting_ref(source), .cue = cue}, source->message))
        return true;
    g_prefix_error(review->error, "%.255s: ", source->message->address);
    if (!cue || review->skips_left-- <= 0)
        return false;
    g_autofree char *address = g_strconcat("/cue/", cue->name, NULL);
    g_prefix_error(review->error, "a step is skipped: ");
    publish_refusal(&tree->replies, &tree->timeline.cause.peer, address, (*review->error)->message);
    g_clear_error(review->error);
    g_array_set_size(review->steps, before);
    return true;
}

static bool open_cue(Review *review, Thing *cue)
{
    bool is_endless = review->depth == CUE_DEPTH_MAX;
    for (int i = 0; i < review->depth; i++)
        is_endless |= review->cues[i] == cue;
    if (is_endless)
        return rule_refuse_endless(cue->name, review->error);
    review->cues[review->depth++] = cue;
    const GPtrArray *lines = cue->section->settings;
    for (guint i = 0; i < lines->len && !*review->error; i++)
        if (((const Setting *)lines->pdata[i])->key == KEY_DO)
            admit_inner(review, lines->pdata[i]);
    review->depth--;
    return !*review->error;
}

// What an /at carries is checked now as far as can be, and again when its time comes.
static bool admit_at(Review *review, const Step *step)
{
    const Request *request = &step->request;
    const Setting *at = request->setting;
    if (rule_is_at_once(at))
        return admit_inner(review, at);
    review->scheduled++;
    review->scheduler = review->tree->timeline.cause;
    Thing *cue = request->kind == KIND_CUE ? things_find(review->tree, KIND_CUE, request->name)
                                           : step->origin.cue;
    review->scheduler.cue = cue ? cue : review->scheduler.cue;
    const char *address;
    if (admit_for_later(review->tree, at->message, 1, &address, review->error))
        return true;
    g_prefix_error(review->error, "%.255s: ", address);
    return false;
}

static bool admit_change(Review *review, const Step *step)
{
    const Setting *change = step->request.setting;
    g_autofree char *address = g_strconcat("/cue/", change->words[0], NULL);
    Origin fire = {.source = setting_ref(change),
                   .own = message_copy(&(Message){address}),
                   .cue = step->origin.cue};
    return admit_message(review, fire, fire.own);
}

// `step` is the last of the steps, and is good until another is added.
static bool check_step(Review *review, Step *step, const Message *message)
{
    Request *request = &step->request;
    Thing *named;
    if (!addresses_parse(review->tree, request, message, &named, review->error))
        return false;
    // A file's name may hold what looks like a wildcard.
    if (request->kind == KIND_SOUND && request->is_pattern)
        request->is_pattern = !things_find(review->tree, KIND_SOUND, request->name);
    review->claimed = NULL;
    if (named && kind_is_player(request->kind))
        review_keep(review, named);
    else if (!review_check_subject(review, step))
        return false;
    if (kind_is_player(request->kind))
        step->player = review->claimed;
    return review_check_key(review, request) && check_size(review, request);
}

// Most values are numbers, which name nothing and lead to no other message.
static bool is_self_contained(const Request *request)
{
    return !request->setting ||
           (KEYS[request->key].type == TYPE_NUMBERS && !request->setting->choice);
}

// What an output's `get` asks is checked as any query is, but is no step of its own.
static bool check_get(Review *review, const char *address)
{
    guint before = review->steps->len;
    bool is_valid = admit_message(review, (Origin){0}, &(Message){address});
    g_array_set_size(review->steps, before);
    return is_valid;
}

static bool check_references(Review *review, Step step)
{
    const Request *request = &step.request;
    if (request->key == KEY_ADM_CHANGE)
        return adm_names_nothing(review->tree, request) || admit_change(review, &step);
    if (!review_check_setting(review, request, request->setting))
        return false;
    for (guint i = 0; request->overrides && i < request->overrides->len; i++)
        if (!review_check_setting(review, request, request->overrides->pdata[i]))
            return false;
    if (request->key == KEY_GET)
        return check_get(review, request->setting->words[0]);
    if (request->key == KEY_AT)
        return admit_at(review, &step);
    if (request->key == KEY_FIRE && rule_fires(request->setting) && !review->is_for_later)
        FOR_EACH_MATCH (cue, review->tree, request)
            if (!open_cue(review, cue))
                return false;
    return true;
}

static bool admit_message(Review *review, Origin origin, const Message *message)
{
    GArray *steps = g_array_set_size(review->steps, review->steps->len + 1);
    Step *step = &g_array_index(steps, Step, steps->len - 1);
    step->origin = origin;
    step->player = NULL;
    return check_step(review, step, message) &&
           (is_self_contained(&step->request) || check_references(review, *step));
}

static bool admit_foreign(Review *review, const Message *message, const GPtrArray *params)
{
    for (guint i = 0; i < params->len && !*review->error; i++) {
        Message *own = foreign_translate(params->pdata[i], message, review->error);
        if (own)
            admit_message(review, (Origin){.own = own}, own);
    }
    return !*review->error;
}

static bool admit_all(Review *review, const Message *messages, int count, const char **address)
{
    Tree *tree = review->tree;
    // Whatever shares a bundle with a sensor's address is that sensor's too.
    bool has_sensors = foreign_is_expected(tree), is_from_sensor = false;
    for (int i = 0; has_sensors && i < count && count > 1; i++)
        is_from_sensor |= foreign_params(tree, messages[i].address) != NULL;
    for (int i = 0; i < count; i++) {
        *address = messages[i].address;
        const GPtrArray *params = has_sensors ? foreign_params(tree, *address) : NULL;
        if (has_sensors && !params &&
            (foreign_ignores(tree, *address) || (is_from_sensor && foreign_may_be(tree, *address))))
            continue;
        if (!(params ? admit_foreign(review, &messages[i], params)
                     : admit_message(review, (Origin){0}, &messages[i])))
            return false;
    }
    return true;
}

// The steps are judged together, so that one bundle can turn a send round.
static bool check_loops(const Review *review, const char **address)
{
    g_autofree Proposal *proposal = NULL;
    const char *last = NULL;
    for (guint i = 0; i < review->steps->len; i++) {
        const Request *request = &g_array_index(review->steps, Step, i).request;
        if (!request->setting || !loops_concern(request->kind, request->key))
            continue;
        proposal = proposal ? proposal : proposal_new(review->tree);
        last = request->message->address;
        FOR_EACH_MATCH (thing, review->tree, request)
            if (thing->kind == KIND_BUS || effect_check_key(thing, request->key, NULL, NULL))
                proposal_set(proposal, thing, request->setting);
    }
    if (!proposal || proposal_check(proposal, review->error))
        return true;
    *address = last;
    return false;
}

static bool make_room(const Review *review, GError **error)
{
    Tree *tree = review->tree;
    return implicit_make_room(tree, KIND_TAG, count_births(review, KIND_TAG), error) &&
           implicit_make_room(tree, KIND_PARAM, count_births(review, KIND_PARAM), error) &&
           geometry_check_room(tree, count_births(review, KIND_GEOMETRY), review->triangles,
                               error) &&
           players_make_room(tree, review->nameless + count_births(review, KIND_EMITTER),
                             count_births(review, KIND_AMBIENCE), error) &&
           (!review->scheduled ||
            schedule_check_room(tree->schedule, &review->scheduler, review->scheduled, error));
}

// Where steps may be skipped, one that finds no room is refused as it is performed.
static bool conduct(Review *review, const Message *messages, int count, const char **address)
{
    bool may_skip = review->skips_left > 0;
    bool is_admitted =
        admit_all(review, messages, count, address) &&
        (review->is_for_later || check_loops(review, address)) &&
        (review->is_for_later || make_room(review, may_skip ? NULL : review->error) || may_skip);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        g_clear_pointer(&review->births[kind], g_hash_table_unref);
    return is_admitted;
}

bool admit(Tree *tree, const Message *messages, int count, GArray *steps, const char **address,
           GError **error)
{
    return conduct(
        &(Review){tree, steps, false, tree->timeline.cause.hops ? SKIPS_MAX : 0, .error = error},
        messages, count, address);
}

bool admit_for_later(Tree *tree, const Message *messages, int count, const char **address,
                     GError **error)
{
    g_autoptr(GArray) steps = steps_new();
    return conduct(&(Review){tree, steps, true, .error = error}, messages, count, address);
}

bool admits_line(Tree *tree, const Message *line)
{
    g_autoptr(GError) error = NULL;
    const char *address;
    return admit_for_later(tree, line, 1, &address, &error);
}
