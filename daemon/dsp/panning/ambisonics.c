#include "daemon/dsp/panning/ambisonics.h"

#include <string.h>

void ambisonics_encode(const float direction[3], float spread, int count, float *gains)
{
    // Each order is a homogeneous polynomial, so shortening the direction by k scales order n by
    // k to the power n.
    float focus = 1 - spread;
    float x = focus * direction[2], y = -focus * direction[0], z = focus * direction[1];
    float xx = x * x, yy = y * y, zz = z * z, level = xx + yy;
    gains[0] = 1;
    gains[1] = y;
    gains[2] = z;
    gains[3] = x;
    if (count <= 4)
        return;
    gains[4] = sqrtf(3) * x * y;
    gains[5] = sqrtf(3) * y * z;
    gains[6] = zz - level / 2;
    gains[7] = sqrtf(3) * x * z;
    gains[8] = sqrtf(3) / 2 * (xx - yy);
    if (count <= 9)
        return;
    gains[9] = sqrtf(5.0F / 8) * y * (3 * xx - yy);
    gains[10] = sqrtf(15) * x * y * z;
    gains[11] = sqrtf(3.0F / 8) * y * (4 * zz - level);
    gains[12] = z * (zz - 1.5F * level);
    gains[13] = sqrtf(3.0F / 8) * x * (4 * zz - level);
    gains[14] = sqrtf(15) / 2 * z * (xx - yy);
    gains[15] = sqrtf(5.0F / 8) * x * (xx - 3 * yy);
}

void ambisonics_encode_point(Vec3 direction, float *gains)
{
    ambisonics_encode((float[]){direction.x, direction.y, direction.z}, 0, HARMONICS_MAX, gains);
}

// Lebedev's 26 points, which give the exact mean of any polynomial up to the seventh degree. Those
// summed here are even, so one of each opposite pair will do.
static const struct {
    Vec3 towards;
    float weight;
} LEBEDEV[] = {
    {{1, 0, 0}, 2.0F / 21},    {{0, 1, 0}, 2.0F / 21},   {{0, 0, 1}, 2.0F / 21},
    {{1, 1, 0}, 8.0F / 105},   {{1, -1, 0}, 8.0F / 105}, {{1, 0, 1}, 8.0F / 105},
    {{1, 0, -1}, 8.0F / 105},  {{0, 1, 1}, 8.0F / 105},  {{0, 1, -1}, 8.0F / 105},
    {{1, 1, 1}, 9.0F / 140},   {{1, 1, -1}, 9.0F / 140}, {{1, -1, 1}, 9.0F / 140},
    {{1, -1, -1}, 9.0F / 140},
};

// The harmonic is taken apart into plane waves, which are encoded from where the listener hears
// them.
Harmonics ambisonics_turn(int harmonic, float scale, const Basis *listener)
{
    int order = ambisonics_order_of(harmonic);
    Harmonics turned = {order * order, 2 * order + 1, {order == 0}};
    for (size_t point = 0; order > 0 && point < sizeof LEBEDEV / sizeof *LEBEDEV; point++) {
        Vec3 direction = vec3_unit(LEBEDEV[point].towards);
        float wave[HARMONICS_MAX];
        ambisonics_encode_point(direction, wave);
        float amount = (float)turned.count * LEBEDEV[point].weight * wave[harmonic];
        if (amount == 0)
            continue;
        ambisonics_encode_point(basis_to_local(listener, direction), wave);
        for (int i = 0; i < turned.count; i++)
            turned.weights[i] += amount * wave[turned.first + i];
    }
    // A weight that is only rounding would cost the mixer a channel.
    for (int i = 0; i < turned.count; i++)
        turned.weights[i] *= fabsf(turned.weights[i]) > 1e-6F ? scale : 0;
    return turned;
}

// A file's number of channels tells which it has.
static const char *fuma_letters(int channels)
{
    static const char *const letters[HARMONICS_MAX + 1] = {
        [1] = "W",
        [2] = "WY",
        [3] = "WXY",
        [4] = "WXYZ",
        [5] = "WXYUV",
        [6] = "WXYZUV",
        [7] = "WXYUVPQ",
        [8] = "WXYZUVPQ",
        [9] = "WXYZRSTUV",
        [11] = "WXYZRSTUVPQ",
        [16] = "WXYZRSTUVKLMNOPQ",
    };
    return channels <= HARMONICS_MAX ? letters[channels] : NULL;
}

// Each has a peak of 1, but for W, which is 3 dB down.
int ambisonics_from_fuma(int channel, int channels, float *scale)
{
    static const char acn[] = "WYZXVTRSUQOMKLNP";
    static const float powers[HARMONICS_MAX] = {
        2,     1,        1,        1,          0.75F, 0.75F,      1,        0.75F,
        0.75F, 5.0F / 8, 5.0F / 9, 32.0F / 45, 1,     32.0F / 45, 5.0F / 9, 5.0F / 8,
    };
    int harmonic = (int)(strchr(acn, fuma_letters(channels)[channel]) - acn);
    *scale = sqrtf(powers[harmonic]);
    return harmonic;
}

int ambisonics_fuma_order(int channels)
{
    const char *letters = fuma_letters(channels);
    return !letters ? 0 : strchr(letters, 'P') ? 3 : strchr(letters, 'U') ? 2 : 1;
}
