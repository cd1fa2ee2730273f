// Where an output is heard from.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/engine/motion.h"

typedef struct {
    Motion position, forward, up;
    Frame moved_at; // when `place` or `facing` last changed
    // The rest are as of the engine's view.
    Vec3 place, velocity;
    Basis facing;
    Basis bearing; // the same, in right-up-forward coordinates, as a bed wants it
} Listener;

Listener listener_new(const World *world);

void listener_place(const Engine *engine, Listener *listener, Placement placement, Vec3 point);
// Brings it up to the engine's view.
void listener_look(const Engine *engine, Listener *listener);
