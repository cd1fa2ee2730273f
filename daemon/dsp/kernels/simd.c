#include "daemon/dsp/kernels/simd.h"

#include <stdlib.h>
#include <strings.h>

const char *simd_name(SimdLevel level)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return names[level];
}

bool simd_is_supported(SimdLevel level)
{
#ifdef __x86_64__
    if (level == SIMD_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (level == SIMD_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    return level == SIMD_BASELINE;
}

bool simd_choose(SimdLevel *level)
{
    const char *wanted = getenv("EARFIELD_SIMD");
    for (int candidate = SIMD_LEVELS - 1; candidate >= 0; candidate--) {
        bool is_wanted = !wanted || !*wanted || !strcasecmp(wanted, simd_name(candidate));
        if (is_wanted && simd_is_supported(candidate)) {
            *level = candidate;
            return true;
        }
    }
    return false;
}
