// A place in a sample and a speed, from which the place at any later time follows exactly. So an
// emitter that is not being mixed needs no work to keep time.
#pragma once

#include "daemon/dsp/kernels/resample.h"
#include "daemon/model/sample.h"

enum { UNIT_STEP = 1 << POSITION_BITS };

typedef struct {
    Frame at, index; // at that time it stood here, and `stride.fraction` beyond
    Stride stride;   // any acceleration lasts for the one segment that begins at `at`
    int32_t next_step;
    int32_t wait,
        lag; // frames of a start's flight: those that it has yet to stand still for, and all
    bool is_looping;
} Playhead;

static inline Playhead playhead_new(Frame at, Frame index, bool is_looping)
{
    return (Playhead){at, index, {.step = UNIT_STEP}, UNIT_STEP, .is_looping = is_looping};
}

// The stride from `time`, which lies in the same segment as `at`.
static inline Stride playhead_stride(const Playhead *head, Frame time, Frame *index)
{
    int64_t elapsed = time - head->at - head->wait,
            position = stride_position(head->stride, elapsed);
    *index = head->index + (position >> POSITION_BITS);
    return (Stride){position & (UNIT_STEP - 1),
                    (int32_t)(head->stride.step + elapsed * head->stride.accel),
                    head->stride.accel};
}

// `sample` is NULL for a live input.
static inline void playhead_advance(Playhead *head, const Sample *sample, Frame now, int segment)
{
    if (head->wait) {
        int32_t waited = now - head->at < head->wait ? (int32_t)(now - head->at) : head->wait;
        head->wait -= waited;
        head->at += waited;
    }
    if (now == head->at)
        return;
    if (head->stride.accel) {
        Frame ramp_end = now < head->at + segment ? now : head->at + segment;
        head->stride = playhead_stride(head, ramp_end, &head->index);
        head->at = ramp_end;
    }
    __int128 position = (__int128)(now - head->at) * head->next_step + head->stride.fraction;
    head->at = now;
    head->index += (Frame)(position >> POSITION_BITS);
    head->stride = (Stride){position & (UNIT_STEP - 1), head->next_step, 0};
    if (head->is_looping && sample)
        head->index = sample_fold(sample, head->index);
}

// At the start of a segment: reaches `step` by its end. A jump in speed would be a click.
static inline void playhead_steer(Playhead *head, int32_t step, int segment)
{
    if (step != head->next_step) {
        head->stride.accel = (step - head->stride.step) / segment;
        head->next_step = step;
    }
}

static inline void playhead_set_step(Playhead *head, int32_t step)
{
    head->stride.step = head->next_step = step;
    head->stride.accel = 0;
}
