#include "daemon/dsp/panning/ambisonics.h"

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

static void encode_vector(Vec3 vector, float gains[FIRST_ORDER])
{
    ambisonics_encode((float[]){vector.x, vector.y, vector.z}, 0, FIRST_ORDER, gains);
}

void ambisonics_turn(int channel, const Basis *listener, float turned[FIRST_ORDER])
{
    Vec3 axis = {-(channel == 1), channel == 2, channel == 3};
    encode_vector(basis_to_local(listener, axis), turned);
    turned[0] = channel == 0;
}

// Three undoes SN3D's scale. Its root is taken off again by the max-rE weight, which trades a
// little of the beam's sharpness for a much smaller lobe behind.
void ambisonics_beam(Vec3 direction, float beam[FIRST_ORDER])
{
    encode_vector(vec3_scale(direction, sqrt(3)), beam);
}
