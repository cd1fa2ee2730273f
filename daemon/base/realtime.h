// What the audio thread's code shares: its clock and its promise.
#pragma once

#include <stdint.h>

// A time, or a length of time, in frames at the server's rate.
typedef int64_t Frame;

#define FRAME_NEVER INT64_MAX

// Marks an entry to the audio thread. RealtimeSanitizer stops the program if anything called from
// there allocates, locks or makes a system call.
#if defined(__clang__) && __clang_major__ >= 20
#define REALTIME __attribute__((nonblocking))
#else
#define REALTIME
#endif
