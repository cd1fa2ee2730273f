// What a sound file says of itself, in the same terms for every format. Places are in the file's
// own frames.
#pragma once

#include <glib.h>

#include "daemon/model/sample.h"

enum { MARKERS_MAX = 1024, MARKER_NAME_MAX = 255 };

typedef struct {
    Frame start, end;
} Span;

typedef struct {
    Span span;
    LoopKind kind;
} Loop;

typedef struct {
    Loop loop;         // an end of 0 is the file's
    Frame loop_length; // from a tag, in place of the end

    uint32_t channel_mask;
    BFormat b_format;
    // If the file has its channels in another order than WAV's: the one that is each of WAV's.
    bool is_reordered;
    uint8_t sources[SAMPLE_CHANNELS_MAX];

    GArray *markers; // of Marker, or NULL
} Metadata;

void metadata_clear(Metadata *metadata);

// Takes what it knows of a tag: loop points, a channel mask, or a chapter.
void metadata_read_tag(Metadata *metadata, const char *key, const char *value, int rate);
// The same, for the KEY=value of a Vorbis comment.
void metadata_read_comment(Metadata *metadata, const char *comment, size_t length, int rate);

// Each channel's speaker is given as its bit of a WAV channel mask. They are ignored unless every
// channel has one of its own.
void metadata_set_speakers(Metadata *metadata, const uint32_t *speakers, int channels);

// One with no name is named by its number, from 1.
void metadata_add_marker(Metadata *metadata, Frame frame, const char *name);
