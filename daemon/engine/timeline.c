#include "daemon/base/heap.h"
#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

// A start takes as long as this many other commands, and so counts for as many in the budget.
enum { START_COST = 32 };

enum { COMMANDS_AHEAD = 8 };

static bool is_earlier(const Pending *a, const Pending *b)
{
    return a->frame != b->frame ? a->frame < b->frame : a->serial < b->serial;
}

DEFINE_HEAP(pending, Pending, is_earlier)

static void tick(Engine *engine)
{
    int64_t budget = engine->timeline.budget; // a tick's work is bounded, and delays no command
    atomic_store_explicit(&engine->config.streams->now, engine->moment, memory_order_release);
    buses_read_meters(engine);
    view_ahead(engine);
    emitters_tick(engine);
    voices_tick_tails(engine);
    buses_tick(engine);
    rooms_tick(engine);
    output_tick(engine);
    engine->is_opening = false;
    engine->timeline.budget = budget;
}

// Only when a moment closes are all its commands known, so that a sound can start as they leave it.
static void move_to(Engine *engine, Frame frame)
{
    while (engine->moment < frame) {
        emitters_seat(engine, true);
        Frame into_segment = (engine->moment - engine->config.origin) & (engine->segment - 1);
        if (into_segment == 0)
            tick(engine);
        engine->moment = MIN(frame, engine->moment - into_segment + engine->segment);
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

static void take_batch(Engine *engine, bool is_due)
{
    Timeline *timeline = &engine->timeline;
    const Command *header = queue_front(&engine->commands);
    Frame frame = header->batch.frame;
    uint32_t count = header->batch.count;
    queue_pop(&engine->commands);
    for (uint32_t i = 0; i < count; i++) {
        const Command *command = queue_front(&engine->commands);
        if (i + COMMANDS_AHEAD < count)
            prefetch_target(engine, queue_peek(&engine->commands, COMMANDS_AHEAD));
        timeline->budget -= command->type == COMMAND_START ? START_COST : 1;
        if (is_due)
            engine_apply(engine, command);
        else
            pending_push(timeline->heap, timeline->count++,
                         (Pending){frame, timeline->serial++, *command});
        queue_pop(&engine->commands);
    }
}

void timeline_run(Engine *engine, Frame frame)
{
    Timeline *timeline = &engine->timeline;
    for (;;) {
        const Command *header = timeline->budget > 0 ? queue_front(&engine->commands) : NULL;
        Frame queued = header ? MAX(header->batch.frame, engine->moment) : FRAME_NEVER;
        Frame pending = timeline->count ? timeline->heap[0].frame : FRAME_NEVER;
        // A batch too large to set aside waits in the queue, for a few periods at most.
        if (header && queued > engine->moment &&
            header->batch.count <= (uint32_t)(PENDING_MAX - timeline->count)) {
            take_batch(engine, false);
        } else if (pending <= MIN(queued, frame)) {
            move_to(engine, pending);
            engine_apply(engine, &timeline->heap[0].command);
            timeline->count--;
            pending_replace_top(timeline->heap, timeline->count, timeline->heap[timeline->count]);
        } else if (queued <= frame) {
            move_to(engine, queued);
            take_batch(engine, true);
        } else {
            break;
        }
    }
    move_to(engine, frame);
}

void timeline_pass(Engine *engine, Frame frame)
{
    if (engine->moment < frame)
        timeline_run(engine, frame - 1);
    move_to(engine, frame);
}
