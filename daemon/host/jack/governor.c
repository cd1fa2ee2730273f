#include "daemon/host/jack/governor.h"

#include "protocol/schema/schema.h"

// Voices go above the high load and return below the low one, each time aiming between the two.
static const double LOW_LOAD = 0.65, AIMED_LOAD = 0.72, HIGH_LOAD = 0.82;

// Voices that return may cost more than those that stayed, so they return in steps.
static const double GROWTH_MAX = 1.25;

// The load is judged after this much audio, or as soon as two counts have fallen this far behind.
static const double WINDOW_SECONDS = 0.1, BEHIND_SECONDS = 0.02;

// A voice that is shed is mixed for this long at most, as it fades out.
static const double FADE_SECONDS = 0.02;

// If this few cannot be mixed, something else takes the time, and silence would not mend that.
enum { VOICES_KEPT = 32 };

void governor_init(Governor *governor)
{
    *governor = (Governor){.limit = KEYS[KEY_VOICES].max};
}

static void judge(Governor *governor, Effort effort)
{
    double load = effort.spent / effort.played, limit = governor->limit;
    if (load > HIGH_LOAD)
        limit = MIN(limit, effort.voices * AIMED_LOAD / load);
    else if (load < LOW_LOAD)
        limit *= MIN(AIMED_LOAD / load, GROWTH_MAX);
    *governor = (Governor){load, CLAMP(limit, VOICES_KEPT, KEYS[KEY_VOICES].max),
                           .fading = load > HIGH_LOAD ? FADE_SECONDS : 0};
}

static double lateness(Effort effort)
{
    return effort.played > 0 ? effort.spent - effort.played : 0;
}

static Effort cheaper_per_voice(Effort a, Effort b)
{
    return a.spent * b.played * b.voices < b.spent * a.played * a.voices ? a : b;
}

void governor_count(Governor *governor, double spent, double played, int voices)
{
    if (governor->fading > 0) {
        governor->fading -= played;
        return;
    }
    Effort before = governor->latest, now = {spent, played, voices}, *window = &governor->window;
    governor->latest = now;
    *window = (Effort){window->spent + spent, window->played + played, voices};
    // The calm part of the window would make a sudden overload look mild. One late count alone may
    // be a hiccup, so it takes two, and the second is waited for.
    if (lateness(before) > 0 && lateness(now) > 0 &&
        lateness(before) + lateness(now) >= BEHIND_SECONDS)
        judge(governor, cheaper_per_voice(before, now));
    else if (window->played >= WINDOW_SECONDS && (lateness(now) <= 0 || lateness(before) > 0))
        judge(governor, *window);
}
