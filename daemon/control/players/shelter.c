#include "daemon/control/players/shelter.h"

#include "daemon/acoustics/material.h"
#include "daemon/model/rules.h"

// Once this share of the highs comes round, the shelves alone can shape what comes through.
static const float UNFILTERED_SHARE = 0.8F;

static float share_of(float part, float other)
{
    return part > 0 ? part / (part + other) : 0;
}

// The way round is longer, which counts as distance does.
static float power_left_by(const Passage *passage, const Rolloff *rolloff)
{
    float straight = rolloff_factor(rolloff, passage->straight);
    float ratio =
        straight > 0 ? rolloff_factor(rolloff, passage->straight + passage->extra) / straight : 0;
    return ratio * ratio;
}

static void store_scaled(float *to, Vec3 direction, float share)
{
    to[0] = (float)direction.x * share;
    to[1] = (float)direction.y * share;
    to[2] = (float)direction.z * share;
}

Shelter shelter_from(const Passage *passage, const Rolloff *rolloff)
{
    const Occlusion *walls = &passage->through;
    float left = power_left_by(passage, rolloff), round[BANDS], through[BANDS], shares[BANDS];
    for (int band = 0; band < BANDS; band++) {
        round[band] = passage->round[band] * left;
        through[band] = walls->power[band] * lowpass_power(walls->lowpass, band);
        shares[band] = share_of(round[band], through[band]);
    }
    float mid = MIN(walls->power[BAND_MID] + round[BAND_MID], 1);
    Shelter shelter = {{.db = gain_to_db(sqrtf(mid))},
                       sqrtf(walls->power[BAND_MID]),
                       sqrtf(round[BAND_MID]),
                       walls->walls || mid < 1,
                       passage->stamp};
    if (!shelter.is_hidden)
        return shelter;

    // The walls' low-pass opens as the way round takes over, and the shelves make up the rest.
    Shade *shade = &shelter.shade;
    float closed = MAX(1 - shares[BAND_HIGH] / UNFILTERED_SHARE, 0), shape[BANDS];
    shade->octaves = closed > 0 ? closed * rule_to_engine(KEY_LOWPASS, walls->lowpass) : 0;
    float cutoff = closed < 1 ? OCCLUSION_OPEN_HZ * exp2f(shade->octaves) : walls->lowpass;
    for (int band = 0; band < BANDS; band++)
        shape[band] = MIN(through[band] + round[band], 1) / lowpass_power(cutoff, band);
    shade->tilt = tilt_for(shape);
    shade->filtered = mid > 0 && shares[BAND_MID] > 0 ? 1 - sqrtf(shape[BAND_MID] / mid) : 0;

    float share = (shares[BAND_LOW] + shares[BAND_MID] + shares[BAND_HIGH]) / BANDS;
    shade->extra = passage->extra * share;
    store_scaled(shade->arrival, passage->arrival, share);
    store_scaled(shade->departure, passage->departure, share);
    return shelter;
}
