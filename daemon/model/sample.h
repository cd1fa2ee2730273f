// A sound file's audio at the server's rate, as the audio thread reads it.
//
// A short file is held whole. A long one is a table of pages, which the streamer fills as the
// audio thread asks for them. Both are read in the same way, by frame index.
//
// A looping sample is read as one endless signal: its beginning, then its loop over and over.
// Before index 0, and after the end of one that does not loop, there is silence.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "daemon/base/queue.h"
#include "daemon/base/realtime.h"

enum { SAMPLE_CHANNELS_MAX = 16 };

typedef struct Sample {
    // Commands, emitters and voices that hold it. The loader unloads only a sample with none.
    atomic_int users;

    // Valid from when the loader calls it ready, for as long as it has a user.
    int channels;
    Frame frames;
    Frame loop_start, loop_end; // the file's loop points, else its whole length
    bool is_streamed;
} Sample;

// The audio thread's line to the streamer.
typedef struct {
    Queue requests;
    // The start of the block that the audio thread is working on, stored with release order. It
    // holds no pointer into a page from one block to the next.
    _Atomic Frame now;
    int rate;
} StreamLink;

static inline void sample_retain(Sample *sample)
{
    atomic_fetch_add_explicit(&sample->users, 1, memory_order_relaxed);
}

static inline void sample_release(Sample *sample)
{
    atomic_fetch_sub_explicit(&sample->users, 1, memory_order_release);
}

// `count` frames of one channel from index `first`: in place where they lie in one piece, else
// put together in `scratch`. A page that has not arrived reads as silence.
const float *sample_window(const Sample *sample, int channel, bool looping, Frame first, int count,
                           float *scratch);

// A small index at which a looping sample reads as it does at `index`, for 1024 frames back too.
Frame sample_fold(const Sample *sample, Frame index);

// The place in the file that a looping sample plays at `index`.
Frame sample_place(const Sample *sample, Frame index);

// For a streamed sample, once a segment: keeps the pages from `first` on in memory, and asks for
// those that playback at `speed` will soon reach. True if the next `count` frames have arrived.
bool sample_expect(Sample *sample, bool looping, Frame first, int count, float speed,
                   StreamLink *link);
