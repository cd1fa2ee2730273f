// Vector base amplitude panning (Pulkki, 1997): a direction is a weighted sum of the corners of the
// triangle that holds it, and the weights are the gains.
#pragma once

#include "daemon/dsp/panning/layout.h"

typedef struct Vbap Vbap;

// The triangle that a source was last in, which saves searching for it. 0 will do to begin with.
typedef unsigned PanHint;

// Channels with no direction are left silent. At least one must have a direction.
Vbap *vbap_new(const Channel *channels, int count);
void vbap_free(Vbap *vbap);

// Real-time. The gains have a power of 1.
void vbap_pan(const Vbap *vbap, const float direction[3], PanHint *hint, float *gains);

// Sound from above or below a ring of speakers comes from them all, through a phantom. These are
// that phantom's gains, or NULL if the rig has none so wide that it pays to mix it apart.
const float *vbap_ring(const Vbap *vbap);
// As vbap_pan(), but the ring's share is returned, and left out of the gains.
float vbap_pan_beside_ring(const Vbap *vbap, const float direction[3], PanHint *hint, float *gains);
