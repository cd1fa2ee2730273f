// How the space answers one sound at one listener: what the tracing finds and the engine plays.
#pragma once

#include <stdint.h>

#include "daemon/base/bands.h"
#include "daemon/base/vec3.h"

enum { MIRRORS_MAX = 6 };

// The points whose product with `normal`, a unit vector, is `offset`.
typedef struct {
    Vec3 normal;
    double offset;
} Plane;

// Above 0 on the side that the normal points to.
static inline double plane_height(const Plane *plane, Vec3 point)
{
    return vec3_dot(plane->normal, point) - plane->offset;
}

static inline Vec3 plane_reflect(const Plane *plane, Vec3 point)
{
    return vec3_sub(point, vec3_scale(plane->normal, 2 * plane_height(plane, point)));
}

// A flat surface in which the listener hears the sound once more.
typedef struct {
    Plane plane;
    uint32_t id; // stays while the listener goes on seeing that surface; never 0
    float gains[BANDS];
} Mirror;

static const float SHORTEST_DECAY = 0.1F, LONGEST_DECAY = 20; // seconds

// What a reverb is like, however loud it is.
typedef struct {
    float decay[BANDS]; // the seconds to fall by 60 dB
    float predelay;     // seconds
    // Where it comes from, in the world. Its length is the part of the power that comes from there.
    Vec3 bearing;
} Tail;

// Makes `tail` that part of itself plus that part of `other`.
static inline void tail_blend(Tail *tail, float own, const Tail *other, float part)
{
    for (int band = 0; band < BANDS; band++)
        tail->decay[band] = tail->decay[band] * own + other->decay[band] * part;
    tail->predelay = tail->predelay * own + other->predelay * part;
    tail->bearing = vec3_add(vec3_scale(tail->bearing, own), vec3_scale(other->bearing, part));
}

typedef struct {
    uint32_t number; // differs from that of the last for the same listener
    float gain;      // of the tail, against the straight sound at 1 m
    Tail tail;
    float muffling; // the octaves by which walls lower the cut-off of what makes the tail
    float mirrored; // the power of the mirrors' reflections, by the same measure
    int mirror_count;
    Mirror mirrors[MIRRORS_MAX];
} RoomResponse;

// An emitter holds one for each listener, in a list.
typedef struct LentResponse {
    struct LentResponse *next;
    int listener;
    RoomResponse response;
} LentResponse;
