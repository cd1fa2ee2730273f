// OSC packets in a stream of bytes: each after its length (OSC 1.0), or in SLIP (OSC 1.1).
#pragma once

#include "protocol/error.h"

typedef enum { FRAMING_UNKNOWN, FRAMING_LENGTH, FRAMING_SLIP } Framing;
typedef enum { FRAME_PARTIAL, FRAME_WHOLE, FRAME_REFUSED } FrameStatus;

typedef struct {
    Framing framing;    // the stream's first byte decides
    GByteArray *packet; // after FRAME_WHOLE and until the next call; never empty then
    bool is_whole;
    bool is_escaped;
    int length_bytes; // how many of the prefix's four have come
    size_t length;
} Deframer;

void deframer_init(Deframer *deframer);
void deframer_clear(Deframer *deframer);

// Moves `*bytes` on to the end of the next packet, or to `end`. A refused stream is beyond repair.
FrameStatus deframer_take(Deframer *deframer, const guint8 **bytes, const guint8 *end,
                          GError **error);

void framing_append(GByteArray *out, Framing framing, const guint8 *packet, size_t size);
