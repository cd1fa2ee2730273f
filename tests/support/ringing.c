#include "tests/support/ringing.h"

#include <glib.h>
#include <math.h>

void signal_filter(float *signal, int frames, double frequency, bool is_highpass)
{
    double k = tan(G_PI * frequency), b0 = is_highpass ? 1 : k * k, b1 = is_highpass ? -2 : 2 * b0;
    for (int section = 0; section < 4; section++) {
        double damping = 2 * k * cos(G_PI * (2 * section + 1) / 16);
        double a0 = 1 + damping + k * k, a1 = 2 * (k * k - 1) / a0, a2 = (a0 - 2 * damping) / a0;
        double w1 = 0, w2 = 0;
        for (int i = 0; i < frames; i++) {
            double w = signal[i] - a1 * w1 - a2 * w2;
            signal[i] = (b0 * (w + w2) + b1 * w1) / a0;
            w2 = w1;
            w1 = w;
        }
    }
}

float *signal_octave(const float *signal, int frames, double frequency)
{
    float *band = g_memdup2(signal, frames * sizeof(float));
    signal_filter(band, frames, frequency * M_SQRT2, false);
    signal_filter(band, frames, frequency / M_SQRT2, true);
    return band;
}

double signal_energy(const float *signal, int frames)
{
    double sum = 0;
    for (int i = 0; i < frames; i++)
        sum += (double)signal[i] * signal[i];
    return sum;
}

double signal_decay(const float *response, int frames, double lowest_db)
{
    double total = signal_energy(response, frames), left = total;
    double count = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (int i = 0; i < frames; i++) {
        double db = 10 * log10(left / total);
        if (!(db >= lowest_db))
            break;
        if (db <= -5) {
            count++;
            x += i;
            y += db;
            xx += (double)i * i;
            xy += i * db;
        }
        left -= (double)response[i] * response[i];
    }
    return -60 * (count * xx - x * x) / (count * xy - x * y);
}
