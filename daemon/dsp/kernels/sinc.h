// The design of Kaiser-windowed sincs, and of the default resampler's tables of them.
#pragma once

enum {
    SINC_PHASE_BITS = 6,
    SINC_PHASES = 1 << SINC_PHASE_BITS,
    SINC_GROUP = 8, // every length is a multiple of this
    SINC_TAPS_MIN = 24,
    SINC_TAPS_MAX = 160, // at speed 8
};

// A low-pass whose output lies `fraction` of a frame after tap `taps / 2 - 1`. The cut-off is in
// cycles a frame, and the rejection in dB. The gain at 0 Hz is 1, so that a change from one such
// filter to another leaves no step in the bass.
void sinc_design(double *weights, int taps, double cutoff, double fraction, double rejection);

// The length of the resampler's filter for speeds up to `speed`, from 1 to 8.
int sinc_taps(double speed);

// That filter, as SINC_PHASES rows. Row p makes the output that lies p / SINC_PHASES of a frame
// after tap sinc_taps() / 2 - 1. In a row, each group of weights is followed by what those weights
// gain on the way to the next phase. Release it with free(). NULL without memory.
float *sinc_table_new(double speed);

// Where a weight is in a table.
static inline int sinc_index(int taps, int phase, int tap)
{
    return 2 * (phase * taps + tap) - tap % SINC_GROUP;
}
