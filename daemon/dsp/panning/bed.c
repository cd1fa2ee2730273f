#include "daemon/dsp/panning/bed.h"

#include "daemon/dsp/panning/gains.h"

static const float HALF_POWER = M_SQRT1_2;

// On a custom rig a channel takes one speaker if it is this near, rather than a blur of several.
static const double NEAR_ENOUGH = 0.85; // the cosine of 32 degrees
static const double OFF_CENTRE = 0.1;   // the sine of 6 degrees

// Where a channel goes when its own speaker is missing: to a stand-in, at full gain, or else down a
// step towards mono, which may be to a pair. The steps from 5.1 down are those of ITU-R BS.775.
static const struct {
    Role stand_ins[2], step, other_step;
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
    [ROLE_LEFT_OF_CENTRE] = {{ROLE_LEFT}, ROLE_CENTRE},
    [ROLE_RIGHT_OF_CENTRE] = {{ROLE_RIGHT}, ROLE_CENTRE},
    [ROLE_REAR_CENTRE] = {.step = ROLE_REAR_LEFT, ROLE_REAR_RIGHT},
    [ROLE_TOP_CENTRE] = {.step = ROLE_TOP_FRONT_CENTRE, ROLE_TOP_REAR_CENTRE},
    [ROLE_TOP_FRONT_CENTRE] = {.step = ROLE_TOP_FRONT_LEFT, ROLE_TOP_FRONT_RIGHT},
    [ROLE_TOP_REAR_CENTRE] = {.step = ROLE_TOP_REAR_LEFT, ROLE_TOP_REAR_RIGHT},
};

Bed bed_usual(BedKind kind, int channels)
{
    if (kind == BED_FUMA)
        return (Bed){0, kind, channels, ambisonics_fuma_order(channels)};
    if (kind == BED_AMBIX)
        return (Bed){0, kind, channels, MIN(ambisonics_order_of(channels) - 1, ORDER_MAX)};
    return (Bed){mask_for_count(channels), kind, channels};
}

static Role role_of(Bed bed, int channel)
{
    Role role = mask_role(bed.mask, channel);
    return role == ROLE_LFE && bed.has_no_lfe ? ROLE_CENTRE : role;
}

Channel bed_channel(Bed bed, int channel)
{
    return role_of(bed, channel) == ROLE_CENTRE ? layout_channel(LAYOUT_MONO, 0)
                                                : mask_channel(bed.mask, channel, bed.channels);
}

// Opus may put a stereo pair after the field.
static bool is_past_field(Bed bed, int channel)
{
    return bed.kind == BED_AMBIX &&
           ambisonics_order_of(channel) == ambisonics_order_of(bed.channels);
}

Harmonics bed_harmonics(Bed bed, int channel, const Basis *listener)
{
    if (is_past_field(bed, channel))
        return (Harmonics){0, 1, {HALF_POWER}};
    float scale = 1;
    if (bed.kind == BED_FUMA)
        channel = ambisonics_from_fuma(channel, bed.channels, &scale);
    return channel < ambisonics_count(bed.order) ? ambisonics_turn(channel, scale, listener)
                                                 : (Harmonics){0, 1};
}

static int find_stand_in(const Rig *rig, Role role)
{
    int speaker = rig_find(rig, role);
    for (int i = 0; i < 2 && speaker < 0; i++)
        speaker = rig_find(rig, folds[role].stand_ins[i]);
    return speaker;
}

static void fold_down(const Rig *rig, Role role, float gain, float *gains)
{
    int speaker = find_stand_in(rig, role);
    if (speaker >= 0) {
        gains[speaker] += gain;
        return;
    }
    bool is_centre = role == ROLE_CENTRE;
    fold_down(rig, is_centre ? ROLE_LEFT : folds[role].step, gain * HALF_POWER, gains);
    if (is_centre || folds[role].other_step)
        fold_down(rig, is_centre ? ROLE_RIGHT : folds[role].other_step, gain * HALF_POWER, gains);
}

float bed_mono_share(Bed bed, int channel)
{
    if (is_past_field(bed, channel))
        return HALF_POWER;
    if (bed_is_field(bed))
        return channel > 0 ? 0 : bed.kind == BED_FUMA ? (float)M_SQRT2 : 1;
    Role role = role_of(bed, channel);
    if (role == ROLE_NONE)
        return 1 / sqrtf(bed.channels);
    float gain = role != ROLE_LFE;
    for (; folds[role].step != ROLE_NONE; role = folds[role].step)
        gain *= folds[role].other_step ? 1 : HALF_POWER;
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

// Lows add up in step, so the shares add up to 1. Without any to take it, the LFE is left out.
static void route_lfe(const Rig *rig, float *gains)
{
    for (int i = 0; i < rig->count; i++)
        if (rig->channels[i].role == ROLE_LFE)
            gains[i] = 1 / (float)(rig->count - rig->main_count);
}

// The speaker for a channel that has no role, or -1. It is an LFE only if the file has a channel
// for every speaker.
static int find_in_order(const Rig *rig, int channel, int channels)
{
    if (layout_is_ambix(rig->layout))
        return -1;
    return channels == rig->count        ? channel
           : channels <= rig->main_count ? rig->mains[channel]
                                         : -1;
}

static void route_direct(const Rig *rig, Channel source, int speaker, float *gains)
{
    bool is_custom = rig->layout == LAYOUT_CUSTOM;
    if (speaker < 0 && is_custom)
        speaker = find_near(rig, source.direction);
    if (speaker >= 0)
        gains[speaker] = 1;
    else if (source.role == ROLE_NONE || is_custom || layout_is_ambix(rig->layout))
        rig_pan_towards(rig, source.direction, gains);
    else
        fold_down(rig, source.role, 1, gains);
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

void bed_route(const Rig *rig, Bed bed, int channel, float *gains)
{
    gains_clear(gains, rig->count);
    Channel source = bed_channel(bed, channel);
    int speaker = source.role == ROLE_NONE ? find_in_order(rig, channel, bed.channels)
                                           : rig_find(rig, source.role);
    bool surrounds = bed.kind == BED_SURROUNDING && rig->main_count > 2;
    if (source.role == ROLE_LFE)
        route_lfe(rig, gains);
    else if (rig->main_count == 1 && (source.role != ROLE_NONE || speaker < 0))
        gains[rig->mains[0]] = bed_mono_share(bed, channel);
    else if (surrounds && (bed.channels == 1 || bed.mask == MASK_STEREO))
        route_surrounding(rig, bed.channels == 1 ? 0 : 2 * channel - 1, gains);
    else
        route_direct(rig, source, speaker, gains);
}
