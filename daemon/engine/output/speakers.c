#include "daemon/engine/output/speakers.h"

#include "daemon/engine/state.h"

static const float TEST_GAIN = 0.1F;
static const float METER_RELEASE = 0.15F; // seconds, as a bus's is by default

bool speakers_init(Output *output)
{
    const EngineConfig *config = &output->engine->config;
    Speakers *speakers = &output->speakers;
    for (int channel = 0; channel < output->channels; channel++)
        speakers->all[channel].gain = glide_holding(1);
    speakers->gain = glide_holding(1);
    speakers->meter_fall =
        expf(-(float)segment_frames(config->rate) / (METER_RELEASE * (float)config->rate));
    speakers->crossover = crossover_new(&output->panner->rig, config->rate, config->simd);
    speakers->trim = trim_new(output->channels, config->rate);
    speakers->limiter = limiter_new(output->channels, config->rate,
                                    config->outputs[output->index].ceiling, config->simd);
    return speakers->crossover && speakers->trim && speakers->limiter;
}

void speakers_clear(Speakers *speakers)
{
    for (size_t i = 0; i < G_N_ELEMENTS(speakers->all); i++)
        chain_clear(&speakers->all[i].chain);
    loan_free(LOAN_SPEAKER_LINE, speakers->line);
    loan_free(LOAN_METER, speakers->meter);
    crossover_free(speakers->crossover);
    trim_free(speakers->trim);
    limiter_free(speakers->limiter);
}

void speakers_tick(Output *output)
{
    const Engine *engine = output->engine;
    Speakers *speakers = &output->speakers;
    float test_gain = bus_view(output, BUS_MASTER)->gain > SILENCE ? TEST_GAIN : 0;
    float shared_gain = glide_at(&speakers->gain, engine->view.time);
    speakers->is_testing = false;
    speakers->latency = 0;
    crossover_aim(speakers->crossover, glide_at(&speakers->crossover_hz, engine->view.time),
                  engine->is_opening);
    for (int channel = 0; channel < output->channels; channel++) {
        Speaker *speaker = &speakers->all[channel];
        float gain = speaker->is_muted ? 0 : glide_at(&speaker->gain, engine->view.time);
        trim_set(speakers->trim, channel, shared_gain * gain, speaker->delay);
        speaker->meter = fmaxf(speaker->peak, speaker->meter * speakers->meter_fall);
        speaker->peak = 0;
        spline_aim(&speaker->test_gain, engine->moment < speaker->test_end ? test_gain : 0);
        speakers->is_testing |= !spline_is_zero(&speaker->test_gain);
        if (speaker->chain.count || speaker->chain.waiting || speaker->chain.previous) {
            chain_aim(output, &speaker->chain, NO_SLOT, engine->is_opening);
            speakers->latency = MAX(speakers->latency, chain_latency(&speaker->chain));
        }
    }
    for (Speaker *speaker = speakers->all;
         speakers->line && speaker < speakers->all + output->channels; speaker++)
        lag_aim(&speaker->lag, speakers->latency - chain_latency(&speaker->chain),
                engine->is_opening);
    if (engine->is_opening)
        trim_settle(speakers->trim);
}

// Three low-passes a decade apart, each with equal power, make white noise roughly pink.
static void make_noise(Speakers *speakers, int frames)
{
    static const float poles[] = {0.995F, 0.95F, 0.5F};
    const float to_unit_power = 0.72F;
    for (int i = 0; i < frames; i++) {
        speakers->seed = speakers->seed * 1664525 + 1013904223;
        float white = (float)(int32_t)speakers->seed * 0x1p-31F, sum = 0;
        for (size_t band = 0; band < G_N_ELEMENTS(poles); band++) {
            float pole = poles[band];
            speakers->pink[band] = speakers->pink[band] * pole + white * sqrtf(1 - pole * pole);
            sum += speakers->pink[band];
        }
        speakers->noise[i] = sum * to_unit_power;
    }
}

void speakers_run(Output *output, float *const *channels, Block block)
{
    Speakers *speakers = &output->speakers;
    crossover_run(speakers->crossover, channels, block);
    if (speakers->is_testing)
        make_noise(speakers, block.frames);
    for (int channel = 0; channel < output->channels; channel++) {
        Speaker *speaker = &speakers->all[channel];
        if (speakers->is_testing)
            output->engine->mix->mix(channels + channel, 1,
                                     &(MixRow){speakers->noise, &speaker->test_gain}, 1, block);
        if (speaker->chain.count)
            chain_run(output, &speaker->chain, channels + channel, block);
        if (speakers->line)
            delay_line_pass(speakers->line, channel, channels[channel], &speaker->lag, block);
    }
    if (speakers->line)
        delay_line_advance(speakers->line, block.frames);
    trim_run(speakers->trim, channels, block);
    limiter_run(speakers->limiter, channels, block.frames);
    for (int channel = 0; channel < output->channels; channel++)
        speakers->all[channel].peak =
            fmaxf(speakers->all[channel].peak,
                  output->engine->mix->peak(channels[channel], block.frames));
    if (speakers->meter)
        meter_take(speakers->meter, channels, block.frames);
}
