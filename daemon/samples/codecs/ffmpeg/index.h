// What one pass over a track's packets tells, without decoding them: which of their frames are
// sound and which are the encoder's padding, and where decoding can begin. FFmpeg's own lengths are
// estimates, and its seeks land near a time, not on a frame.
//
// Places here count every frame of every packet.
#pragma once

#include "daemon/samples/codecs/codec.h"
#include "daemon/samples/codecs/ffmpeg/track.h"

// A packet that can be found again.
typedef struct {
    int64_t position, time; // the container's
    int size;
    Frame first; // the first frame that a decoder gives if it begins with this packet
} Landmark;

typedef struct {
    int channels, rate;
    uint32_t channel_mask;
    Frame usual_frames; // of a packet
    GArray *sound;      // of Span, in order
    GArray *landmarks;  // in order, from the first packet
    Frame frames;       // of sound
    Flaw flaw;
} Index;

// The bytes hold an Index. NULL if no packet can be decoded. This reads the track to its end.
GBytes *index_new(Track *track, RawFile *file);

// Vorbis makes no sound from the first packet that it is given.
bool index_needs_primer(const Track *track);
