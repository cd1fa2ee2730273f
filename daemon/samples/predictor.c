#include "daemon/samples/predictor.h"

#include <glib.h>
#include <string.h>

// Burg's method.
void predictor_learn(const double *const *stretches, int count, int length, double floor,
                     double *taps)
{
    int total = count * length;
    g_autofree double *forward = g_new0(double, total);
    for (int stretch = 0; stretch < count; stretch++)
        memcpy(forward + stretch * length, stretches[stretch], length * sizeof(double));
    g_autofree double *backward = g_memdup2(forward, total * sizeof(double));
    memset(taps, 0, (PREDICTOR_ORDER + 1) * sizeof(double));
    taps[0] = 1;
    for (int order = 1; order <= PREDICTOR_ORDER; order++) {
        double product = 0, power = 2 * total * floor;
        for (int first = 0; first < total; first += length)
            for (int i = first + order; i < first + length; i++) {
                product += forward[i] * backward[i - 1];
                power += forward[i] * forward[i] + backward[i - 1] * backward[i - 1];
            }
        double reflection = -2 * product / power, old[PREDICTOR_ORDER + 1];
        memcpy(old, taps, sizeof old);
        for (int k = 1; k <= order; k++)
            taps[k] += reflection * old[order - k];
        for (int first = 0; first < total; first += length)
            for (int i = first + length - 1; i >= first + order; i--) {
                backward[i] = backward[i - 1] + reflection * forward[i];
                forward[i] += reflection * backward[i - 1];
            }
    }
}
