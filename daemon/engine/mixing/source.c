#include "daemon/engine/mixing/source.h"

#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

static const double ONSET_SECONDS = 0.005;

// A stream must be this many segments ahead, so that a voice can fade out before it runs dry.
enum { STREAM_LEAD = 3 };

static int32_t fastest_step(const Playhead *head)
{
    return MAX(head->stride.step, head->next_step);
}

void source_choose_interpolator(const Engine *engine, Source *source)
{
    const Playhead *head = &source->playhead;
    bool is_plain =
        head->stride.step == UNIT_STEP && head->next_step == UNIT_STEP && !head->stride.fraction;
    source->interpolator =
        is_plain ? NULL : resampler_choose(engine->resampler, fastest_step(head));
}

bool source_check_stream(Engine *engine, Source *source, bool counts)
{
    const Playhead *head = &source->playhead;
    float speed = (float)fastest_step(head) / UNIT_STEP;
    int count = (int)(speed * STREAM_LEAD * engine->segment) + 2 * RESAMPLE_REACH_MAX;
    bool is_starved =
        !sample_expect(source->sample, head->is_looping, head->index - RESAMPLE_REACH_MAX, count,
                       speed, engine->config.streams);
    engine->voices.starved +=
        counts && is_starved && !source->is_starved && source->begin < engine->moment;
    source->is_starved = is_starved;
    return !is_starved;
}

// From a source's second block on, the mixer prefetches for it.
TEMPLATE void prefetch_first_block(const Source *source)
{
    const Playhead *head = &source->playhead;
    for (int channel = 0; source->sample && channel < source->channels; channel++) {
        const float *first = sample_hint(source->sample, channel, head->is_looping, head->index);
        for (int i = 0; i <= BLOCK_MAX; i += LINE_FLOATS)
            prefetch(first, i);
    }
}

void source_start(Engine *engine, Source *source, const Playhead *head, bool is_abrupt)
{
    source->playhead = *head;
    // The mixer reckons only within a segment of the playhead's time.
    if (engine->moment - head->at >= engine->segment)
        playhead_advance(&source->playhead, source->sample, engine->moment, engine->segment);
    head = &source->playhead;
    prefetch_first_block(source);
    source_choose_interpolator(engine, source);
    // A sound's own beginning needs no help, and a fade would dull its attack.
    bool is_at_beginning = source->sample && head->index <= 0;
    if (head->wait)
        source->begin = head->at + head->wait;
    if (is_abrupt || head->wait)
        source->onset_end =
            source->begin + (is_at_beginning ? 0 : (Frame)(ONSET_SECONDS * engine->config.rate));
}

bool source_is_spent(const Engine *engine, const Source *source)
{
    Frame index;
    playhead_stride(&source->playhead, engine->moment, &index);
    return source->sample && !source->playhead.is_looping &&
           index > source->sample->frames + RESAMPLE_REACH_MAX;
}
