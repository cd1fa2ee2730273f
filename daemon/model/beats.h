// Musical time. Beats are numbered from 0 at the clock's start, and each one's frame is worked out
// from the last change of tempo, so rounding never adds up.
#pragma once

#include <stdbool.h>

#include "daemon/base/realtime.h"

typedef struct {
    Frame anchor;
    double anchor_beat, beat_frames;
    int beats_per_bar;
    bool is_paused;
    int64_t bar_beat, bar; // that beat began that bar, and bars have been this long since
} Beats;

// Both count from 1.
typedef struct {
    int64_t bar;
    double beat;
} BarBeat;

// FRAME_NEVER for a beat that a pause holds back.
Frame beats_frame_of(const Beats *beats, int64_t beat);
BarBeat beats_place_of(const Beats *beats, double beat);
double beats_at(const Beats *beats, Frame frame);

// The first beat, or the first that begins a bar, after `frame`.
int64_t beats_next(const Beats *beats, Frame frame, bool is_bar);
// The first beat from this one on that begins a bar.
int64_t beats_bar_from(const Beats *beats, int64_t beat);

// Call before the tempo, the metre or the pause changes, so that the place in the bar is kept.
void beats_anchor(Beats *beats, Frame frame);
