// An emitter's shades: what the tracer has found in its way to each listener.
#pragma once

#include "daemon/engine/emitter.h"
#include "daemon/engine/output/listener.h"

typedef struct Output Output;

// The new ones go on from the old. NULL leaves it with none.
void shading_borrow(Engine *engine, Emitter *emitter, Shades *shades);
void shading_aim(Engine *engine, Emitter *emitter, int listener, const Shade *shade,
                 ShadePace pace);

// It must have shades, for this and the next.
Shading shading_at(const Emitter *emitter, int listener, Frame time);

// It is traced only for the listeners that have it in range, so none depends on another.
static inline void shading_note_range(Emitter *emitter, int listener, bool is_near)
{
    uint64_t *near = &emitter->shades->near;
    *near = is_near ? *near | bit_of(listener) : *near & ~bit_of(listener);
}

// These two are for a shading with a share, of a sound that is `offset` from the listener.

// Turns the aim towards the doorway that the share comes from. Where that and the straight line
// disagree, or one doorway gives way to another, the sound is spread between them.
void shading_turn(const Output *output, const Listener *listener, const Shading *shading,
                  Vec3 offset, Aim *aim);
// The direction in which what is heard leaves the sound.
Vec3 shading_departure(const Shading *shading, Vec3 offset);
