#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

// A start takes as long as this many other commands, and so counts for as many in the budget.
enum { START_COST = 32 };

enum { COMMANDS_AHEAD = 8 };

static void tick(Engine *engine)
{
    int64_t budget = engine->budget; // a tick's work is bounded, and delays no command
    StreamLink *streams = engine->config.streams;
    if (engine->moment > streams->now) // it is not, while a new engine catches up with the old
        atomic_store_explicit(&streams->now, engine->moment, memory_order_release);
    FOR_EACH_OUTPUT (output, engine)
        buses_end_segment(output);
    view_ahead(engine);
    FOR_EACH_OUTPUT (output, engine)
        if (buses_follow_pitch(output))
            emitters_repitch(engine);
    emitters_tick(engine);
    crowd_tick(engine);
    voices_tick_tails(engine);
    FOR_EACH_OUTPUT (output, engine)
        output_tick(output);
    engine->is_opening = false;
    engine->budget = budget;
}

// Only when a moment closes are all its commands known, so that a sound can start as they leave it.
static void move_to(Engine *engine, Frame frame)
{
    while (engine->moment < frame) {
        Frame into_segment = (engine->moment - engine->origin) & (engine->segment - 1);
        performances_wake(engine, into_segment == 0);
        emitters_seat(engine, true);
        if (into_segment == 0)
            tick(engine);
        Frame next_tick = engine->moment - into_segment + engine->segment;
        engine->moment =
            MIN(MIN(frame, next_tick), performances_next_moment(&engine->performances));
    }
}

// A wildcard visits thousands of emitters that are in no cache. Any other slot is a wasted guess.
TEMPLATE void prefetch_target(const Engine *engine, const Command *command)
{
    if (command->slot >= (uint32_t)engine->config.emitters)
        return;
    const Emitter *emitter = &engine->emitters.all[command->slot];
    __builtin_prefetch(emitter);
    __builtin_prefetch(&emitter->settled[GLIDE_PITCH]);
    __builtin_prefetch(&emitter->life);
    if (command->type == COMMAND_GLIDE && command->which < EMITTER_GLIDES)
        __builtin_prefetch(&emitter->glides[command->which]);
    else
        __builtin_prefetch(&emitter->motion.reported_at);
}

static void take_batch(Engine *engine, uint32_t count)
{
    queue_pop(&engine->commands);
    for (uint32_t i = 0; i < count; i++) {
        const Command *command = queue_front(&engine->commands);
        if (i + COMMANDS_AHEAD < count)
            prefetch_target(engine, queue_peek(&engine->commands, COMMANDS_AHEAD));
        bool starts = command->type == COMMAND_START || command->type == COMMAND_GO;
        engine_charge(engine, starts ? START_COST : 1);
        engine_apply(engine, command);
        queue_pop(&engine->commands);
    }
}

void moments_run(Engine *engine, Frame frame)
{
    for (const Command *header; engine->budget > 0 && (header = queue_front(&engine->commands)) &&
                                header->batch.frame <= frame;) {
        move_to(engine, header->batch.frame);
        take_batch(engine, header->batch.count);
    }
    move_to(engine, frame);
}

void moments_pass(Engine *engine, Frame frame)
{
    if (engine->moment < frame)
        moments_run(engine, frame - 1);
    move_to(engine, frame);
}
