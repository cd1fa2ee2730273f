// Smooth movement and a steady velocity, from positions that arrive when the network lets them.
//
// A lone position is a jump. Positions that follow each other closely are a stream, and the point
// slides to each over the time that usually lies between them.
#pragma once

#include <stdbool.h>

#include "daemon/base/realtime.h"
#include "daemon/model/journey.h"

typedef struct {
    Vec3 place;     // as last reported
    Frame arrival;  // when the slide reaches it
    float slide[3]; // how far short of it the point is, for each frame still to go
    float heading[3];
    Frame reported_at;
    int reports;           // in this stream
    float interval;        // the usual frames between them
    float stride;          // the length of the last step
    float way[2], time[2]; // distance and frames, each smoothed twice; their ratio is the speed
} Motion;

typedef struct {
    float rate;
    float metre, speed_of_sound; // in world units
} MotionScale;

static inline Motion motion_resting(Vec3 place)
{
    return (Motion){.place = place};
}

void motion_report(Motion *motion, Vec3 place, Frame now, const MotionScale *scale);

// Moves the point at once, and leaves its velocity alone.
void motion_teleport(Motion *motion, Vec3 place, Frame now);

// Puts the point where the journey is at `time`, with that velocity and heading.
void motion_follow(Motion *motion, const Journey *journey, Frame time, Frame now);

static inline Vec3 motion_heading(const Motion *motion)
{
    return (Vec3){motion->heading[0], motion->heading[1], motion->heading[2]};
}

static inline Vec3 motion_place(const Motion *motion, Frame now)
{
    if (now >= motion->arrival)
        return motion->place;
    Vec3 slide = {motion->slide[0], motion->slide[1], motion->slide[2]};
    return vec3_sub(motion->place, vec3_scale(slide, (double)(motion->arrival - now)));
}

// In units a second.
Vec3 motion_velocity(const Motion *motion, Frame now, const MotionScale *scale);
