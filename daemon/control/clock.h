// Musical time. Beats are numbered from 0 at the clock's start, and each one's frame is worked out
// from the last change of tempo, so rounding never adds up.
#pragma once

#include "daemon/control/schedule.h"

typedef struct {
    Frame anchor;
    double anchor_beat, beat_frames;
    int beats_per_bar;
    bool is_paused;
    int64_t bar_beat, bar; // that beat began that bar, and bars have been this long since
    int64_t announced;     // the beat that the timer is set for
    Timer timer;
} Clock;

// Both count from 1.
typedef struct {
    int64_t bar;
    double beat;
} ClockPlace;

// These act on the frame of the batch.
ClockPlace clock_place(const Control *control);
void clock_seek(Control *control, ClockPlace place);
void clock_start(Control *control);
void clock_follow_settings(Control *control);

// FRAME_NEVER for one that a pause holds back.
Frame clock_frame_of(const Control *control, int64_t beat);

// The first beat, or the first that begins a bar, after `frame`.
int64_t clock_next(const Control *control, Frame frame, bool is_bar);
// The first beat from this one on that begins a bar.
int64_t clock_bar_from(const Control *control, int64_t beat);
