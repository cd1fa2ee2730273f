// The size of a pair of filters, from the measurements to the mix.
#pragma once

enum {
    EARS = 2,                           // left, then right
    HRTF_TAP_GROUP = 32,                // every length is a multiple of this
    HRTF_TAPS_MAX = 128,                // filters last 0.67 ms, up to 192 kHz
    FIELD_TAPS_MAX = 2 * HRTF_TAPS_MAX, // a field's hold the delay between the ears too
};
