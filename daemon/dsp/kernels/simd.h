// The choice of instruction set.
//
// A file named NAME.simd.c is compiled once for each set. It defines one table of functions,
// named by SIMD_TABLE(). Its header declares every build of that table with SIMD_DECLARE(), and
// its users take one with SIMD_PICK().
#pragma once

#include <stdbool.h>

typedef enum { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512, SIMD_LEVELS } SimdLevel;

const char *simd_name(SimdLevel level);
bool simd_is_supported(SimdLevel level);

// The set named by EARFIELD_SIMD, else the widest that the processor has. False if the variable
// names none that it has.
bool simd_choose(SimdLevel *level);

#define SIMD_PASTE(name, set) name##_##set
#define SIMD_EXPAND(name, set) SIMD_PASTE(name, set)
#define SIMD_TABLE(name) SIMD_EXPAND(name, SIMD_SET)

#ifdef __x86_64__
#define SIMD_DECLARE(Type, name) extern const Type name##_baseline, name##_avx2, name##_avx512
#define SIMD_PICK(name, level)               \
    ((level) == SIMD_AVX512 ? &name##_avx512 \
     : (level) == SIMD_AVX2 ? &name##_avx2   \
                            : &name##_baseline)
#else
#define SIMD_DECLARE(Type, name) extern const Type name##_baseline
#define SIMD_PICK(name, level) ((void)(level), &name##_baseline)
#endif
