// A listener: where an output is heard from. Several outputs may have the same.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/engine/motion.h"

typedef struct {
    Motion position, forward, up, focus;
    const Journey *journey; // that moves `position`, or NULL
    bool has_focus;
    Frame moved_at; // when `place`, `head` or `facing` last changed
    // The rest are as of the engine's view.
    Vec3 place, velocity; // of its focus if it has one: distance, zones and walls count from here
    Vec3 head;            // its position, from which direction counts
    Basis facing;
    Basis bearing; // the same, in right-up-forward coordinates, as a bed wants it
} Listener;

Listener listener_new(const World *world);

void listener_move(const Engine *engine, Listener *listener, Placement placement, Vec3 point);
void listener_set_journey(Engine *engine, Listener *listener, const Journey *journey);
// Brings it up to the engine's view.
void listener_look(const Engine *engine, Listener *listener);
