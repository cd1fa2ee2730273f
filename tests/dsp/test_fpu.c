#include <float.h>

#include "daemon/dsp/kernels/fpu.h"
#include "tests/support/signal.h"

// Through memory, so that it happens at run time and in the mode of the moment.
static float product(float a, float b)
{
    volatile float left = a, right = b;
    volatile float result = left * right;
    return result;
}

static void denormals_are_zero_until_the_mode_is_restored(void **state)
{
    (void)state;
    FpuMode mode = fpu_flush_denormals();
    float small_result = product(FLT_MIN, 0.5F), of_small_operand = product(FLT_MIN / 2, 4);
    fpu_restore(mode);
    assert_true(small_result == 0);
    assert_true(of_small_operand == 0);
    assert_true(product(FLT_MIN, 0.5F) > 0);
    assert_true(product(FLT_MIN / 2, 4) == 2 * FLT_MIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(denormals_are_zero_until_the_mode_is_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
