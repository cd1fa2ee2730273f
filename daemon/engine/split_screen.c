#include "daemon/engine/split_screen.h"

#include <string.h>

#include "daemon/base/smoothstep.h"

// A sound passes from one listener to another while their claims are within 1 dB.
static const float LEAST_CLAIM = 0.891F;

// Where the level does not tell them apart, as within min_distance, the nearer wins: half the
// distance is worth 1 dB.
static float claim_of(const Hearing *hearing, float metre)
{
    return hearing->sound.gain / sqrtf(cbrtf(MAX(hearing->distance / metre, 0.1F)));
}

static void add_weighted(Sounding *sum, const Sounding *sound, float weight)
{
    sum->reverb += weight * sound->reverb;
    sum->lowpass += weight * sound->lowpass;
    sum->highpass += weight * sound->highpass;
    for (int i = 0; i < SHELVES; i++)
        sum->tilt.each[i] += weight * sound->tilt.each[i];
    sum->aim.spread += weight * sound->aim.spread;
    sum->aim.nearness += weight * MIN(sound->aim.nearness, NEARNESS_MAX);
    sum->aim.place = vec3_add(sum->aim.place, vec3_scale(sound->aim.place, weight));
    for (int i = 0; i < 3; i++)
        sum->aim.direction[i] += weight * sound->aim.direction[i];
}

// Between two directions that oppose each other, the sound spreads instead of flipping.
static void settle_direction(Aim *aim)
{
    float *way = aim->direction;
    float length = sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    aim->spread = CLAMP(1 - length, aim->spread, 1);
    for (int i = 0; i < 3; i++)
        way[i] = length > 1e-6F ? way[i] / length : i == 2;
}

static void blend(const Hearing *each, const float *weights, int count, float total,
                  Hearing *merged)
{
    Sounding *sound = &merged->sound;
    double step = 0;
    sound->reverb = sound->lowpass = sound->highpass = sound->aim.spread = sound->aim.nearness = 0;
    sound->tilt = (Tilt){0};
    sound->aim.place = (Vec3){0};
    memset(sound->aim.direction, 0, sizeof sound->aim.direction);
    for (int i = 0; i < count; i++) {
        add_weighted(sound, &each[i].sound, weights[i] / total);
        step += (double)(each[i].step - each[0].step) * weights[i] / total;
    }
    settle_direction(&sound->aim);
    merged->step = each[0].step + (int32_t)step;
}

void split_screen_merge(const Hearing *each, int count, float metre, Hearing *merged)
{
    float weights[LISTENERS_MAX], best_claim = 0, total = 0;
    int best = 0, loudest = 0, sharers = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = claim_of(&each[i], metre);
        best = weights[i] > best_claim ? i : best;
        best_claim = weights[best];
        loudest = each[i].sound.gain > each[loudest].sound.gain ? i : loudest;
    }
    *merged = each[best];
    for (int i = 0; i < count; i++) {
        float part =
            best_claim > 0 ? MAX(weights[i] / best_claim - LEAST_CLAIM, 0) / (1 - LEAST_CLAIM) : 0;
        total += weights[i] = smoothstep(part);
        sharers += part > 0;
        merged->is_away &= each[i].is_away;
        merged->open_level = MAX(merged->open_level, each[i].open_level);
    }
    if (sharers > 1)
        blend(each, weights, count, total, merged);
    merged->sound.gain = each[loudest].sound.gain;
    merged->dry_level = each[loudest].dry_level;
    merged->sound.level = MAX(merged->dry_level, merged->room.level);
    memcpy(merged->factors, each[loudest].factors, sizeof merged->factors);
}
