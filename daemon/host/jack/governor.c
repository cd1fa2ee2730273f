#include "daemon/host/jack/governor.h"

#include "protocol/schema/schema.h"

// Voices go above the high load and return below the low one, each time aiming between the two.
static const double LOW_LOAD = 0.65, AIMED_LOAD = 0.72, HIGH_LOAD = 0.82;

// Voices that return may cost more than those that stayed, so they return in steps.
static const double GROWTH_MAX = 1.25;

// The load is judged after this much audio, or as soon as the audio has fallen this far behind.
static const double WINDOW_SECONDS = 0.1, BEHIND_SECONDS = 0.02;

// A voice that is shed is mixed for this long at most, as it fades out.
static const double FADE_SECONDS = 0.02;

// If this few cannot be mixed, something else takes the time, and silence would not mend that.
enum { VOICES_KEPT = 32 };

void governor_init(Governor *governor)
{
    *governor = (Governor){.limit = KEYS[KEY_VOICES].max};
}

void governor_count(Governor *governor, double spent, double played, int voices)
{
    if (governor->fading > 0) {
        governor->fading -= played;
        return;
    }
    spent = governor->spent += spent;
    played = governor->played += played;
    if (played == 0 || (played < WINDOW_SECONDS && spent < played + BEHIND_SECONDS))
        return;
    double load = spent / played, limit = governor->limit;
    if (load > HIGH_LOAD)
        limit = MIN(limit, voices * AIMED_LOAD / load);
    else if (load < LOW_LOAD)
        limit *= MIN(AIMED_LOAD / load, GROWTH_MAX);
    *governor = (Governor){load, CLAMP(limit, VOICES_KEPT, KEYS[KEY_VOICES].max),
                           .fading = load > HIGH_LOAD ? FADE_SECONDS : 0};
}
