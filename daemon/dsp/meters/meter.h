// A loudness meter on a playing output. The audio thread only copies its frames to a queue.
#pragma once

#include "daemon/dsp/meters/loudness.h"

typedef struct Meter Meter;

// If it `is_live`, a thread of its own measures. Otherwise meter_catch_up() must, at least once
// for each second of sound.
Meter *meter_new(const Rig *rig, int rate, bool is_live, GError **error);
void meter_free(Meter *meter);

// Real-time. `frames` is a multiple of QUANTUM. What finds the queue full goes unmeasured.
void meter_take(Meter *meter, float *const *channels, int frames);

// These two are for one other thread. They never wait for a live meter's.
void meter_catch_up(Meter *meter);
LoudnessReading meter_read(Meter *meter);
