#include "daemon/engine/rooms/flight.h"

#include "daemon/engine/state.h"

static const float LONGEST_SECONDS = 120;

// A voice that comes this many segments early has its whole gain by the time that its sound begins.
enum { EARLY_TICKS = FADE_TICKS + 1 };

int32_t flight_frames(const Engine *engine, const Hearing *hearing)
{
    const MotionScale *scale = &engine->view.scale;
    return (int32_t)lrintf(MIN(hearing->distance / scale->speed_of_sound, LONGEST_SECONDS) *
                           scale->rate);
}

void flight_begin(Engine *engine, Emitter *emitter, const Hearings *hearings)
{
    const EmitterTraits *traits = emitter->traits;
    Playhead *lead = &emitter->playhead;
    // A live input has no start to wait for.
    if (!emitter->sample)
        return;
    lead->wait = lead->lag = flight_frames(engine, &hearings->each[traits->lead_output]);
    emitter->is_in_flight = true;
    emitter->parted = 0;
    FOR_EACH_BIT (output, traits->outputs) {
        int32_t frames = flight_frames(engine, &hearings->each[output]);
        if (frames == lead->lag)
            continue;
        Playhead *own = &emitter->own_playheads[output];
        *own = *lead;
        own->wait = own->lag = frames;
        emitter->parted |= bit_of(output);
    }
}

void flight_hold_back(Engine *engine, Emitter *emitter, Hearings *hearings)
{
    uint64_t far = 0;
    FOR_EACH_BIT (output, emitter->traits->outputs)
        if (emitter_playhead(emitter, (int)output)->wait > EARLY_TICKS * engine->segment)
            far |= bit_of(output);
    hearings->audible &= ~far;
    if (hearings->audible && far & bit_of(hearings->loudest))
        hearings->loudest = __builtin_ctzll(hearings->audible);
    emitter->is_in_flight = far;
    emitter->changed_at = engine->moment;
}
