// A copy of all that is played, from whichever thread renders to the control thread. While it is
// off it costs one load a period. It never holds the renderer up: what finds no room is lost.
#pragma once

#include "daemon/base/queue.h"
#include "daemon/base/realtime.h"

// It begins as zeros.
typedef struct {
    atomic_bool is_on, is_capturing;
    int channels;
    Queue frames; // an item is one frame of every channel
} Tap;

// Does nothing unless it was turned on for `count` channels.
void tap_capture(Tap *tap, float *const *channels, int count, int frames) REALTIME;

// The rest is for the control thread.

// False if there is no memory. The number of channels may change only after tap_clear().
bool tap_turn_on(Tap *tap, int channels);
void tap_turn_off(Tap *tap);
void tap_clear(Tap *tap);

// Takes up to that many frames, interleaved, and returns how many there were.
int tap_read(Tap *tap, float *out, int frames);
