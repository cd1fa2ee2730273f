#include "daemon/dsp/binaural/harmonic_fit.h"

void harmonic_fit_add(HarmonicFit *fit, const float *harmonics, double weight)
{
    for (int row = 0; row < HARMONICS_MAX; row++)
        for (int column = 0; column <= row; column++)
            fit->products[row][column] += weight * harmonics[row] * harmonics[column];
}

// Cholesky's factor, whose top left corner is that of each lower order.
void harmonic_fit_factor(HarmonicFit *fit)
{
    for (int row = 0; row < HARMONICS_MAX; row++) {
        for (int column = 0; column <= row; column++) {
            double rest = fit->products[row][column];
            for (int i = 0; i < column; i++)
                rest -= fit->products[row][i] * fit->products[column][i];
            fit->products[row][column] =
                column == row ? sqrt(rest) : rest / fit->products[column][column];
        }
    }
}

void harmonic_fit_solve(const HarmonicFit *fit, double complex *sums, int count)
{
    for (int row = 0; row < count; row++) {
        for (int i = 0; i < row; i++)
            sums[row] -= fit->products[row][i] * sums[i];
        sums[row] /= fit->products[row][row];
    }
    for (int row = count - 1; row >= 0; row--) {
        for (int i = row + 1; i < count; i++)
            sums[row] -= fit->products[i][row] * sums[i];
        sums[row] /= fit->products[row][row];
    }
}
