#include "daemon/control/dispatch/dispatch.h"

#include "daemon/control/dispatch/addresses.h"
#include "daemon/control/dispatch/admit.h"
#include "daemon/control/kinds/adm.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/level/tracing.h"
#include "daemon/control/players/following.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/resume.h"
#include "daemon/control/query/queries.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/travel.h"
#include "daemon/control/things/underway.h"
#include "daemon/model/rules.h"

static void act(Thing *thing, const Request *request)
{
    const Setting *setting = request->setting;
    if (thing->row->act && thing->row->act(thing, request))
        return;
    if (request->key == KEY_KILL)
        thing->row->stop(thing, 0, END_KILLED);
    else if (request->key == KEY_STOP)
        thing->row->stop(thing,
                         setting->seconds < 0
                             ? STOP_BY_RELEASE
                             : timeline_frames(&thing->tree->timeline, setting->seconds),
                         END_STOPPED);
    else if (request->key == KEY_GET)
        query_get(thing, request);
    else if (request->key == KEY_UNDERWAY)
        underway_apply(thing, setting);
    else if (!travel_act(thing, request))
        property_set(thing, setting);
}

static void make_geometry(Tree *tree, const char *name)
{
    bool had_tracer = tree->tracer;
    geometry_mention(tree, name);
    if (!had_tracer)
        tracing_begin(tree);
}

// Whichever spelling came, subscribers get the plain one, unless they know only the key's alias.
static void announce_aliased(Tree *tree, const Request *request)
{
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, request->kind, request->name, request->key);
    g_autofree char *alias = g_strconcat(address->str, "/", KEYS[request->key].alias, NULL);
    Message plain = {address->str, request->message->count, request->message->atoms};
    publish_with_alias(&tree->replies, tree->timeline.now, &plain, alias);
}

// A subscriber may know a kind's main one by its other spelling.
static void announce(Tree *tree, const Request *request)
{
    if (!tree->replies.subscriptions->len)
        return;
    if (KEYS[request->key].alias)
        return announce_aliased(tree, request);
    g_autoptr(GString) alias = NULL;
    if (KINDS[request->kind].has_main && name_equal(request->name, MAIN_NAME))
        schema_append_address(alias = g_string_new(NULL), request->kind,
                              request->omits_name ? MAIN_NAME : NULL, request->key);
    publish_with_alias(&tree->replies, tree->timeline.now, request->message,
                       alias ? alias->str : NULL);
}

static void perform(Tree *tree, const Step *step)
{
    const Request *request = &step->request;
    if (!request->setting)
        return query_answer(tree, request);
    if (!rule_fires(request->setting))
        return;
    if (KINDS[request->kind].is_implicit && !request->is_pattern)
        implicit_mention(tree, request->kind, request->name);
    if (geometry_is_made_by(request) && !request->is_pattern)
        make_geometry(tree, request->name);
    if (request->key == KEY_NEXT || request->key == KEY_QUEUE)
        following_make_emitter(tree, request);
    if (request->overrides)
        player_spawn(tree, request->name ? request->kind : KIND_EMITTER, request->name,
                     request->setting, request->overrides,
                     resume_read(&tree->timeline, settings_find(request->overrides, KEY_RESUME),
                                 &(Resumption){0}));
    else if (step->player)
        act(step->player, request);
    else
        FOR_EACH_MATCH (thing, tree, request)
            act(thing, request);
    if (request->kind != KIND_SERVER && request->key != KEY_OUTLINE && request->key != KEY_GET &&
        request->key != KEY_LISTEN_TO)
        announce(tree, request);
}

// A render needs no message that only asks for replies, nor one that comes of another message. A
// reload is recorded once it has taken effect. A missing ADM object or cue is refused only later.
static bool is_recorded(const Tree *tree, const Step *step, const Cause *cause)
{
    if (step->request.kind == KIND_ADM && adm_names_nothing(tree, &step->request))
        return false;
    KeyId key = step->request.key;
    return step->request.setting && cause->hops == 0 && !step->origin.source && key != KEY_SYNC &&
           key != KEY_SUBSCRIBE && key != KEY_REPLY_PORT && key != KEY_OUTLINE && key != KEY_DUMP &&
           key != KEY_RELOAD && key != KEY_SAVED && key != KEY_CONFIRM && key != KEY_CHANGES &&
           key != KEY_SETTINGS && key != KEY_GET && key != KEY_LISTEN_TO;
}

// Whether other times are reckoned from the bundle's, as for music and the clock that starts with
// it.
static bool begins_a_count(const GArray *steps)
{
    for (guint i = 0; i < steps->len && steps->len > 1; i++) {
        KeyId key = g_array_index(steps, Step, i).request.key;
        if (key == KEY_AT || key == KEY_START_CLOCK)
            return true;
    }
    return false;
}

typedef enum { APPLIED, REFUSED, TOO_SOON } Outcome;

static Outcome try_bundle(Tree *tree, const Message *messages, int count, const Cause *cause,
                          bool is_frame_sure)
{
    const Host *host = &tree->replies.host;
    GArray *steps = tree->steps;
    g_autoptr(GError) error = NULL;
    const char *address;
    tree->timeline.cause = *cause;
    tree->dispatches++;
    Outcome outcome = !admit(tree, messages, count, steps, &address, &error) ? REFUSED
                      : is_frame_sure || !begins_a_count(steps)              ? APPLIED
                                                                             : TOO_SOON;
    for (guint i = 0; outcome == APPLIED && i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        tree->timeline.cause.line = step->origin.source ? step->origin.source->line : 0;
        tree->timeline.cause.cue = step->origin.cue ? step->origin.cue : cause->cue;
        if (host->record && is_recorded(tree, step, cause))
            host->record(host->context, step->request.message, step->origin.own);
        perform(tree, step);
    }
    batch_commit(tree);
    if (error)
        publish_refusal(&tree->replies, &cause->peer, address, error->message);
    g_array_set_size(steps, 0);
    addresses_tidy(tree);
    tree->dispatches++;
    return outcome;
}

bool dispatch(Tree *tree, const Message *messages, int count, const Cause *cause)
{
    return try_bundle(tree, messages, count, cause, true) == APPLIED;
}

// A bundle for the engine's very next frame may just miss that period, and land on the next. One
// whose frame must be sure is given the whole lead, as a timer is.
bool dispatch_now(Tree *tree, const Message *messages, int count, const Cause *cause)
{
    Frame sure = tree->timeline.clock + tree->timeline.lead;
    tasks_open_slice(&tree->tasks);
    Outcome outcome = try_bundle(tree, messages, count, cause, tree->timeline.now >= sure);
    if (outcome != TOO_SOON)
        return outcome == APPLIED;
    dispatch_timers(tree, sure);
    return dispatch(tree, messages, count, cause);
}

void dispatch_timers(Tree *tree, Frame present)
{
    tasks_open_slice(&tree->tasks);
    while (tasks_have_time(&tree->tasks) && timeline_step(&tree->timeline, present))
        batch_commit(tree);
}
