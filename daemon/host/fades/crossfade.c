#include "daemon/host/fades/crossfade.h"

#include <math.h>

// The speakers' delays and the plug-ins' latency add to the warm-up.
static const double WARM_UP_SECONDS = 0.03, CROSSFADE_SECONDS = 0.1;

Crossfade crossfade_new(Engine *old, Engine *new, int rate)
{
    engine_await_tails(new);
    return (Crossfade){old, new, rate, engine_clock(new)};
}

static bool is_warm_at(const Crossfade *crossfade, Frame frame)
{
    int latency = 0;
    for (int output = 0; output < engine_output_count(crossfade->new); output++)
        latency = MAX(latency, engine_latency(crossfade->new, output));
    return frame >= crossfade->warm_up_began + engine_delay_frames(crossfade->new) + latency +
                        llround(WARM_UP_SECONDS * crossfade->rate);
}

Fade crossfade_next(const Crossfade *crossfade, bool may_begin) REALTIME
{
    bool is_ready = crossfade->tails_taken == engine_output_count(crossfade->new) &&
                    is_warm_at(crossfade, engine_played(crossfade->new));
    bool moves = crossfade->crossed > 0 || (is_ready && may_begin);
    return (Fade){crossfade->crossed,
                  moves ? (float)(1 / (CROSSFADE_SECONDS * crossfade->rate)) : 0};
}

// A period takes those of one output, to spread the work. They need a warm-up too, to pass through
// the speakers' delays.
static void take_tails(Crossfade *crossfade)
{
    while (crossfade->tails_taken < engine_output_count(crossfade->new))
        if (engine_take_tails(crossfade->new, crossfade->tails_taken++, crossfade->old)) {
            crossfade->warm_up_began = engine_clock(crossfade->new);
            return;
        }
}

void crossfade_end(Crossfade *crossfade) REALTIME
{
    while (crossfade->tails_taken < engine_output_count(crossfade->new))
        engine_take_tails(crossfade->new, crossfade->tails_taken++, NULL);
}

void crossfade_advance(Crossfade *crossfade, Fade next, int frames) REALTIME
{
    crossfade->crossed = fade_after(next, frames).place;
    // Once it is warm, its own sounds have found their reverbs.
    if (crossfade->tails_taken || is_warm_at(crossfade, engine_played(crossfade->new) - frames))
        take_tails(crossfade);
}
