// Feeds: what a path or a bus gives to other buses. Each fades in when it is first wished for, and
// fades out before it goes.
#pragma once

#include "daemon/dsp/effects/delay_line.h"
#include "daemon/model/traits.h"

// Room for a bus's parent, and for a few that are on their way out.
enum { FEEDS_MAX = SENDS_EACH_MAX + 4 };

typedef struct {
    uint16_t bus;
    bool is_to_parent;
    float gain; // above 0
} Wish;

typedef struct {
    uint16_t bus;
    bool is_to_parent;
    bool is_new; // in this segment
    Spline gain;
    Lag lag; // of one between buses
} Feed;

typedef struct {
    int count;
    Feed each[FEEDS_MAX];
} Feeds;

// Begins a segment. A wish that finds no room must be made again.
void feeds_aim(Feeds *feeds, const Wish *wishes, int count, bool at_once);
// Begins a segment in which each stays at its last aim.
void feeds_hold(Feeds *feeds);

// NULL if there is none.
const Feed *feeds_find(const Feeds *feeds, int bus, bool is_to_parent);
