#include "daemon/dsp/panning/bed.h"

#include "daemon/dsp/panning/gains.h"

static const float HALF_POWER = M_SQRT1_2;

// On a custom rig a channel takes one speaker if it is this near, rather than a blur of several.
static const double NEAR_ENOUGH = 0.85; // the cosine of 32 degrees
static const double OFF_CENTRE = 0.1;   // the sine of 6 degrees

// Where a channel goes when its own speaker is missing: to a stand-in, at full gain, or else down a
// step towards mono. The steps from 5.1 down are those of ITU-R BS.775.
static const struct {
    Role stand_ins[2], step;
} folds[ROLES] = {
    [ROLE_LEFT] = {.step = ROLE_CENTRE},
    [ROLE_RIGHT] = {.step = ROLE_CENTRE},
    [ROLE_SURROUND_LEFT] = {{ROLE_SIDE_LEFT, ROLE_REAR_LEFT}, ROLE_LEFT},
    [ROLE_SURROUND_RIGHT] = {{ROLE_SIDE_RIGHT, ROLE_REAR_RIGHT}, ROLE_RIGHT},
    [ROLE_REAR_LEFT] = {{ROLE_SURROUND_LEFT}, ROLE_LEFT},
    [ROLE_REAR_RIGHT] = {{ROLE_SURROUND_RIGHT}, ROLE_RIGHT},
    [ROLE_SIDE_LEFT] = {{ROLE_SURROUND_LEFT, ROLE_REAR_LEFT}, ROLE_LEFT},
    [ROLE_SIDE_RIGHT] = {{ROLE_SURROUND_RIGHT, ROLE_REAR_RIGHT}, ROLE_RIGHT},
    [ROLE_TOP_FRONT_LEFT] = {.step = ROLE_LEFT},
    [ROLE_TOP_FRONT_RIGHT] = {.step = ROLE_RIGHT},
    [ROLE_TOP_REAR_LEFT] = {.step = ROLE_REAR_LEFT},
    [ROLE_TOP_REAR_RIGHT] = {.step = ROLE_REAR_RIGHT},
};

static int find_stand_in(const Rig *rig, Role role)
{
    int speaker = rig_find(rig, role);
    for (int i = 0; i < 2 && speaker < 0; i++)
        speaker = rig_find(rig, folds[role].stand_ins[i]);
    return speaker;
}

static void fold_down(const Rig *rig, Role role, float *gains)
{
    float gain = 1;
    while (find_stand_in(rig, role) < 0 && role != ROLE_CENTRE) {
        role = folds[role].step;
        gain *= HALF_POWER;
    }
    int speaker = find_stand_in(rig, role);
    if (speaker >= 0)
        gains[speaker] = gain;
    else
        gains[rig_find(rig, ROLE_LEFT)] = gains[rig_find(rig, ROLE_RIGHT)] = gain * HALF_POWER;
}

float bed_mono_share(int channel, int channels)
{
    Role role = layout_file_channel(channel, channels).role;
    if (role == ROLE_NONE)
        return 1 / sqrtf(channels);
    float gain = role != ROLE_LFE;
    for (; folds[role].step != ROLE_NONE; role = folds[role].step)
        gain *= HALF_POWER;
    return gain;
}

static int side_of(Vec3 direction)
{
    return (direction.x > OFF_CENTRE) - (direction.x < -OFF_CENTRE);
}

// The nearest speaker on the same side, or -1.
static int find_near(const Rig *rig, Vec3 direction)
{
    int nearest = -1;
    double best = NEAR_ENOUGH;
    for (int i = 0; i < rig->count; i++) {
        Vec3 speaker = rig->channels[i].direction;
        if (side_of(speaker) == side_of(direction) && vec3_dot(speaker, direction) > best) {
            best = vec3_dot(speaker, direction);
            nearest = i;
        }
    }
    return nearest;
}

static void pan_towards(const Rig *rig, Vec3 direction, float *gains)
{
    float towards[] = {direction.x, direction.y, direction.z};
    if (rig->layout == LAYOUT_BINAURAL)
        rig_pan_stereo(towards, 0, gains);
    else
        rig_pan(rig, towards, 0, &(PanHint){0}, gains);
}

static void route_direct(const Rig *rig, int channel, int channels, float *gains)
{
    Channel source = layout_file_channel(channel, channels);
    bool is_custom = rig->layout == LAYOUT_CUSTOM, is_field = layout_is_ambix(rig->layout);
    int speaker = rig_find(rig, source.role);
    if (source.role == ROLE_NONE && channels <= rig->count && !is_field)
        speaker = channel;
    else if (speaker < 0 && is_custom)
        speaker = find_near(rig, source.direction);

    if (speaker >= 0)
        gains[speaker] = 1;
    else if (source.role == ROLE_LFE)
        return; // downmixes leave it out
    else if (source.role == ROLE_NONE || is_custom || is_field)
        pan_towards(rig, source.direction, gains);
    else
        fold_down(rig, source.role, gains);
}

// `side` is -1 for a left channel, 1 for a right one and 0 for mono. Speakers 30 degrees or more to
// one side play that side's channel alone.
static void route_surrounding(const Rig *rig, int side, float *gains)
{
    if (layout_is_ambix(rig->layout)) {
        rig_pan(rig, (float[]){side, 0, 0}, side == 0, &(PanHint){0}, gains);
        return;
    }
    for (int i = 0; i < rig->count; i++) {
        double share = 0.5 + side * rig->channels[i].direction.x;
        gains[i] = share > 1e-9 ? rig->everywhere[i] * sqrt(fmin(share, 1)) : 0;
    }
    if (gains_power(gains, rig->count) == 0)
        memcpy(gains, rig->everywhere, rig->count * sizeof *gains);
    gains_normalise(gains, rig->count);
}

void bed_route(const Rig *rig, BedKind kind, int channel, int channels, float *gains)
{
    gains_clear(gains, rig->count);
    if (rig->count == 1)
        gains[0] = bed_mono_share(channel, channels);
    else if (kind == BED_SURROUNDING && channels <= 2 && rig->count > 2)
        route_surrounding(rig, channels == 1 ? 0 : 2 * channel - 1, gains);
    else
        route_direct(rig, channel, channels, gains);
}

// All-round decoding (Zotter and Frank, 2012): decode to an even rig of many virtual speakers, and
// pan those. Even steps in height cut a sphere into bands of equal area.
static void decode_all_round(const Rig *rig, float decoder[FIRST_ORDER][SPEAKERS_MAX])
{
    enum { BANDS = 24, SECTORS = 72 };
    for (int band = 0; band < BANDS; band++) {
        double elevation = asin((2.0 * band + 1) / BANDS - 1) * 180 / M_PI;
        for (int sector = 0; sector < SECTORS; sector++) {
            Vec3 direction = direction_from_angles(360.0 * sector / SECTORS, elevation);
            float beam[FIRST_ORDER], gains[SPEAKERS_MAX] = {0};
            ambisonics_beam(direction, beam);
            pan_towards(rig, direction, gains);
            for (int i = 0; i < FIRST_ORDER; i++)
                gains_blend(decoder[i], 1, gains, beam[i], rig->count);
        }
    }
}

void bed_decoder(const Rig *rig, float decoder[FIRST_ORDER][SPEAKERS_MAX])
{
    memset(decoder, 0, FIRST_ORDER * sizeof *decoder);
    if (layout_is_ambix(rig->layout)) {
        for (int i = 0; i < FIRST_ORDER; i++)
            decoder[i][i] = 1;
        return;
    }
    if (rig->vbap) {
        decode_all_round(rig, decoder);
    } else { // two cardioids, back to back
        decoder[0][0] = decoder[0][1] = decoder[1][0] = 1;
        decoder[1][1] = -1;
    }
    float power = 0;
    for (int i = 0; i < FIRST_ORDER; i++)
        power += gains_power(decoder[i], rig->count) * ambisonics_mean_power(i);
    for (int i = 0; i < FIRST_ORDER; i++)
        gains_scale(decoder[i], 1 / sqrtf(power), rig->count);
}
