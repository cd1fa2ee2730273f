#include "daemon/engine/state.h"

static const float TEST_GAIN = 0.1F;

bool output_init(Output *output, const EngineConfig *config)
{
    int channels = panner_channels(config->panner);
    for (int channel = 0; channel < channels; channel++)
        output->speakers[channel].gain = glide_holding(1);
    output->trim = trim_new(channels, config->rate);
    output->limiter = limiter_new(channels, config->rate, config->ceiling);
    return output->trim && output->limiter;
}

void output_clear(Output *output)
{
    g_clear_pointer(&output->trim, trim_free);
    g_clear_pointer(&output->limiter, limiter_free);
}

void output_tick(Engine *engine)
{
    Output *output = &engine->output;
    output->is_testing = false;
    for (int channel = 0; channel < engine->channels; channel++) {
        Speaker *speaker = &output->speakers[channel];
        trim_set(output->trim, channel, glide_at(&speaker->gain, engine->view.time),
                 speaker->delay);
        spline_aim(&speaker->test_gain, engine->moment < speaker->test_end ? TEST_GAIN : 0);
        output->is_testing |= !spline_is_zero(&speaker->test_gain);
    }
    if (engine->is_opening)
        trim_settle(output->trim);
}

// Three low-passes a decade apart, each with equal power, make white noise roughly pink.
static void make_noise(Output *output, int frames)
{
    static const float poles[] = {0.995F, 0.95F, 0.5F};
    const float to_unit_power = 0.72F;
    for (int i = 0; i < frames; i++) {
        output->seed = output->seed * 1664525 + 1013904223;
        float white = (float)(int32_t)output->seed * 0x1p-31F, sum = 0;
        for (size_t band = 0; band < G_N_ELEMENTS(poles); band++) {
            float pole = poles[band];
            output->pink[band] = output->pink[band] * pole + white * sqrtf(1 - pole * pole);
            sum += output->pink[band];
        }
        output->noise[i] = sum * to_unit_power;
    }
}

void output_finish(Engine *engine, float *const *channels, Block block)
{
    Output *output = &engine->output;
    if (output->is_testing) {
        make_noise(output, block.frames);
        for (int channel = 0; channel < engine->channels; channel++)
            engine->mix->mix(channels + channel, 1,
                             &(MixRow){output->noise, &output->speakers[channel].test_gain}, 1,
                             block);
    }
    trim_run(output->trim, channels, block);
    limiter_run(output->limiter, channels, block.frames);
}
