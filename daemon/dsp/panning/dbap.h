// Distance-based amplitude panning (Lossius and others, 2009), for rooms with no best seat: a
// speaker's gain falls by 6 dB each time that its distance from the source doubles.
#pragma once

#include "daemon/dsp/panning/layout.h"

typedef struct Dbap Dbap;

// Channels with no direction are left silent. `middle` is any place among the speakers.
// For g_free().
Dbap *dbap_new(const Channel *channels, const Vec3 *places, int count, Vec3 middle);

// Real-time. The gains have a power of 1.
void dbap_pan(const Dbap *dbap, Vec3 place, float size, float *gains);
