// How signal processing divides time.
//
// Control values move once a *segment*, on a grid that depends on the sample rate alone. Audio is
// made in *blocks*, each of which lies within one segment. No result may depend on how a segment
// is cut into blocks: that is what makes the output the same at every period.
#pragma once

enum {
    QUANTUM = 16,    // blocks start and end on multiples of this: a whole number of any vector
    BLOCK_MAX = 256, // the most frames in a block
};

// The frames in a segment: the largest power of two that lasts at most 6 ms.
static inline int segment_frames(int rate)
{
    int frames = QUANTUM;
    while (frames * 2 * 1000 <= rate * 6)
        frames *= 2;
    return frames;
}

typedef struct {
    int first;   // the block's place in its segment
    int frames;  // its length
    int segment; // the segment's length
} Block;
