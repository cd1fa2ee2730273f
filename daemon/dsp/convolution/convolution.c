#include "daemon/dsp/convolution/convolution.h"

#include "daemon/dsp/convolution/convolver.h"

typedef struct {
    Effect effect;
    Convolver *convolver;
} Convolution;

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    Convolver *convolver =
        convolver_new(plan->response, plan->channels, plan->channels, plan->simd);
    ((Convolution *)effect)->convolver = convolver;
    return convolver || refuse(error, "there is not enough memory for it");
}

static void clear(Effect *effect)
{
    convolver_free(((Convolution *)effect)->convolver);
}

static void set(Effect *effect, bool at_once)
{
    (void)effect, (void)at_once;
}

static void run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    (void)sidechain;
    convolver_run(((Convolution *)effect)->convolver, (const float *const *)channels, channels,
                  block.frames);
}

static int tail(const Effect *effect)
{
    return convolver_tail(((const Convolution *)effect)->convolver);
}

static void hush(Effect *effect)
{
    convolver_hush(((Convolution *)effect)->convolver);
}

static void take_tail(Effect *effect, Effect *from)
{
    convolver_take_tail(((Convolution *)effect)->convolver, ((Convolution *)from)->convolver);
}

const EffectRow convolution_row = {
    EFFECT_BASICS(Convolution),
    .take_tail = take_tail,
    .has_echoes = true,
};
