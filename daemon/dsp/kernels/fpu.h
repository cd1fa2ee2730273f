// The floating-point mode of a thread that makes sound. A decaying filter ends up among the
// denormal numbers, which many processors handle a hundred times slower than others.
#pragma once

#include <stdint.h>

typedef uint64_t FpuMode;

// Makes this thread take denormals for zero, and returns its mode until now. Real-time.
FpuMode fpu_flush_denormals(void);
void fpu_restore(FpuMode mode);
