#include "daemon/control/state.h"

Frame clock_frame_of(const Control *control, int64_t beat)
{
    const Clock *clock = &control->clock;
    if (clock->is_paused && (double)beat >= clock->anchor_beat)
        return FRAME_NEVER;
    return clock->anchor + llround(((double)beat - clock->anchor_beat) * clock->beat_frames);
}

static double beat_at(const Clock *clock, Frame frame)
{
    Frame since = clock->is_paused ? 0 : frame - clock->anchor;
    double beat = clock->anchor_beat + (double)since / clock->beat_frames;
    // A beat's own frame may have been rounded down.
    return fabs(beat - round(beat)) * clock->beat_frames <= 0.5 ? round(beat) : beat;
}

static int64_t beat_in_bar(const Clock *clock, int64_t beat)
{
    int64_t place = (beat - clock->bar_beat) % clock->beats_per_bar;
    return place < 0 ? place + clock->beats_per_bar : place;
}

static int64_t bar_of(const Clock *clock, int64_t beat)
{
    return clock->bar + (beat - beat_in_bar(clock, beat) - clock->bar_beat) / clock->beats_per_bar;
}

int64_t clock_bar_from(const Control *control, int64_t beat)
{
    int64_t place = beat_in_bar(&control->clock, beat);
    return place ? beat + control->clock.beats_per_bar - place : beat;
}

int64_t clock_next(const Control *control, Frame frame, bool is_bar)
{
    const Clock *clock = &control->clock;
    int64_t beat = MAX(0, (int64_t)floor(beat_at(clock, frame)));
    while (clock_frame_of(control, beat) <= frame)
        beat++;
    return is_bar ? clock_bar_from(control, beat) : beat;
}

static void announce(Control *control, void *owner)
{
    Clock *clock = owner;
    int64_t beat = clock->announced++;
    publish(control, clock->timer.frame,
            &MESSAGE("/event/beat", INTEGER_ATOM(bar_of(clock, beat) + 1),
                     INTEGER_ATOM(beat_in_bar(clock, beat) + 1)));
    timer_set(control, &clock->timer, clock_frame_of(control, clock->announced), announce, clock);
}

static void read_settings(Control *control, bool has_restarted)
{
    Clock *clock = &control->clock;
    const Thing *thing = things_find(control, KIND_CLOCK, NULL);
    clock->anchor = control->draft.frame;
    clock->beat_frames = control->rate * 60 / thing_number(control, thing, KEY_TEMPO, 0);
    clock->is_paused = thing_number(control, thing, KEY_PAUSE, 0);
    clock->beats_per_bar = (int)thing_number(control, thing, KEY_BEATS_PER_BAR, 0);
    timer_set(control, &clock->timer, clock_frame_of(control, clock->announced), announce, clock);
    schedule_follow_clock(control, has_restarted);
}

void clock_seek(Control *control, ClockPlace place)
{
    Clock *clock = &control->clock;
    clock->anchor_beat = place.beat - 1;
    clock->bar_beat = 0;
    clock->bar = place.bar - 1;
    clock->announced = (int64_t)ceil(clock->anchor_beat);
    read_settings(control, true);
}

void clock_start(Control *control)
{
    thing_forget(things_find(control, KIND_CLOCK, NULL), KEY_PAUSE);
    clock_seek(control, (ClockPlace){1, 1});
}

ClockPlace clock_place(const Control *control)
{
    const Clock *clock = &control->clock;
    double beats = MAX(beat_at(clock, control->draft.frame), 0);
    int64_t beat = (int64_t)beats;
    return (ClockPlace){bar_of(clock, beat) + 1,
                        beats - (double)(beat - beat_in_bar(clock, beat)) + 1};
}

void clock_follow_settings(Control *control)
{
    Clock *clock = &control->clock;
    if (clock->beats_per_bar == 0)
        return;
    clock->anchor_beat = beat_at(clock, control->draft.frame);
    int64_t beat = (int64_t)floor(clock->anchor_beat);
    clock->bar = bar_of(clock, beat);
    clock->bar_beat = beat - beat_in_bar(clock, beat);
    read_settings(control, false);
}
