#include "daemon/control/time/timeline.h"

// A timer that is late still acts as of its own frame, so that a loop keeps its beat. Past this,
// the control thread cannot keep up, and the time is given up.
static const double LATE_SECONDS_MAX = 0.25;

void timeline_init(Timeline *timeline, int rate, Frame origin)
{
    *timeline = (Timeline){rate,
                           origin,
                           origin,
                           .horizon = origin,
                           .rate_began = origin,
                           .timers = {g_sequence_new(NULL), g_sequence_new(NULL)}};
}

void timeline_clear(Timeline *timeline)
{
    g_sequence_free(timeline->timers[0]);
    g_sequence_free(timeline->timers[1]);
}

double timeline_seconds(const Timeline *timeline)
{
    return timeline->rate_began_seconds +
           (double)(timeline->now - timeline->rate_began) / timeline->rate;
}

static int compare_timers(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const Timer *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

void timer_cancel(Timer *timer)
{
    g_clear_pointer(&timer->place, g_sequence_remove);
}

void timer_set(Timeline *timeline, Timer *timer, Frame frame)
{
    timer_cancel(timer);
    timer->frame = frame;
    timer->serial = timeline->serial++;
    timer->place =
        g_sequence_insert_sorted(timeline->timers[timer->is_quiet], timer, compare_timers, NULL);
}

void timer_set_steadily(Timeline *timeline, Timer *timer, Frame origin, int rate)
{
    Frame elapsed = MAX(timeline->now, timeline->clock) + 1 - origin;
    int64_t next = (elapsed * rate + timeline->rate - 1) / timeline->rate;
    timer_set(timeline, timer, origin + next * timeline->rate / rate);
}

void timer_set_after(Timeline *timeline, Timer *timer, double seconds)
{
    Frame frames = timeline_frames(timeline, seconds);
    if (frames > 0)
        timer_set(timeline, timer, timeline->now + frames);
    else
        timer_cancel(timer);
}

static Timer *first_of(GSequence *timers)
{
    static Timer never = {.frame = FRAME_NEVER};
    return g_sequence_is_empty(timers) ? &never : g_sequence_get(g_sequence_get_begin_iter(timers));
}

bool timeline_step(Timeline *timeline, Frame present)
{
    Timer *heard = first_of(timeline->timers[false]), *quiet = first_of(timeline->timers[true]);
    Timer *timer = compare_timers(heard, quiet, NULL) < 0 ? heard : quiet;
    present = MAX(present, timeline->now);
    if (!timer->place ||
        (timer->frame > present && heard->frame > timeline->clock + timeline->lead)) {
        timeline->now = present;
        return false;
    }
    Frame earliest = timeline->clock - timeline_frames(timeline, LATE_SECONDS_MAX);
    timeline->now = MAX(timeline->now, MAX(timer->frame, earliest));
    timeline->cause = (Cause){.is_recurring = true};
    timer_cancel(timer);
    timer->action(timer->owner);
    return true;
}

Frame timeline_next_due(const Timeline *timeline)
{
    return MIN(first_of(timeline->timers[false])->frame, first_of(timeline->timers[true])->frame);
}

void timeline_extend_horizon(Timeline *timeline, Frame frame)
{
    if (!timeline->cause.is_recurring)
        timeline->horizon = MAX(timeline->horizon, frame);
}

Frame timeline_rescale(const Timeline *timeline, Frame frame, int old_rate)
{
    double seconds = (double)(frame - timeline->now) / old_rate;
    return frame == FRAME_NEVER ? frame : timeline->now + timeline_frames(timeline, seconds);
}

void timeline_change_rate(Timeline *timeline, int rate)
{
    int old_rate = timeline->rate;
    beats_anchor(&timeline->beats, timeline->now);
    timeline->beats.beat_frames *= (double)rate / old_rate;
    timeline->rate_began_seconds = timeline_seconds(timeline);
    timeline->rate_began = timeline->now;
    timeline->rate = rate;
    for (size_t i = 0; i < G_N_ELEMENTS(timeline->timers); i++) {
        GSequenceIter *place = g_sequence_get_begin_iter(timeline->timers[i]);
        for (; !g_sequence_iter_is_end(place); place = g_sequence_iter_next(place)) {
            Timer *timer = g_sequence_get(place);
            timer->frame = timeline_rescale(timeline, timer->frame, old_rate);
        }
    }
}
