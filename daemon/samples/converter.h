// Reads any stretch of an interleaved signal at another rate, as planar frames.
//
// Frame 0 of the result is frame 0 of the source, and a frame has the same value wherever the
// reading began. That is what lets a streamed file match one that was converted whole.
#pragma once

#include <stdbool.h>

#include "daemon/base/realtime.h"

// So many frames of the source become so many of the result.
typedef struct {
    Frame from, to;
} Ratio;

// In lowest terms.
Ratio ratio_new(Frame from, Frame to);
// A number of source frames as the nearest number of converted ones.
Frame ratio_apply(Ratio ratio, Frame frames);
// The source frames on either side of an instant that affect its converted value.
Frame ratio_reach(Ratio ratio);

// Must give frames for any `first`, a negative one too.
typedef void SourceReader(void *source, Frame first, Frame count, float *interleaved);

typedef struct Converter Converter;

Converter *converter_new(Ratio ratio, int channels, SourceReader *read, void *source);
// Has converter_free() free the source too.
void converter_own_source(Converter *converter, void (*free_source)(void *));
void converter_free(Converter *converter);

// Writes `count` frames of each channel, `stride` apart. It is quickest to go on from the end of
// the last reading. False if there is no memory.
bool converter_read(Converter *converter, Frame first, Frame count, float *planar, Frame stride);
