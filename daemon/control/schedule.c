#include "daemon/control/state.h"

// How late the control thread may be, beyond two periods, before a timetag misses its frame.
static const double LEAD_SECONDS = 0.04;

// So that a flood of scheduled work cannot keep a live server from its sockets.
enum { TIMERS_PER_RUN = 4096 };

typedef struct {
    Timer timer;
    GList link;
    Cause cause;
    int64_t beat;
    bool is_bar;
    size_t bytes;
    int count;
    Message *messages[];
} Later;

void schedule_init(Schedule *schedule)
{
    schedule->timers = g_sequence_new(NULL);
}

void schedule_clear(Schedule *schedule)
{
    schedule_drop_messages(schedule, &(Cause){0});
    g_sequence_free(schedule->timers);
}

static int compare_timers(gconstpointer first, gconstpointer second, gpointer unused)
{
    (void)unused;
    const Timer *a = first, *b = second;
    if (a->wake != b->wake)
        return a->wake < b->wake ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

void timer_cancel(Timer *timer)
{
    g_clear_pointer(&timer->place, g_sequence_remove);
}

static void arm(Control *control, Timer *timer, Frame frame, Frame lead)
{
    timer_cancel(timer);
    timer->frame = frame;
    timer->wake = frame - lead;
    timer->serial = control->schedule.serial++;
    timer->place = g_sequence_insert_sorted(control->schedule.timers, timer, compare_timers, NULL);
}

void timer_set(Control *control, Timer *timer, Frame frame, TimerAction *action, void *owner)
{
    timer->action = action;
    timer->owner = owner;
    arm(control, timer, frame, 0);
}

static Frame lead_of(const Control *control)
{
    return control->period ? 2 * control->period + control_frames(control, LEAD_SECONDS) : 0;
}

bool schedule_check_room(const Control *control, int messages, GError **error)
{
    const Schedule *schedule = &control->schedule;
    if (schedule->messages + messages > SCHEDULE_MAX ||
        schedule->bytes >> 20 >= SCHEDULE_MEGABYTES_MAX)
        return refuse(error,
                      "the schedule is full (%d messages, or %d MB); /server/panic clears it",
                      SCHEDULE_MAX, SCHEDULE_MEGABYTES_MAX);
    return schedule->fired < SCHEDULE_RATE_MAX ||
           control->now >= schedule->second + control->rate ||
           refuse(error, "more than %d scheduled messages have fired in a second",
                  SCHEDULE_RATE_MAX);
}

static void unlist(Schedule *schedule, Later *later)
{
    timer_cancel(&later->timer);
    g_queue_unlink(&schedule->laters, &later->link);
    schedule->messages -= later->count;
    schedule->bytes -= later->bytes;
}

static void free_later(Later *later)
{
    for (int i = 0; i < later->count; i++)
        g_free(later->messages[i]);
    g_free(later);
}

static void fire_later(Control *control, void *owner)
{
    Schedule *schedule = &control->schedule;
    Later *later = owner;
    unlist(schedule, later);
    if (control->now >= schedule->second + control->rate) {
        schedule->second = control->now;
        schedule->fired = 0;
    }
    schedule->fired += later->count;
    g_autofree Message *messages = g_new(Message, later->count);
    for (int i = 0; i < later->count; i++)
        messages[i] = *later->messages[i];
    dispatch(control, messages, later->count, later->timer.frame, &later->cause);
    free_later(later);
}

void schedule_messages(Control *control, const Message *messages, int count, Due due,
                       const Cause *cause)
{
    Schedule *schedule = &control->schedule;
    Later *later = g_malloc(sizeof(Later) + count * sizeof(Message *));
    *later = (Later){.timer = {.action = fire_later, .owner = later},
                     .link.data = later,
                     .cause = *cause,
                     .beat = due.beat,
                     .is_bar = due.is_bar,
                     .count = count};
    for (int i = 0; i < count; i++) {
        later->messages[i] = message_copy(&messages[i]);
        later->bytes += message_size(&messages[i]);
    }
    g_queue_push_tail_link(&schedule->laters, &later->link);
    schedule->messages += count;
    schedule->bytes += later->bytes;
    arm(control, &later->timer, due.frame, lead_of(control));
}

static bool fires(const Message *message, const Thing *cue)
{
    Request request;
    bool does =
        request_parse(&request, message, FROM_MESSAGE, NULL) &&
        (request.key == KEY_AT ? fires(request.setting->message, cue)
                               : request.key == KEY_FIRE && name_equal(request.name, cue->name));
    request_clear(&request);
    return does;
}

static void drop(Schedule *schedule, Later *later)
{
    unlist(schedule, later);
    free_later(later);
}

void schedule_drop_cue(Schedule *schedule, const Thing *cue)
{
    for (GList *link = schedule->laters.head, *next; link; link = next) {
        next = link->next;
        Later *later = link->data;
        if (later->cause.cue == cue || (later->count == 1 && fires(later->messages[0], cue)))
            drop(schedule, later);
    }
}

// A sequencer sends ahead, so what follows its own timetagged reset is here already.
static bool is_sequel(const Later *later, const Cause *cause)
{
    return cause->is_timetagged && later->cause.hops == 0 &&
           peer_equal(&later->cause.peer, &cause->peer);
}

void schedule_drop_messages(Schedule *schedule, const Cause *cause)
{
    for (GList *link = schedule->laters.head, *next; link; link = next) {
        next = link->next;
        if (!is_sequel(link->data, cause))
            drop(schedule, link->data);
    }
}

void schedule_follow_clock(Control *control, bool has_restarted)
{
    for (GList *link = control->schedule.laters.head; link; link = link->next) {
        Later *later = link->data;
        if (later->beat < 0)
            continue;
        // A start is a beat and a bar, so what was waiting for either has it now.
        later->beat = has_restarted ? control->clock.announced : later->beat;
        later->beat = later->is_bar ? clock_bar_from(control, later->beat) : later->beat;
        arm(control, &later->timer, clock_frame_of(control, later->beat), lead_of(control));
    }
}

static Timer *first_timer(const Schedule *schedule)
{
    GSequenceIter *first = g_sequence_get_begin_iter(schedule->timers);
    return g_sequence_iter_is_end(first) ? NULL : g_sequence_get(first);
}

void schedule_run(Control *control)
{
    for (int i = 0; i < TIMERS_PER_RUN; i++) {
        Timer *timer = first_timer(&control->schedule);
        if (!timer || timer->wake > control->now)
            return;
        timer_cancel(timer);
        batch_begin(control, timer->frame, NULL);
        timer->action(control, timer->owner);
        batch_commit(control);
    }
}

Frame schedule_next_wake(const Schedule *schedule)
{
    const Timer *timer = first_timer(schedule);
    return timer ? timer->wake : FRAME_NEVER;
}

Frame schedule_horizon(const Schedule *schedule)
{
    Frame last = 0;
    for (const GList *link = schedule->laters.head; link; link = link->next) {
        const Later *later = link->data;
        if (!later->cause.is_recurring && later->timer.frame != FRAME_NEVER)
            last = MAX(last, later->timer.frame);
    }
    return last;
}

void schedule_visit(const Schedule *schedule, LaterVisit *visit, void *data)
{
    for (const GList *link = schedule->laters.head; link; link = link->next) {
        const Later *later = link->data;
        for (int i = 0; i < later->count; i++)
            visit(later->messages[i], (Due){later->timer.frame, later->beat, later->is_bar},
                  &later->cause, data);
    }
}
