// The sound that would fill the level if the listener were its source. Sound takes the same ways in
// both directions, so this one field tells how every sound in the level reaches the listener.
//
// Rays leave the listener, bounce diffusely, and leave their energy in the sites that they pass.
// They come in *generations*, each of which fades in over the last. So the field follows a walk or
// a door without a step, and once nothing moves it grows exact and then costs nothing.
#pragma once

#include "daemon/acoustics/rooms/sites.h"

enum { GENERATION_BOUNCES = 10000, SCATTER_DIRECTIONS = 1024 };

typedef struct {
    const Level *level;
    Vec3 listener;
    double speed_of_sound; // metres a second
    bool has_air;
} FieldSetting;

typedef struct {
    Sites sites;
    int rays, bounces; // of this generation
    bool has_before;
    bool is_outdated; // something has changed since this generation began
    uint32_t launched, random;
    Vec3 scatter[SCATTER_DIRECTIONS];
} Field;

void field_init(Field *field);
void field_clear(Field *field);
// Drops all its sound, as when the listener has jumped.
void field_forget(Field *field);

// Follows rays for about that many bounces. False if more would make no difference.
bool field_trace(Field *field, const FieldSetting *setting, int bounces);

// What a site's `before` and `now` are to be multiplied by, for the field of a source of power 1.
typedef struct {
    float before, now;
} Blend;

Blend field_blend(const Field *field);

// When a bin of `times` ends, in seconds. The last takes in all that comes later.
float time_bin_end(int bin);
