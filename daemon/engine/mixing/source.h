// A source: a playhead on a sample, or a live input. It is read and resampled once, however many
// paths carry it.
#pragma once

#include "daemon/dsp/kernels/block.h"
#include "daemon/engine/engine.h"
#include "daemon/engine/playhead.h"

typedef struct {
    Sample *sample;                   // NULL for a live input
    const Interpolator *interpolator; // NULL while the sample's own frames will do
    Playhead playhead;
    Frame begin, onset_end; // it is silent before the first, and fades in until the second
    uint8_t channels, input, path_count;
    bool is_starved;
} Source;

// Starts it at that place. If it `is_abrupt`, nothing else will fade it in.
void source_start(Engine *engine, Source *source, const Playhead *head, bool is_abrupt);

void source_choose_interpolator(const Engine *engine, Source *source);

// Begins a segment at that place.
static inline void source_follow(const Engine *engine, Source *source, const Playhead *head)
{
    bool is_same_speed = head->stride.step == source->playhead.stride.step &&
                         head->next_step == source->playhead.next_step;
    source->playhead = *head;
    if (!is_same_speed)
        source_choose_interpolator(engine, source);
}

bool source_check_stream(Engine *engine, Source *source, bool counts);

// Once a segment. False while its stream has run dry; it keeps its place in time meanwhile. If it
// `counts`, that goes into /status/starved.
static inline bool source_is_ready(Engine *engine, Source *source, bool counts)
{
    return !source->sample || !source->sample->is_streamed ||
           source_check_stream(engine, source, counts);
}

// Whether all that it has left is silence.
bool source_is_spent(const Engine *engine, const Source *source);
