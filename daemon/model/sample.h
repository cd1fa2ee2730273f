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

enum {
    SAMPLE_CHANNELS_MAX = 64,
    SAMPLE_HISTORY = 1024, // how far back a folded index still reads the same
    PAGE_FRAMES = 8192,
};

// Values of Page.wanted that are not times.
#define PAGE_UNWANTED INT64_MIN
#define PAGE_LEAVING (INT64_MIN + 1)

typedef struct {
    _Atomic(float *) audio; // PAGE_FRAMES of each channel in turn, or NULL
    // When a voice last wanted it. Both threads change this by compare-and-swap, so a page is
    // either kept for a voice or dropped by the streamer, never both.
    _Atomic Frame wanted;
} Page;

// What a looping sample reads from `start` to `end`, in place of the file's own frames. From `end`
// on it reads as it did `period` frames earlier.
typedef struct {
    float *audio; // each channel in turn
    Frame start, end;
    Frame period;
    int laps; // the times that the file's loop goes round in one period
} Seam;

// After it has first reached its last frame, a loop goes on from its first, or goes back and forth,
// or goes only backwards.
typedef enum { LOOP_FORWARD, LOOP_PING_PONG, LOOP_BACKWARD } LoopKind;

typedef enum { B_FORMAT_NONE, B_FORMAT_FUMA, B_FORMAT_AMBIX } BFormat;

// A cue point.
typedef struct {
    Frame frame;
    char *name;
} Marker;

typedef struct Sample {
    // Commands, emitters and voices that hold it. The loader unloads only a sample with none.
    atomic_int users;

    // Valid from when the loader calls it ready, for as long as it has a user.
    int channels;
    Frame frames;
    Frame loop_start, loop_end; // the file's loop points, else its whole length
    bool is_streamed;

    // The rest is for the functions below, and for the loader.
    Frame direct_end[2]; // by `looping`: up to here an index is a place in `held`
    float *held;         // the first `held_frames` of each channel in turn: all, unless streamed
    Frame held_frames;
    Seam seam;
    Page *pages;
    atomic_int stream_holds;    // wanted pages and open files, which keep it loaded as users do
    _Atomic Frame frames_lost;  // from its end, where its file broke off as it streamed
    atomic_bool is_overwritten; // the version of the file that it streams from is gone
    atomic_bool is_incomplete;  // its file is cut short or damaged, as a half-made copy is
    LoopKind loop_kind;

    // What the file says of itself.
    uint32_t
        channel_mask; // as in WAV, with the channels in the order of its bits; 0 if it has none
    BFormat b_format;
    Marker *markers; // in order of time
    int marker_count;
} Sample;

typedef struct {
    Sample *sample;
    Frame page;
    Frame due; // when playback will reach it
} PageRequest;

// The audio thread's line to the streamer.
typedef struct {
    Queue requests; // of PageRequest
    // The start of the block that the audio thread is working on, stored with release order. It
    // holds no pointer into a page from one block to the next.
    _Atomic Frame now;
    int rate;
    atomic_bool is_live; // else each request is met before the audio thread reads on
} StreamLink;

static inline void sample_retain(Sample *sample)
{
    atomic_fetch_add_explicit(&sample->users, 1, memory_order_relaxed);
}

static inline void sample_release(Sample *sample)
{
    atomic_fetch_sub_explicit(&sample->users, 1, memory_order_release);
}

// The uncommon case of sample_window().
const float *sample_gather(const Sample *sample, int channel, bool looping, Frame first, int count,
                           float *scratch);

// `count` frames of one channel from index `first`: in place where they lie in one piece, else
// put together in `scratch`. A page that has not arrived reads as silence.
static inline const float *sample_window(const Sample *sample, int channel, bool looping,
                                         Frame first, int count, float *scratch)
{
    if (__builtin_expect(first >= 0 && first + count <= sample->direct_end[looping], true))
        return sample->held + channel * sample->held_frames + first;
    return sample_gather(sample, channel, looping, first, count, scratch);
}

// An address to prefetch before reading at `index`. It is a guess: never read from it.
static inline const float *sample_hint(const Sample *sample, int channel, bool looping, Frame index)
{
    const Seam *seam = &sample->seam;
    if (index >= 0 && index < sample->direct_end[looping])
        return sample->held + channel * sample->held_frames + index;
    if (looping && index >= seam->start && index < seam->end)
        return seam->audio + channel * (seam->end - seam->start) + (index - seam->start);
    return sample->held;
}

// A small index at which a looping sample reads as it does at `index`, for 1024 frames back too.
static inline Frame sample_fold(const Sample *sample, Frame index)
{
    Frame limit = sample->seam.end + SAMPLE_HISTORY;
    if (__builtin_expect(index < limit, true))
        return index;
    return limit - sample->seam.period + (index - limit) % sample->seam.period;
}

// The place in the file that a looping sample plays at `index`.
Frame sample_place(const Sample *sample, Frame index);

// For a streamed sample, once a segment: keeps the pages from `first` on in memory, and asks for
// those that playback at `speed` will soon reach. True if the next `count` frames have arrived.
bool sample_expect(Sample *sample, bool looping, Frame first, int count, float speed,
                   StreamLink *link);
