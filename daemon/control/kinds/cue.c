#include "daemon/control/kinds/cue.h"

#include "daemon/control/kinds/foreign.h"
#include "daemon/control/players/phrase.h"
#include "daemon/control/things/answers.h"
#include "daemon/control/things/schedule.h"
#include "daemon/control/things/underway.h"
#include "daemon/control/things/values.h"
#include "daemon/model/rules.h"

static void schedule_at(Thing *owner, const Request *request)
{
    Tree *tree = owner->tree;
    const Timeline *timeline = &tree->timeline;
    const Setting *at = request->setting;
    Cause cause = timeline->cause;
    g_autoptr(GError) error = NULL;
    if (rule_is_at_once(at))
        return; // its message is the next step
    cause.cue = owner->kind == KIND_CUE ? owner : cause.cue;
    // What the schedule fires is admitted even without room, so that its other steps apply.
    if (!schedule_check_room(tree->schedule, &cause, 1, &error))
        return publish_refusal(&tree->replies, &cause.peer, request->message->address,
                               error->message);
    // Brent's method: a chain of waits is a loop once it meets a line of the scene again.
    cause.is_recurring |= cause.line && cause.line == cause.landmark;
    cause.hops++;
    if (cause.line && (!cause.landmark || (cause.hops & (cause.hops - 1)) == 0))
        cause.landmark = cause.line;

    double when = at->numbers[0];
    Due due = {timeline->now + MAX(1, timeline_frames(timeline, when)), when < 0, when == AT_BAR};
    if (due.is_beat) {
        due.beat = beats_next(&timeline->beats, timeline->now, due.is_bar);
        due.frame = beats_frame_of(&timeline->beats, due.beat);
    }
    schedule_add(tree->schedule, at->message, 1, due, &cause);
}

static bool act(Thing *thing, const Request *request)
{
    Player *last_played = thing->tree->players->last_played;
    if (request->key == KEY_AT)
        schedule_at(thing, request);
    else if (request->key == KEY_STOP_CUE ||
             (request->key == KEY_FIRE && thing_number(thing, KEY_SINGLE)))
        schedule_drop_cue(thing);
    else if (request->key == KEY_UNDERWAY && last_played)
        underway_apply(&last_played->thing, request->setting);
    else if (request->key == KEY_PERFORMANCE && last_played)
        phrase_resume(last_played, request->setting->message);
    return KEYS[request->key].access == ACCESS_VERB;
}

static bool query(Thing *cue, const Answer *answer)
{
    int steps = 0;
    for (guint i = 0; i < cue->section->settings->len; i++)
        steps += ((const Setting *)cue->section->settings->pdata[i])->key == KEY_DO;
    return answer->key == KEY_STEPS && ANSWER(answer, INTEGER_ATOM(steps));
}

static void dump_at(DumpLines *lines, const Message *message, Due due, const Thing *cue)
{
    dump_add(lines, due.is_beat ? TEXT_ATOM(due.is_bar ? "bar" : "beat")
                                : dump_time_until(lines, due.frame));
    dump_add(lines, TEXT_ATOM(message->address));
    g_array_append_vals(lines->atoms, message->atoms, message->count);
    dump_line(lines, cue && thing_is_present(cue) ? cue : NULL, KEY_AT);
}

// /at takes only the server's own addresses, so a sensor's message becomes its parameters'.
static void dump_scheduled(const Message *message, Due due, const Cause *cause, void *data)
{
    DumpLines *lines = data;
    const Beats *beats = &lines->tree->timeline.beats;
    due.is_beat &=
        due.frame == FRAME_NEVER || due.beat == beats_next(beats, lines->frame, due.is_bar);
    const GPtrArray *params = foreign_params(lines->tree, message->address);
    if (!params && address_is_ours(message->address))
        return dump_at(lines, message, due, cause->cue);
    for (guint i = 0; params && i < params->len; i++) {
        g_autofree Message *own = foreign_translate(params->pdata[i], message, NULL);
        if (own)
            dump_at(lines, own, due, NULL);
    }
}

static void dump_schedule(Thing *root, DumpLines *lines)
{
    schedule_visit(root->tree->schedule, dump_scheduled, lines);
}

const KindRow CUE_ROW = {KIND_CUE, .act = act, .query = query};
const KindRow ROOT_ROW = {KIND_ROOT, .act = act, .dump = dump_schedule};
