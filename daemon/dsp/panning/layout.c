#include "daemon/dsp/panning/layout.h"

#include <stddef.h>
#include <strings.h>

// Degrees to the right and up, as in ITU-R BS.2051.
static const double ANGLES[ROLES][2] = {
    [ROLE_LEFT] = {-30, 0},
    [ROLE_RIGHT] = {30, 0},
    [ROLE_SURROUND_LEFT] = {-110, 0},
    [ROLE_SURROUND_RIGHT] = {110, 0},
    [ROLE_REAR_LEFT] = {-135, 0},
    [ROLE_REAR_RIGHT] = {135, 0},
    [ROLE_SIDE_LEFT] = {-90, 0},
    [ROLE_SIDE_RIGHT] = {90, 0},
    [ROLE_TOP_FRONT_LEFT] = {-45, 30},
    [ROLE_TOP_FRONT_RIGHT] = {45, 30},
    [ROLE_TOP_REAR_LEFT] = {-135, 30},
    [ROLE_TOP_REAR_RIGHT] = {135, 30},
    [ROLE_LEFT_OF_CENTRE] = {-15, 0},
    [ROLE_RIGHT_OF_CENTRE] = {15, 0},
    [ROLE_REAR_CENTRE] = {180, 0},
    [ROLE_TOP_CENTRE] = {0, 90},
    [ROLE_TOP_FRONT_CENTRE] = {0, 30},
    [ROLE_TOP_REAR_CENTRE] = {180, 30},
};

static const Role BIT_ROLES[MASK_SPEAKERS] = {
    ROLE_LEFT,
    ROLE_RIGHT,
    ROLE_CENTRE,
    ROLE_LFE,
    ROLE_REAR_LEFT,
    ROLE_REAR_RIGHT,
    ROLE_LEFT_OF_CENTRE,
    ROLE_RIGHT_OF_CENTRE,
    ROLE_REAR_CENTRE,
    ROLE_SIDE_LEFT,
    ROLE_SIDE_RIGHT,
    ROLE_TOP_CENTRE,
    ROLE_TOP_FRONT_LEFT,
    ROLE_TOP_FRONT_CENTRE,
    ROLE_TOP_FRONT_RIGHT,
    ROLE_TOP_REAR_LEFT,
    ROLE_TOP_REAR_CENTRE,
    ROLE_TOP_REAR_RIGHT,
};

enum { MASK_CENTRE = 0x4, MASK_REARS = 0x30, MASK_SIDES = 0x600, MASK_QUAD = 0x33 };

static const int COUNTS[] = {
    [LAYOUT_MONO] = 1,   [LAYOUT_STEREO] = 2,  [LAYOUT_QUAD] = 4,     [LAYOUT_5_1] = 6,
    [LAYOUT_7_1] = 8,    [LAYOUT_7_1_4] = 12,  [LAYOUT_BINAURAL] = 2, [LAYOUT_AMBIX1] = 4,
    [LAYOUT_AMBIX2] = 9, [LAYOUT_AMBIX3] = 16,
};

const char *role_name(Role role)
{
    static const char *const names[ROLES] = {
        [ROLE_NONE] = "",
        [ROLE_LEFT] = "left",
        [ROLE_RIGHT] = "right",
        [ROLE_CENTRE] = "centre",
        [ROLE_LFE] = "lfe",
        [ROLE_SURROUND_LEFT] = "surround_left",
        [ROLE_SURROUND_RIGHT] = "surround_right",
        [ROLE_REAR_LEFT] = "rear_left",
        [ROLE_REAR_RIGHT] = "rear_right",
        [ROLE_SIDE_LEFT] = "side_left",
        [ROLE_SIDE_RIGHT] = "side_right",
        [ROLE_TOP_FRONT_LEFT] = "top_front_left",
        [ROLE_TOP_FRONT_RIGHT] = "top_front_right",
        [ROLE_TOP_REAR_LEFT] = "top_rear_left",
        [ROLE_TOP_REAR_RIGHT] = "top_rear_right",
        [ROLE_LEFT_OF_CENTRE] = "left_of_centre",
        [ROLE_RIGHT_OF_CENTRE] = "right_of_centre",
        [ROLE_REAR_CENTRE] = "rear_centre",
        [ROLE_TOP_CENTRE] = "top_centre",
        [ROLE_TOP_FRONT_CENTRE] = "top_front_centre",
        [ROLE_TOP_REAR_CENTRE] = "top_rear_centre",
    };
    return names[role];
}

Role role_from_name(const char *name)
{
    for (Role role = ROLE_NONE; role < ROLES; role++)
        if (!strcasecmp(name, role_name(role)))
            return role;
    return ROLE_NONE;
}

Vec3 direction_from_angles(double azimuth, double elevation)
{
    double turn = azimuth * M_PI / 180, rise = elevation * M_PI / 180;
    return (Vec3){sin(turn) * cos(rise), sin(rise), cos(turn) * cos(rise)};
}

int layout_channels(Layout layout)
{
    return COUNTS[layout];
}

Channel layout_channel(Layout layout, int channel)
{
    if (channel >= COUNTS[layout])
        return (Channel){.role = ROLE_LFE};
    if (layout_is_ambix(layout))
        return (Channel){.role = ROLE_NONE};
    if (layout == LAYOUT_BINAURAL)
        return (Channel){channel ? ROLE_RIGHT : ROLE_LEFT, {channel ? 1 : -1, 0, 0}};
    return mask_channel(mask_for_count(COUNTS[layout]), channel, COUNTS[layout]);
}

uint32_t mask_for_count(int channels)
{
    static const uint32_t masks[LAYOUT_FILE_CHANNELS_MAX + 1] = {
        [1] = MASK_CENTRE, [2] = MASK_STEREO, [3] = 0x7,   [4] = MASK_QUAD,
        [5] = 0x37,        [6] = 0x3F,        [8] = 0x63F, [12] = 0x2D63F,
    };
    return channels <= LAYOUT_FILE_CHANNELS_MAX ? masks[channels] : 0;
}

Role mask_role(uint32_t mask, int channel)
{
    uint32_t rest = mask;
    for (int i = 0; i < channel; i++)
        rest &= rest - 1;
    if (!rest)
        return ROLE_NONE;
    // Programs differ on whether the surrounds of 5.1 are its rear pair or its side pair.
    uint32_t bit = rest & -rest;
    Role role = BIT_ROLES[__builtin_ctz(bit)];
    bool has_one_pair = !(mask & MASK_REARS) || !(mask & MASK_SIDES);
    if (bit & (MASK_REARS | MASK_SIDES) && has_one_pair && mask & MASK_CENTRE)
        return ANGLES[role][0] < 0 ? ROLE_SURROUND_LEFT : ROLE_SURROUND_RIGHT;
    return role;
}

Channel mask_channel(uint32_t mask, int channel, int channels)
{
    Role role = mask_role(mask, channel);
    if (role == ROLE_NONE)
        return (Channel){role, direction_from_angles(360.0 * channel / channels, 0)};
    if (role == ROLE_LFE)
        return (Channel){role};
    double azimuth = mask == MASK_QUAD && channel < 2 ? 90 * channel - 45 : ANGLES[role][0];
    return (Channel){role, direction_from_angles(azimuth, ANGLES[role][1])};
}
