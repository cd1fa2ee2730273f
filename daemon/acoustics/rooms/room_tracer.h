// The rooms as one listener hears them: for each sound, its first reflections and its reverb.
//
// One thread tells it how things stand, and asks what it needs at once. Another may do the work.
// Positions are in the world's axes and units.
#pragma once

#include "daemon/acoustics/rooms/field.h"

typedef struct RoomTracer RoomTracer;

typedef struct {
    FieldSetting field;
    bool has_reflections;
    double seconds; // on a clock that never goes back
} RoomSetting;

typedef struct {
    uint32_t slot, generation; // a sound is known by these; a later start has a higher one
    Vec3 place;
} RoomSource;

typedef struct {
    uint32_t slot, generation;
    RoomResponse response;
} RoomFinding;

// With `has_worker`, what is asked for at once is rougher, and so keeps its thread less long.
RoomTracer *room_tracer_new(bool has_worker);
void room_tracer_free(RoomTracer *tracer);

// Call before any of the rest. It keeps the level.
void room_tracer_look(RoomTracer *tracer, const RoomSetting *setting);

// For a sound that starts or jumps.
RoomResponse room_tracer_measure(RoomTracer *tracer, const RoomSource *source);
// Where the listener is; zeros where nothing rings.
void room_tracer_decay(RoomTracer *tracer, float decay[BANDS]);

// Does the work of the time since its last call, and adds a RoomFinding for each response that has
// changed.
void room_tracer_work(RoomTracer *tracer, const RoomSource *sources, int count, GArray *findings);
