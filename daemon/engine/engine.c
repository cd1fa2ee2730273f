#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/kernels/fpu.h"
#include "daemon/engine/state.h"

// Room for a wildcard over every emitter, and for much else in the same bundle.
enum { COMMANDS_BESIDES_EMITTERS = 65536 };

// This bounds a period's work. At 48 kHz it is 1.5 million commands a second, or 40,000 spawns.
enum { COMMANDS_PER_FRAME = 32 };

static bool init_queues(Engine *engine)
{
    size_t emitters = engine->config.emitters;
    // A command causes one event at most, now or later, and so does an emitter that is playing.
    return queue_init(&engine->commands, sizeof(Command), emitters + COMMANDS_BESIDES_EMITTERS) &&
           queue_init(&engine->events, sizeof(Event),
                      engine->commands.capacity + emitters + UNASKED_EVENTS_MAX);
}

static bool init_outputs(Engine *engine)
{
    for (int i = 0; i < LISTENERS_MAX; i++)
        engine->listeners[i] = listener_new(&engine->config.world);
    engine->listener_count = 1;
    engine->outputs = memory_resident(engine->config.output_count, sizeof(Output));
    for (int i = 0; engine->outputs && i < engine->config.output_count; i++) {
        if (!output_init(&engine->outputs[i], engine, i))
            return false;
        engine->channels += engine->outputs[i].channels;
    }
    return engine->outputs;
}

Engine *engine_new(const EngineConfig *config)
{
    Engine *engine = memory_resident(1, sizeof(Engine));
    if (!engine)
        return NULL;
    engine->config = *config;
    engine->segment = segment_frames(config->rate);
    engine->mix = mix_kernels(config->simd);
    engine->lowpass = lowpass_kernels(config->simd);
    engine->shelves = shelf_kernels(config->simd);
    engine->shelf_centres = shelf_centres(config->rate);
    engine->resampler = resampler_new(config->simd, config->is_sinc);
    engine->is_opening = true;
    if (engine->resampler && init_queues(engine) && view_init(&engine->view, config) &&
        emitters_init(&engine->emitters, config) && voices_init(&engine->voices, config) &&
        performances_init(&engine->performances, config) && layers_init(&engine->layers) &&
        desk_init(&engine->desk) && readings_init(&engine->mixer.readings, config) &&
        init_outputs(engine))
        return engine;
    engine_free(engine);
    return NULL;
}

void engine_set_origin(Engine *engine, Frame origin)
{
    engine->clock = engine->mixed = engine->moment = engine->origin = origin;
}

static void free_loans_in_transit(Engine *engine)
{
    for (const Command *command; (command = queue_front(&engine->commands));
         queue_pop(&engine->commands)) {
        if (command->type == COMMAND_LEND)
            loan_free(command->which, command->loan);
        else if (command->type == COMMAND_START && command->start.sample)
            sample_release(command->start.sample);
        if (command->type == COMMAND_START)
            g_free(command->start.performance);
    }
    for (const Event *event; (event = queue_front(&engine->events)); queue_pop(&engine->events))
        if (event->type == EVENT_RETURNED)
            loan_free(event->reason, event->loan);
}

void engine_free(Engine *engine)
{
    free_loans_in_transit(engine);
    for (int i = 0; engine->outputs && i < engine->config.output_count; i++)
        output_clear(&engine->outputs[i]);
    free(engine->outputs);
    readings_clear(&engine->mixer.readings);
    for (int i = 0; i < LISTENERS_MAX; i++)
        journey_free(engine->listeners[i].journey);
    desk_clear(&engine->desk);
    layers_clear(&engine->layers);
    voices_clear(&engine->voices);
    emitters_clear(&engine->emitters);
    loan_free(LOAN_CROWD_GLIDE, engine->crowd.glide);
    performances_clear(&engine->performances);
    view_clear(&engine->view);
    queue_clear(&engine->commands);
    queue_clear(&engine->events);
    g_clear_pointer(&engine->resampler, resampler_free);
    free(engine);
}

Queue *engine_commands(Engine *engine)
{
    return &engine->commands;
}

Queue *engine_events(Engine *engine)
{
    return &engine->events;
}

Frame engine_clock(const Engine *engine)
{
    return atomic_load_explicit(&engine->clock, memory_order_acquire);
}

Frame engine_played(const Engine *engine)
{
    return engine->mixed - engine->carry.left;
}

int engine_input_delay(const Engine *engine, int frames)
{
    bool is_ragged = engine->carry.delays_inputs || engine->carry.left || frames % QUANTUM;
    return engine->config.inputs && is_ragged ? QUANTUM : 0;
}

SimdLevel engine_simd(const Engine *engine)
{
    return engine->config.simd;
}

int engine_output_count(const Engine *engine)
{
    return engine->config.output_count;
}

const Panner *engine_panner(const Engine *engine, int output)
{
    return engine->config.outputs[output].panner;
}

int engine_latency(const Engine *engine, int output)
{
    return atomic_load_explicit(&engine->outputs[output].latency, memory_order_relaxed);
}

void engine_settle(Engine *engine, Frame frame) REALTIME
{
    FpuMode mode = fpu_flush_denormals();
    engine->budget = INT64_MAX;
    moments_run(engine, frame);
    fpu_restore(mode);
}

Frame engine_next_tick(const Engine *engine, Frame frame)
{
    return frame + ((engine->origin - frame) & (engine->segment - 1));
}

void engine_await_tails(Engine *engine)
{
    FOR_EACH_OUTPUT (output, engine)
        output->awaits_tails = true;
}

static Output *find_forerunner(const Engine *engine, int output, Engine *from)
{
    if (engine->mixed != from->mixed || engine_next_tick(from, engine->origin) != engine->origin)
        return NULL;
    for (int i = 0; i < from->config.output_count; i++)
        if (from->config.outputs[i].name == engine->config.outputs[output].name)
            return &from->outputs[i];
    return NULL;
}

bool engine_take_tails(Engine *engine, int output, Engine *from) REALTIME
{
    return output_take_tails(&engine->outputs[output],
                             from ? find_forerunner(engine, output, from) : NULL);
}

// Mixes one block of at most `frames` into each channel from `offset` on, and returns its length.
static int mix_block(Engine *engine, int frames, float *const *channels, int offset)
{
    int first = (int)((engine->mixed - engine->origin) & (engine->segment - 1));
    Block block = {first, MIN(MIN(frames, BLOCK_MAX), engine->segment - first), engine->segment};
    moments_pass(engine, engine->mixed + block.frames);
    readings_forget(&engine->mixer.readings);
    FOR_EACH_OUTPUT (output, engine) {
        float *const *mixed = output_mix(output, block);
        for (int i = 0; i < output->channels; i++)
            memcpy(channels[output->first_channel + i] + offset, mixed[i],
                   block.frames * sizeof(float));
    }
    engine->mixed += block.frames;
    return block.frames;
}

static int render_whole_quanta(Engine *engine, const float *const *inputs, float *const *outputs,
                               int done, int frames)
{
    for (int i = 0; i < engine->config.inputs; i++)
        engine->mixer.inputs[i] = inputs ? inputs[i] + done : NULL;
    return mix_block(engine, (frames - done) / QUANTUM * QUANTUM, outputs, done);
}

// The inputs that a quantum needs have not all arrived when it is mixed, so they run one late.
static int render_from_carry(Engine *engine, const float *const *inputs, float *const *outputs,
                             int done, int frames)
{
    Carry *carry = &engine->carry;
    if (carry->left == 0) {
        for (int i = 0; i < engine->config.inputs; i++)
            engine->mixer.inputs[i] = carry->inputs[i];
        float *channels[CHANNELS_MAX];
        for (int channel = 0; channel < engine->channels; channel++)
            channels[channel] = carry->outputs[channel];
        carry->left = mix_block(engine, QUANTUM, channels, 0);
    }
    int count = MIN(carry->left, frames - done), first = QUANTUM - carry->left;
    for (int channel = 0; channel < engine->channels; channel++)
        memcpy(outputs[channel] + done, carry->outputs[channel] + first, count * sizeof(float));
    for (int i = 0; i < engine->config.inputs; i++) {
        if (inputs)
            memcpy(carry->inputs[i] + first, inputs[i] + done, count * sizeof(float));
        else
            memset(carry->inputs[i] + first, 0, count * sizeof(float));
    }
    carry->left -= count;
    return count;
}

void engine_render(Engine *engine, const float *const *inputs, float *const *outputs,
                   int frames) REALTIME
{
    FpuMode mode = fpu_flush_denormals();
    engine->budget = (int64_t)frames * COMMANDS_PER_FRAME;
    // A command sent from here on is too late for these frames.
    Frame claimed = engine->mixed + MAX(frames - engine->carry.left, 0);
    atomic_store_explicit(&engine->clock, claimed, memory_order_release);
    Carry *carry = &engine->carry;
    carry->delays_inputs |= inputs && engine_input_delay(engine, frames);
    for (int done = 0; done < frames;) {
        bool is_ragged = carry->left || frames - done < QUANTUM || carry->delays_inputs;
        done += (is_ragged ? render_from_carry : render_whole_quanta)(engine, inputs, outputs, done,
                                                                      frames);
    }
    atomic_store_explicit(&engine->clock, engine->mixed, memory_order_release);
    fpu_restore(mode);
}
