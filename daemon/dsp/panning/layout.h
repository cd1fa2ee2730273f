// Which channels an output or a sound file has, and where each one stands. Places are in metres:
// x is rightward, y upward and z forward.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "daemon/base/vec3.h"

typedef enum {
    LAYOUT_MONO,
    LAYOUT_STEREO,
    LAYOUT_QUAD,
    LAYOUT_5_1,
    LAYOUT_7_1,
    LAYOUT_7_1_4,
    LAYOUT_BINAURAL,
    LAYOUT_AMBIX1,
    LAYOUT_AMBIX2,
    LAYOUT_AMBIX3,
    LAYOUT_CUSTOM,
} Layout;

enum { SPEAKERS_MAX = 128, LAYOUT_FILE_CHANNELS_MAX = 12 };

typedef struct {
    const char *name;
    Vec3 position;
    bool is_subwoofer;
} SpeakerPlace;

// What a channel is for, wherever its layout puts it.
typedef enum {
    ROLE_NONE,
    ROLE_LEFT,
    ROLE_RIGHT,
    ROLE_CENTRE,
    ROLE_LFE,
    ROLE_SURROUND_LEFT,
    ROLE_SURROUND_RIGHT,
    ROLE_REAR_LEFT,
    ROLE_REAR_RIGHT,
    ROLE_SIDE_LEFT,
    ROLE_SIDE_RIGHT,
    ROLE_TOP_FRONT_LEFT,
    ROLE_TOP_FRONT_RIGHT,
    ROLE_TOP_REAR_LEFT,
    ROLE_TOP_REAR_RIGHT,
    ROLE_LEFT_OF_CENTRE, // no named layout has these, but a file may
    ROLE_RIGHT_OF_CENTRE,
    ROLE_REAR_CENTRE,
    ROLE_TOP_CENTRE,
    ROLE_TOP_FRONT_CENTRE,
    ROLE_TOP_REAR_CENTRE,
    ROLES,
} Role;

typedef struct {
    Role role;
    Vec3 direction; // unit; zero for the LFE and for a spherical harmonic
} Channel;

const char *role_name(Role role);
Role role_from_name(const char *name);

// For any layout but LAYOUT_CUSTOM. Any channels past its own are subwoofers.
int layout_channels(Layout layout);
Channel layout_channel(Layout layout, int channel);

// A file's speakers are a WAV channel mask: a bit for each, in the order of its channels.
enum { MASK_SPEAKERS = 18, MASK_STEREO = 0x3, MASK_LFE = 0x8 };

// The mask that a file of so many channels has by custom, or 0.
uint32_t mask_for_count(int channels);
Role mask_role(uint32_t mask, int channel);
// With a mask of 0 the channels have no roles, and stand in a ring, clockwise from the front.
Channel mask_channel(uint32_t mask, int channel, int channels);

static inline bool layout_is_ambix(Layout layout)
{
    return layout >= LAYOUT_AMBIX1 && layout <= LAYOUT_AMBIX3;
}

// Degrees to the right of forward, and above the horizon.
Vec3 direction_from_angles(double azimuth, double elevation);
