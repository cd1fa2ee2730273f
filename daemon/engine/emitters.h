// Emitters: sounds as the client sees them, cheap enough to have 100,000 of.
//
// A playing emitter is in one of three conditions. It has a voice, and is looked at each tick. Or
// it is *waiting*, too quiet or outranked, and is looked at in turn with the others that wait. Or
// it is out of range, and only a vector scan of positions watches for a listener's return.
//
// An emitter that is looked at is heard anew, unless it is *at rest*: nothing about it has changed.
#pragma once

#include "daemon/engine/instances.h"
#include "daemon/engine/scan.h"

typedef struct {
    uint32_t *slots;
    int count;
} SlotList;

typedef struct {
    Emitter *all;
    uint32_t prepared;       // how many of them are in memory; the control thread's own
    Playhead *own_playheads; // for each emitter and output, if there are several of those
    int alive;
    uint32_t *instances;  // of each sound
    Instances *unstopped; // the same without those that are stopping

    SlotList starting; // at this moment
    int seated;        // how many of those a query has already given voices
    Frame went_at;     // see emitter_go()
    SlotList waiting;
    int turn;
    Frame repitched_at; // when a bus's pitch last changed
    int sweep;          // the slots that have yet to be noticed for that

    Scan scan;
    uint32_t *found;
} Emitters;

bool emitters_init(Emitters *emitters, const EngineConfig *config);
void emitters_clear(Emitters *emitters);

// Lists a starting emitter, to be heard and given a voice on this very frame as the moment closes.
void emitters_enter(Engine *engine, Emitter *emitter);
// Puts a running emitter that has no voice on the waiting list.
void emitters_notice(Engine *engine, Emitter *emitter);
// At a tick, when a bus's pitch has changed. Even those out of range must then keep time anew.
void emitters_repitch(Engine *engine);
void emitters_moved(Engine *engine, Emitter *emitter);
// Takes the emitter's voice, and stops watching it.
void emitters_withdraw(Engine *engine, Emitter *emitter);

// A change before this frame has done all that it will to the emitter's voices.
Frame emitters_settled_before(const Engine *engine, const Emitter *emitter);

// Gives voices to the starting emitters. Until `is_final`, later commands for the same moment
// may still change how they start.
void emitters_seat(Engine *engine, bool is_final);
void emitters_tick(Engine *engine);
