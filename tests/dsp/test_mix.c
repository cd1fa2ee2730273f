#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/kernels/mix.h"
#include "tests/support/signal.h"

enum { OUTPUTS_MAX = 129, TRIALS = 150 };

// Random rows, and outputs that already hold something, for the rest of a segment.
typedef struct {
    Block block;
    int row_count, output_count;
    float *memory[MIX_GROUP], *before[OUTPUTS_MAX];
    MixRow rows[MIX_GROUP];
    Spline gains[MIX_GROUP][OUTPUTS_MAX];
} Trial;

// Of three values, so that points are often equal and often zero.
static Spline random_gain(double density)
{
    float values[] = {0, random_between(-1, 1), random_between(0, 1)};
    if (random_between(0, 1) > density)
        return spline_holding(0);
    if (random_below(3) == 0)
        return spline_holding(values[1]);
    return (Spline){values[random_below(3)], values[random_below(3)], values[random_below(3)]};
}

static void trial_init(Trial *trial)
{
    int segment = 32 << random_below(6), frames = random_block_frames(segment);
    int first = QUANTUM * random_below((segment - frames) / QUANTUM + 1);
    trial->block = (Block){first, frames, segment};
    trial->row_count = random_below(MIX_GROUP + 1);
    trial->output_count = 1 + random_below(random_below(4) ? 9 : OUTPUTS_MAX);
    double density = random_below(2) ? 1 : random_between(0, 0.5);
    for (int r = 0; r < trial->row_count; r++) {
        int offset = random_below(16);
        trial->memory[r] = signal_noise(offset + frames);
        trial->rows[r] = (MixRow){trial->memory[r] + offset, trial->gains[r]};
        for (int o = 0; o < trial->output_count; o++)
            trial->gains[r][o] = random_gain(density);
    }
    for (int o = 0; o < trial->output_count; o++)
        trial->before[o] = signal_noise(frames);
}

static void trial_free(Trial *trial)
{
    for (int r = 0; r < trial->row_count; r++)
        free(trial->memory[r]);
    for (int o = 0; o < trial->output_count; o++)
        free(trial->before[o]);
}

// Frames `at` to `at + frames` of the trial.
static void trial_mix(const Trial *trial, SimdLevel level, float out[][BLOCK_MAX], int at,
                      int frames)
{
    MixRow rows[MIX_GROUP];
    float *outputs[OUTPUTS_MAX];
    for (int r = 0; r < trial->row_count; r++)
        rows[r] = (MixRow){trial->rows[r].samples + at, trial->rows[r].gains};
    for (int o = 0; o < trial->output_count; o++)
        outputs[o] = memcpy(out[o] + at, trial->before[o] + at, frames * sizeof(float));
    Block block = {trial->block.first + at, frames, trial->block.segment};
    mix_kernels(level)->mix(outputs, trial->output_count, rows, trial->row_count, block);
}

static double reference_mix(const Trial *trial, int output, int frame)
{
    double sum = trial->before[output][frame];
    float u = (float)(trial->block.first + frame) / trial->block.segment;
    for (int r = 0; r < trial->row_count; r++)
        sum += (double)trial->rows[r].samples[frame] * spline_at(&trial->gains[r][output], u);
    return sum;
}

static void mix_matches_the_reference_however_it_is_split(void **state)
{
    (void)state;
    static _Alignas(64) float whole[OUTPUTS_MAX][BLOCK_MAX], pieces[OUTPUTS_MAX][BLOCK_MAX];
    for (int level = 0; level < simd_level_count(); level++) {
        for (int n = 0; n < TRIALS; n++) {
            Trial trial;
            trial_init(&trial);
            trial_mix(&trial, level, whole, 0, trial.block.frames);
            for (int at = 0, frames; at < trial.block.frames; at += frames) {
                frames = random_block_frames(trial.block.frames - at);
                trial_mix(&trial, level, pieces, at, frames);
            }
            for (int o = 0; o < trial.output_count; o++) {
                assert_memory_equal(whole[o], pieces[o], trial.block.frames * sizeof(float));
                for (int i = 0; i < trial.block.frames; i++)
                    assert_near(whole[o][i], reference_mix(&trial, o, i), 3e-6);
            }
            trial_free(&trial);
        }
    }
}

static void a_steady_gain_is_exact(void **state)
{
    (void)state;
    const Spline gains[] = {spline_holding(1), spline_holding(0.3F), {0, 1, 0}};
    float *in = signal_noise(BLOCK_MAX);
    for (int level = 0; level < simd_level_count(); level++) {
        _Alignas(64) float out[3][BLOCK_MAX] = {{0}};
        mix_kernels(level)->mix((float *[]){out[0], out[1], out[2]}, 3, &(MixRow){in, gains}, 1,
                                (Block){0, BLOCK_MAX, BLOCK_MAX});
        for (int i = 0; i < BLOCK_MAX; i++)
            assert_true(out[0][i] == in[i] && out[1][i] == in[i] * 0.3F);
    }
    free(in);
}

static void add_peak_and_energy_match_the_references(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        const MixKernels *kernels = mix_kernels(level);
        for (int n = 0; n < TRIALS; n++) {
            int frames = random_block_frames(BLOCK_MAX), offset = random_below(16);
            float *memory = signal_noise(offset + frames), *from = memory + offset;
            float *to = signal_noise(frames), before[BLOCK_MAX];
            assert_true(kernels->peak(from, frames) == signal_peak(from, frames));
            assert_near(kernels->energy(from, frames), frames * pow(signal_rms(from, frames), 2),
                        1e-4);
            memcpy(before, to, frames * sizeof *to);
            kernels->add(to, from, frames);
            for (int i = 0; i < frames; i++)
                assert_true(to[i] == before[i] + from[i]);
            free(memory);
            free(to);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mix_matches_the_reference_however_it_is_split),
        cmocka_unit_test(a_steady_gain_is_exact),
        cmocka_unit_test(add_peak_and_energy_match_the_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
