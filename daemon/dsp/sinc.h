// The design of the default resampler's filters: Kaiser-windowed sincs.
#pragma once

enum {
    SINC_PHASE_BITS = 6,
    SINC_PHASES = 1 << SINC_PHASE_BITS,
    SINC_TAPS_MIN = 24,
};

// The length of the filter for speeds up to `speed`, which is 1 or more.
int sinc_taps(double speed);

// That filter, as SINC_PHASES + 1 rows, each padded with zeros to `width`. Row p makes the output
// that lies p / SINC_PHASES of a frame after tap sinc_taps() / 2 - 1. Release it with free(). NULL
// without memory.
float *sinc_table_new(double speed, int width);
