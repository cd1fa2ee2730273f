// Each tier is an overlap-save convolution. Time goes in *steps* of RESPONSE_HEAD frames. When a
// part's length of input has come, a *round* of tasks begins: a transform for each input, and for
// each output a product with every part and a transform back. Each step does its share of those.
#include "daemon/dsp/convolution/convolver.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/convolution/transform.h"

enum { STEP = RESPONSE_HEAD };

// A transform takes as long as this many products.
enum { TRANSFORM_COST = 6 };

typedef struct {
    const ResponseTier *response;
    float *past;    // each input's latest spectra, one for each part, as a ring
    float *results; // each output's: a length that is being heard, and one that is being made
    float *sum;
    int newest, known; // in the ring
    int input_end;     // where in the inputs' rings this round's input ends
    int task, spent;   // of this round
    int heard;         // which of the two results
    float *given;      // the `past` that its heir has taken, or NULL
    int since_given;   // how many spectra it has made since; the older ones are in `given`
} Tier;

struct Convolver {
    Response *response;
    const TransformKernels *kernels;
    int input_count, output_count;
    int ring_length; // three of the longest parts: a round reads two while the third fills
    int now;         // in the rings
    float *rings;    // each input's, after a copy of its last step
    Tier tiers[RESPONSE_TIERS];
    atomic_int holders; // its owner, and the convolver whose tail it took
    Convolver *heir;
};

Convolver *convolver_new(Response *response, int inputs, int outputs, SimdLevel level)
{
    Convolver *convolver = memory_resident(1, sizeof *convolver);
    if (!convolver)
        return NULL;
    *convolver = (Convolver){response_ref(response),
                             SIMD_PICK(transform_kernels, level),
                             inputs,
                             outputs,
                             3 * response->tiers[RESPONSE_TIERS - 1].length,
                             .holders = 1};
    convolver->rings = memory_resident(inputs, (STEP + convolver->ring_length) * sizeof(float));
    bool has_memory = convolver->rings;
    for (int i = 0; i < RESPONSE_TIERS; i++) {
        const ResponseTier *parts = &response->tiers[i];
        size_t size = 2 * parts->length * sizeof(float);
        Tier *tier = &convolver->tiers[i];
        *tier = (Tier){parts, memory_resident((size_t)inputs * parts->parts, size),
                       memory_resident(outputs, size), memory_resident(1, size)};
        has_memory &= tier->past && tier->results && tier->sum;
    }
    if (has_memory)
        return convolver;
    convolver_free(convolver);
    return NULL;
}

void convolver_free(Convolver *convolver)
{
    if (!convolver || --convolver->holders)
        return;
    convolver_free(convolver->heir);
    for (Tier *tier = convolver->tiers; tier < convolver->tiers + RESPONSE_TIERS; tier++) {
        free(tier->past);
        free(tier->results);
        free(tier->sum);
    }
    response_unref(convolver->response);
    free(convolver->rings);
    free(convolver);
}

static float *ring_of(const Convolver *convolver, int input)
{
    return convolver->rings + (size_t)input * (STEP + convolver->ring_length) + STEP;
}

static float *past_spectrum(const Tier *tier, int input, int age)
{
    int parts = tier->response->parts, place = (tier->newest - age + parts) % parts;
    float *past = tier->given && age >= tier->since_given ? tier->given : tier->past;
    return past + ((size_t)input * parts + place) * 2 * tier->response->length;
}

static float *result_of(const Tier *tier, int output, int which)
{
    return tier->results + (2 * output + which) * tier->response->length;
}

static void transform_input(const Convolver *convolver, Tier *tier, int input)
{
    int length = tier->response->length, ring_length = convolver->ring_length;
    float *spectrum = past_spectrum(tier, input, 0);
    for (int half = 0; half < 2; half++) {
        int from = (tier->input_end + ring_length - (2 - half) * length) % ring_length;
        memcpy(spectrum + half * length, ring_of(convolver, input) + from, length * sizeof(float));
    }
    convolver->kernels->forward(tier->response->roots, spectrum, length);
}

// Returns its cost.
static int do_task(const Convolver *convolver, Tier *tier, int task)
{
    const ResponseTier *response = tier->response;
    if (task < convolver->input_count) {
        transform_input(convolver, tier, task);
        return TRANSFORM_COST;
    }
    task -= convolver->input_count;
    int output = task / (response->parts + 1), part = task % (response->parts + 1);
    int length = response->length;
    if (part == 0)
        memset(tier->sum, 0, 2 * length * sizeof(float));
    if (part < tier->known)
        convolver->kernels->add_product(
            tier->sum, past_spectrum(tier, output % convolver->input_count, part),
            response_spectrum(response, output % convolver->response->channels, part), length);
    if (part < response->parts)
        return 1;
    convolver->kernels->back(response->roots, tier->sum, length);
    // A tier that waits one length does its whole round at once, and is heard straight away.
    int which = response->wait == 1 ? tier->heard : !tier->heard;
    memcpy(result_of(tier, output, which), tier->sum + length, length * sizeof(float));
    return TRANSFORM_COST;
}

static void step_tier(const Convolver *convolver, Tier *tier)
{
    int parts = tier->response->parts, length = tier->response->length;
    int step = convolver->now % length / STEP;
    if (step == 0) {
        tier->newest = (tier->newest + 1) % parts;
        tier->known = MIN(tier->known + 1, parts);
        tier->since_given = MIN(tier->since_given + 1, parts);
        tier->input_end = convolver->now;
        tier->task = tier->spent = 0;
        tier->heard = !tier->heard;
    }
    int cost = convolver->input_count * TRANSFORM_COST +
               convolver->output_count * (parts + TRANSFORM_COST);
    while (tier->known && tier->spent * (length / STEP) < cost * (step + 1))
        tier->spent += do_task(convolver, tier, tier->task++);
}

static void make_output(const Convolver *convolver, int output, float *out, int frames)
{
    const Response *response = convolver->response;
    const Tier *near = &convolver->tiers[0], *far = &convolver->tiers[1];
    const float *early = result_of(near, output, near->heard) + convolver->now % STEP;
    const float *late = result_of(far, output, far->heard) + convolver->now % far->response->length;
    for (int i = 0; i < frames; i++)
        out[i] = early[i] + late[i];
    convolver->kernels->add_filtered(
        out, ring_of(convolver, output % convolver->input_count) + convolver->now,
        response->heads + output % response->channels * RESPONSE_HEAD,
        MIN(response->frames, RESPONSE_HEAD), frames);
}

static void end_step(Convolver *convolver)
{
    if (convolver->now == convolver->ring_length) {
        convolver->now = 0;
        for (int input = 0; input < convolver->input_count; input++) {
            float *ring = ring_of(convolver, input);
            memcpy(ring - STEP, ring + convolver->ring_length - STEP, STEP * sizeof(float));
        }
    }
    for (int i = 0; i < RESPONSE_TIERS; i++)
        if (convolver->tiers[i].response->parts)
            step_tier(convolver, &convolver->tiers[i]);
}

void convolver_run(Convolver *convolver, const float *const *in, float *const *out, int frames)
{
    for (int at = 0, count; at < frames; at += count) {
        count = MIN(frames - at, STEP - convolver->now % STEP);
        for (int input = 0; input < convolver->input_count; input++) {
            // One NaN or infinity would spoil the response's whole length.
            float *to = ring_of(convolver, input) + convolver->now;
            for (int i = 0; i < count; i++)
                to[i] = fabsf(in[input][at + i]) < 1e9F ? in[input][at + i] : 0;
        }
        for (int output = 0; output < convolver->output_count; output++)
            make_output(convolver, output, out[output] + at, count);
        convolver->now += count;
        if (convolver->now % STEP == 0)
            end_step(convolver);
    }
}

int convolver_tail(const Convolver *convolver)
{
    return convolver->response->frames;
}

void convolver_hush(Convolver *convolver)
{
    convolver->now = 0;
    memset(convolver->rings, 0,
           (size_t)convolver->input_count * (STEP + convolver->ring_length) * sizeof(float));
    for (Tier *tier = convolver->tiers; tier < convolver->tiers + RESPONSE_TIERS; tier++) {
        tier->known = 0;
        memset(tier->results, 0,
               (size_t)convolver->output_count * 2 * tier->response->length * sizeof(float));
    }
}

// The spectra may be hundreds of megabytes, so the two swap rings. The heir runs behind, and so
// overwrites only what `from` has finished with.
bool convolver_take_tail(Convolver *convolver, Convolver *from)
{
    if (convolver->response != from->response || convolver->input_count != from->input_count ||
        convolver->output_count != from->output_count)
        return false;
    from->heir = convolver;
    convolver->holders++;
    convolver->now = from->now;
    memcpy(convolver->rings, from->rings,
           (size_t)from->input_count * (STEP + from->ring_length) * sizeof(float));
    for (int i = 0; i < RESPONSE_TIERS; i++) {
        Tier *tier = &convolver->tiers[i], own = *tier, *old = &from->tiers[i];
        size_t size = 2 * old->response->length * sizeof(float);
        *tier = *old;
        tier->results = memcpy(own.results, old->results, from->output_count * size);
        tier->sum = memcpy(own.sum, old->sum, size);
        old->given = old->past;
        old->past = own.past;
        old->since_given = 0;
    }
    return true;
}
