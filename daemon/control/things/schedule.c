#include "daemon/control/things/schedule.h"

enum { MESSAGES_MAX = 65536, MEGABYTES_MAX = 64, FIRED_PER_SECOND_MAX = 200000 };

// Seconds. A smaller slip of the wall clock is left, so that timetags keep their distances.
static const double SLIP_MAX = 0.05;

struct Schedule {
    Tree *tree;
    Dispatch *dispatch;
    GQueue bundles;
    int messages; // in all those
    size_t bytes;
    Frame second; // in which `fired` is counted
    int fired;
    double wall_offset, aligned_offset; // the latter as of the last move of the timetags
};

// A bundle is a member of the cue that scheduled it, and of the cue that it would fire.
enum { SCHEDULED_BY, FIRES, CUES };

typedef struct {
    Schedule *schedule;
    Timer timer;
    Due due;
    Cause cause;
    GList link, cue_links[CUES];
    Thing *cues[CUES];
    size_t bytes;
    double wall_offset; // when its frame was worked out
    int count;
    Message *messages[];
} Bundle;

Schedule *schedule_new(Tree *tree, Dispatch *dispatch)
{
    return g_memdup2(&(Schedule){tree, dispatch}, sizeof(Schedule));
}

void schedule_free(Schedule *schedule)
{
    schedule_drop_all(schedule, &(Cause){0});
    g_free(schedule);
}

int schedule_count(const Schedule *schedule)
{
    return schedule->messages;
}

static bool is_new_second(const Schedule *schedule)
{
    return schedule->tree->timeline.now >= schedule->second + schedule->tree->timeline.rate;
}

bool schedule_check_room(const Schedule *schedule, int messages, GError **error)
{
    if (schedule->messages + messages > MESSAGES_MAX || schedule->bytes >> 20 >= MEGABYTES_MAX)
        return refuse(error,
                      "the schedule is full (%d messages, or %d MB); /server/panic clears it",
                      MESSAGES_MAX, MEGABYTES_MAX);
    return schedule->fired < FIRED_PER_SECOND_MAX || is_new_second(schedule) ||
           refuse(error, "more than %d scheduled messages have fired in a second",
                  FIRED_PER_SECOND_MAX);
}

static Bundle *unlist(Bundle *bundle)
{
    Schedule *schedule = bundle->schedule;
    timer_cancel(&bundle->timer);
    g_queue_unlink(&schedule->bundles, &bundle->link);
    for (int i = 0; i < CUES; i++)
        if (bundle->cues[i])
            g_queue_unlink(&bundle->cues[i]->members, &bundle->cue_links[i]);
    schedule->messages -= bundle->count;
    schedule->bytes -= bundle->bytes;
    return bundle;
}

static void free_bundle(Bundle *bundle)
{
    for (int i = 0; i < bundle->count; i++)
        g_free(bundle->messages[i]);
    g_free(bundle);
}

static void fire(void *owner)
{
    Bundle *bundle = unlist(owner);
    Schedule *schedule = bundle->schedule;
    if (is_new_second(schedule)) {
        schedule->second = schedule->tree->timeline.now;
        schedule->fired = 0;
    }
    schedule->fired += bundle->count;
    g_autofree Message *messages = g_new(Message, bundle->count);
    for (int i = 0; i < bundle->count; i++)
        messages[i] = *bundle->messages[i];
    schedule->dispatch(schedule->tree, messages, bundle->count, &bundle->cause);
    free_bundle(bundle);
}

static Thing *cue_fired_by(const Tree *tree, const Message *message)
{
    Request request;
    Thing *cue = NULL;
    if (request_parse(&request, message, FROM_MESSAGE, NULL))
        cue = request.key == KEY_AT     ? cue_fired_by(tree, request.setting->message)
              : request.key == KEY_FIRE ? things_find(tree, KIND_CUE, request.name)
                                        : NULL;
    request_clear(&request);
    return cue;
}

void schedule_add(Schedule *schedule, const Message *messages, int count, Due due,
                  const Cause *cause)
{
    Bundle *bundle = g_malloc(sizeof(Bundle) + count * sizeof(Message *));
    *bundle = (Bundle){schedule,
                       {fire, bundle},
                       due,
                       *cause,
                       {bundle},
                       {{bundle}, {bundle}},
                       {cause->cue, count == 1 ? cue_fired_by(schedule->tree, messages) : NULL},
                       .wall_offset = schedule->wall_offset,
                       .count = count};
    for (int i = 0; i < count; i++) {
        bundle->messages[i] = message_copy(&messages[i]);
        bundle->bytes += message_size(&messages[i]);
    }
    g_queue_push_tail_link(&schedule->bundles, &bundle->link);
    for (int i = 0; i < CUES; i++)
        if (bundle->cues[i])
            g_queue_push_tail_link(&bundle->cues[i]->members, &bundle->cue_links[i]);
    schedule->messages += count;
    schedule->bytes += bundle->bytes;
    timer_set(&schedule->tree->timeline, &bundle->timer, due.frame);
}

void schedule_drop_cue(Thing *cue)
{
    while (cue->members.head)
        free_bundle(unlist(cue->members.head->data));
}

void schedule_drop_all(Schedule *schedule, const Cause *cause)
{
    for (GList *link = schedule->bundles.head, *next; link; link = next) {
        next = link->next;
        Bundle *bundle = link->data;
        // A sequencer sends ahead, so what follows its own timetagged reset is here already.
        if (!cause->is_timetagged || bundle->cause.hops ||
            !peer_equal(&bundle->cause.peer, &cause->peer))
            free_bundle(unlist(bundle));
    }
}

void schedule_follow_beats(Schedule *schedule, bool has_moved)
{
    Timeline *timeline = &schedule->tree->timeline;
    for (GList *link = schedule->bundles.head; link; link = link->next) {
        Bundle *bundle = link->data;
        Due *due = &bundle->due;
        if (!due->is_beat)
            continue;
        due->beat = has_moved ? (int64_t)ceil(timeline->beats.anchor_beat) : due->beat;
        due->beat = due->is_bar ? beats_bar_from(&timeline->beats, due->beat) : due->beat;
        timer_set(timeline, &bundle->timer, beats_frame_of(&timeline->beats, due->beat));
    }
}

void schedule_follow_wall_clock(Schedule *schedule, double offset)
{
    Timeline *timeline = &schedule->tree->timeline;
    schedule->wall_offset = offset;
    if (fabs(offset - schedule->aligned_offset) < SLIP_MAX)
        return;
    schedule->aligned_offset = offset;
    for (GList *link = schedule->bundles.head; link; link = link->next) {
        Bundle *bundle = link->data;
        const Cause *cause = &bundle->cause;
        if (!cause->is_timetagged || cause->hops || cause->peer.type == PEER_SCORE)
            continue;
        Frame slip = timeline_frames(timeline, offset - bundle->wall_offset);
        timer_set(timeline, &bundle->timer, bundle->timer.frame + slip);
        bundle->wall_offset = offset;
    }
}

Frame schedule_horizon(const Schedule *schedule)
{
    Frame last = 0;
    for (const GList *link = schedule->bundles.head; link; link = link->next) {
        const Bundle *bundle = link->data;
        if (!bundle->cause.is_recurring && bundle->timer.frame != FRAME_NEVER)
            last = MAX(last, bundle->timer.frame);
    }
    return last;
}

void schedule_visit(const Schedule *schedule, ScheduleVisit *visit, void *data)
{
    for (const GList *link = schedule->bundles.head; link; link = link->next) {
        Bundle *bundle = link->data;
        bundle->due.frame = bundle->timer.frame;
        for (int i = 0; i < bundle->count; i++)
            visit(bundle->messages[i], bundle->due, &bundle->cause, data);
    }
}
