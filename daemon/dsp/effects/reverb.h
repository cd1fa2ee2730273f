// A dense, colourless reverb: a diffuser and a feedback delay network, each of 16 lines.
//
// Only making and freeing one are unfit for the audio thread.
#pragma once

#include "daemon/base/bands.h"
#include "daemon/dsp/effects/reverb_network.h"

enum { REVERB_OUTPUTS = REVERB_LINES * REVERB_GROUPS };

// Values outside these ranges are clamped.
typedef struct {
    float decay;    // the seconds to fall by 60 dB at 750 Hz, 0.1 to 30
    float damping;  // 0 to 1; at 1, the very highest frequencies decay five times as fast
    float predelay; // 0 to 0.5 seconds
    // For a banded reverb, in place of the first two. Bands that differ by much more than two to
    // one are drawn towards the middle one.
    float decays[BANDS];
    // From 0 to 0.6: how much shorter its delays are, as suits a short decay. Only a reset takes
    // this.
    float shrinkage;
} ReverbSettings;

typedef struct Reverb Reverb;

// NULL if there is no memory. It begins idle.
Reverb *reverb_new(int rate, SimdLevel level);
// The same, with a decay for each band. Each `variant`, from 1, has echoes of its own.
Reverb *reverb_new_banded(int rate, SimdLevel level, unsigned variant);
void reverb_free(Reverb *reverb);

// Takes the settings at once, and drops any tail. An idle reverb has none, and costs little.
void reverb_reset(Reverb *reverb, ReverbSettings settings);

// Makes it the same as another of its rate and variant, tail and all.
void reverb_copy(Reverb *reverb, const Reverb *from);

// Begins a segment: call it before the first block of each. Changes make no click and cut no tail.
void reverb_aim(Reverb *reverb, ReverbSettings settings);

// Adds a tail to each of the first `outputs` buffers. The tails are uncorrelated, and without
// damping each has the power of a white input. None has an offset. `in` is NULL for silence. Every
// buffer starts at the block's first frame.
void reverb_run(Reverb *reverb, const float *in, float *const *out, int outputs, Block block);

// Whether input and tail have stayed below -110 dB, so that it need not run until there is input.
// This changes only at the end of a segment.
bool reverb_is_idle(const Reverb *reverb);
