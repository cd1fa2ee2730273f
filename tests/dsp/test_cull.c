#include <math.h>
#include <stdlib.h>

#include "daemon/dsp/kernels/cull.h"
#include "tests/support/signal.h"

enum { COUNT_MAX = 512 };

// Whole numbers keep the squares exact, and put some points exactly at their reach.
static float *random_whole_numbers(int count, int low, int high)
{
    float *numbers = signal_silence(count);
    for (int i = 0; i < count; i++)
        numbers[i] = low + random_below(high - low + 1);
    return numbers;
}

static void compare_with_reference(SimdLevel level)
{
    int count = 16 * random_below(COUNT_MAX / 16 + 1);
    float *x = random_whole_numbers(count, -6, 6), *y = random_whole_numbers(count, -6, 6);
    float *z = random_whole_numbers(count, -6, 6);
    float *reach = random_whole_numbers(count, -12, random_below(40));
    const float listener[3] = {1, -2, 3};
    for (int i = 0; i < count / 16; i++) {
        int far = random_below(count);
        x[far] = 1e30F;
        reach[random_below(2) ? far : random_below(count)] = INFINITY;
    }
    uint32_t found[COUNT_MAX];
    int found_count = cull_kernels(level)->within_reach(x, y, z, reach, count, listener, found);
    int expected_count = 0;
    for (int i = 0; i < count; i++) {
        double dx = x[i] - listener[0], dy = y[i] - listener[1], dz = z[i] - listener[2];
        if (sqrt(dx * dx + dy * dy + dz * dz) < reach[i])
            assert_int_equal(found[expected_count++], i);
    }
    assert_int_equal(found_count, expected_count);
    free(x);
    free(y);
    free(z);
    free(reach);
}

static void it_finds_what_the_reference_does(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        for (int n = 0; n < 200; n++)
            compare_with_reference(level);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_what_the_reference_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
