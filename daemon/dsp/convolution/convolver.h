// Convolution with no latency, and with its work spread evenly over time, on one thread.
#pragma once

#include "daemon/dsp/convolution/response.h"
#include "daemon/dsp/kernels/simd.h"

typedef struct Convolver Convolver;

// Output N is input N through channel N of the response; where either has too few, they repeat. It
// keeps a reference to the response. NULL if there is not enough memory. The rest is real-time.
Convolver *convolver_new(Response *response, int inputs, int outputs, SimdLevel level);
void convolver_free(Convolver *convolver);

// Overwrites `out`, which may be `in`. `frames` is a multiple of QUANTUM.
void convolver_run(Convolver *convolver, const float *const *in, float *const *out, int frames);

// The frames for which an input goes on sounding.
int convolver_tail(const Convolver *convolver);

// Forgets all input.
void convolver_hush(Convolver *convolver);
// Gives it the input that another has had, once. False unless they have the same response and
// channels. `from` may play on, if it runs ahead on the same thread.
bool convolver_take_tail(Convolver *convolver, Convolver *from);
