// What a file's channels are taken to be on one rig: by what the scene says, then by what the file
// says, and then by their number. All of this is real-time.
#pragma once

#include "daemon/dsp/panning/bed.h"
#include "daemon/model/sample.h"

enum { SPEAKER_ABSENT = -1, SPEAKER_DROPPED = -2 };

// In the order of the choices of `ambix`.
typedef enum { AMBIX_AUTO, AMBIX_YES, AMBIX_NO, AMBIX_FUMA } Ambix;

// What a player's `channels`, `speakers` and `ambix` say.
typedef struct {
    const int16_t *speakers; // those of the first of the two lists that it has, in order
    uint8_t count;
    bool is_by_channel; // they are from `channels`
    uint8_t ambix;      // an Ambix
} ChannelWishes;

typedef enum { PLAYED_AS_BED, PLAYED_AS_AMBIENCE, PLAYED_IN_PLACE } PlayedAs;

// An output's rig, and where its channels begin among those of all outputs.
typedef struct {
    const Rig *rig;
    int first;
    int model_first; // as in an OutputPlan
} RigSpan;

// `sample` is NULL for a live input.
Bed channels_choose_bed(const ChannelWishes *wishes, const Sample *sample, PlayedAs played,
                        RigSpan span);

static inline bool channel_is_dropped(const ChannelWishes *wishes, int channel)
{
    return wishes->is_by_channel &&
           (channel >= wishes->count || wishes->speakers[channel] == SPEAKER_DROPPED);
}

// In a BED_LISTED: the rig's speaker for a channel, or SPEAKER_ABSENT.
int channel_listed_speaker(const ChannelWishes *wishes, int channel, int channels, RigSpan span);
