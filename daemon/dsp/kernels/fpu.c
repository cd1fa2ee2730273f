#include "daemon/dsp/kernels/fpu.h"

#if defined(__x86_64__)

enum { FLUSH_DENORMALS = 1 << 15 | 1 << 6 }; // in MXCSR: results, and operands

static FpuMode current_mode(void)
{
    uint32_t mxcsr;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr;
}

void fpu_restore(FpuMode mode)
{
    uint32_t mxcsr = mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}

#elif defined(__aarch64__)

enum { FLUSH_DENORMALS = 1 << 24 }; // in FPCR

static FpuMode current_mode(void)
{
    FpuMode fpcr;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
}

void fpu_restore(FpuMode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else
#error "earfield knows how to flush denormals only on x86-64 and arm64"
#endif

FpuMode fpu_flush_denormals(void)
{
    FpuMode previous = current_mode();
    fpu_restore(previous | FLUSH_DENORMALS);
    return previous;
}
