// A reverb or an echo that takes over another's tail may not have the same input as that one had,
// and the step would ring on as a click. So the old one passes on the next frames of its input, and
// the new one fades from those to its own. The old one must run ahead, on the same thread.
#pragma once

enum { SPLICE_FRAMES = 512 };

// For one channel. It begins as zeros.
typedef struct Splice {
    struct Splice *heir; // while that lacks some of its frames
    int given, left;
    float old[SPLICE_FRAMES];
} Splice;

// Once only. `splice` must last for as long as `from` is run.
void splice_begin(Splice *splice, Splice *from);
// The same, for one that takes over from none.
void splice_begin_from_silence(Splice *splice);
// In place, on each block of the input.
void splice_run(Splice *splice, float *samples, int frames);
