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
    uint64_t early = 0, over = 0;
    bool may_end = emitter->parted && emitter->sample && !emitter->performance;
    emitter->near_outputs = 0;
    FOR_EACH_BIT (output, emitter->traits->outputs) {
        const Playhead *head = emitter_playhead(emitter, (int)output);
        if (head->wait > EARLY_TICKS * engine->segment && !emitter->performance)
            early |= bit_of(output);
        if (may_end && !head->is_looping && head->index >= emitter->sample->frames)
            over |= bit_of(output);
        else if (!hearings->each[output].is_away)
            emitter->near_outputs |= bit_of(output);
    }
    hearings->audible &= ~(early | over);
    if (hearings->audible && !(hearings->audible & bit_of(hearings->loudest)))
        hearings->loudest = __builtin_ctzll(hearings->audible);
    // Time alone changes these, so it must not come to rest.
    if (early || (may_end && emitter_has_an_end(emitter)))
        emitter->changed_at = engine->moment;
}
