// The output's channels, and the law that pans a point among them.
#pragma once

#include <glib.h>

#include "daemon/dsp/panning/dbap.h"
#include "daemon/dsp/panning/gains.h"
#include "daemon/dsp/panning/layout.h"
#include "daemon/dsp/panning/vbap.h"

typedef struct {
    Layout layout;
    int count;
    int main_count;              // of the channels that are neither an LFE nor a subwoofer
    uint8_t mains[SPEAKERS_MAX]; // those channels, in order
    bool has_subwoofer;          // which has ROLE_LFE, but takes the others' lows too
    Vbap *vbap;                  // for a layout of speakers, but for stereo, which has its own law
    Dbap *dbap;                  // if the speakers stand in the world
    Channel channels[SPEAKERS_MAX]; // under DBAP, as seen from the middle of the rig
    Vec3 places[SPEAKERS_MAX];
    char *names[SPEAKERS_MAX];
    float everywhere[SPEAKERS_MAX]; // equal shares for all but the LFE
} Rig;

// A named layout of speakers is joined by the subwoofers in `custom`, unless those belong to
// another rig that is there too. On failure there is nothing to clear.
bool rig_init(Rig *rig, Layout layout, bool is_dbap, const SpeakerPlace *custom, int count,
              GError **error);
void rig_clear(Rig *rig);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

// The first channel with this role, or -1.
int rig_find(const Rig *rig, Role role);

// Real-time. Pans by direction, on a DBAP rig too.
void rig_pan(const Rig *rig, const float direction[3], float spread, PanHint *hint, float *gains);
// The same for a point that does not move. Headphones count as stereo.
void rig_pan_towards(const Rig *rig, Vec3 direction, float *gains);

static inline void rig_pan_stereo(const float direction[3], float spread, float *gains)
{
    float half = direction[0] * (1 - spread) / 2;
    gains[0] = quarter_sine(0.5F - half);
    gains[1] = quarter_sine(0.5F + half);
}
