#include "daemon/dsp/panning/layout.h"

#include <stddef.h>
#include <strings.h>

typedef struct {
    Role role;
    double azimuth, elevation;
} Post;

static const Post mono[] = {{ROLE_CENTRE, 0, 0}};
static const Post ears[] = {{ROLE_LEFT, -90, 0}, {ROLE_RIGHT, 90, 0}};

static const Post quad[] = {
    {ROLE_LEFT, -45, 0},
    {ROLE_RIGHT, 45, 0},
    {ROLE_REAR_LEFT, -135, 0},
    {ROLE_REAR_RIGHT, 135, 0},
};

static const Post five[] = {
    {ROLE_LEFT, -30, 0}, {ROLE_RIGHT, 30, 0},           {ROLE_CENTRE, 0, 0},
    {ROLE_LFE, 0, 0},    {ROLE_SURROUND_LEFT, -110, 0}, {ROLE_SURROUND_RIGHT, 110, 0},
};

static const Post seven[] = {
    {ROLE_LEFT, -30, 0},
    {ROLE_RIGHT, 30, 0},
    {ROLE_CENTRE, 0, 0},
    {ROLE_LFE, 0, 0},
    {ROLE_REAR_LEFT, -135, 0},
    {ROLE_REAR_RIGHT, 135, 0},
    {ROLE_SIDE_LEFT, -90, 0},
    {ROLE_SIDE_RIGHT, 90, 0},
    {ROLE_TOP_FRONT_LEFT, -45, 30},
    {ROLE_TOP_FRONT_RIGHT, 45, 30},
    {ROLE_TOP_REAR_LEFT, -135, 30},
    {ROLE_TOP_REAR_RIGHT, 135, 30},
};

// A smaller layout takes the first posts of a larger one.
static const struct {
    int channels;
    const Post *posts;
} layouts[] = {
    [LAYOUT_MONO] = {1, mono},     [LAYOUT_STEREO] = {2, five}, [LAYOUT_QUAD] = {4, quad},
    [LAYOUT_5_1] = {6, five},      [LAYOUT_7_1] = {8, seven},   [LAYOUT_7_1_4] = {12, seven},
    [LAYOUT_BINAURAL] = {2, ears}, [LAYOUT_AMBIX1] = {4, NULL}, [LAYOUT_AMBIX2] = {9, NULL},
    [LAYOUT_AMBIX3] = {16, NULL},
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
    return layouts[layout].channels;
}

Channel layout_channel(Layout layout, int channel)
{
    if (!layouts[layout].posts)
        return (Channel){.role = ROLE_NONE};
    Post post = layouts[layout].posts[channel];
    if (post.role == ROLE_LFE)
        return (Channel){.role = ROLE_LFE};
    return (Channel){post.role, direction_from_angles(post.azimuth, post.elevation)};
}

Channel layout_file_channel(int channel, int channels)
{
    // 3.0 and 5.0 are 5.1 with channels left out.
    if (channels == 3 || channels == 5)
        return layout_channel(LAYOUT_5_1, channel < 3 ? channel : channel + 1);
    for (Layout layout = LAYOUT_MONO; layout <= LAYOUT_7_1_4; layout++)
        if (layout_channels(layout) == channels)
            return layout_channel(layout, channel);
    return (Channel){ROLE_NONE, direction_from_angles(360.0 * channel / channels, 0)};
}
