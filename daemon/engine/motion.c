#include "daemon/engine/motion.h"

#include <glib.h>

static const float STREAM_GAP = 0.125F; // seconds: 10 reports a second, and some jitter
static const float HICCUP = 0.09F; // seconds that even a fast stream may miss, as a game stutters
static const float SLIDE_MAX = 0.07F;      // seconds; reports farther apart give only a velocity
static const float SPEED_SMOOTHING = 0.1F; // seconds
static const float SUDDEN_SPEED = 12;      // m/s that a real thing might gain between two reports

static bool is_streaming(const Motion *motion, Frame now, const MotionScale *scale)
{
    float patience =
        CLAMP(2.5F * motion->interval + 0.01F * scale->rate,
              (motion->reports < 3 ? STREAM_GAP : HICCUP) * scale->rate, 0.2F * scale->rate);
    return motion->reports > 0 && (float)(now - motion->reported_at) <= patience;
}

// Jitter spoils the time of a step, but not its direction. So only the speed is smoothed, and a
// turn is heard at once.
static void track_velocity(Motion *motion, Vec3 step, float length, float frames,
                           const MotionScale *scale)
{
    float share = motion->interval / (motion->interval + SPEED_SMOOTHING * scale->rate);
    motion->way[0] += (length - motion->way[0]) * share;
    motion->way[1] += (motion->way[0] - motion->way[1]) * share;
    motion->time[0] += (frames - motion->time[0]) * share;
    motion->time[1] += (motion->time[0] - motion->time[1]) * share;
    step = vec3_scale(step, 1 / length);
    motion->heading[0] = (float)step.x;
    motion->heading[1] = (float)step.y;
    motion->heading[2] = (float)step.z;
}

static void slide_to(Motion *motion, Vec3 place, Frame now)
{
    Frame frames = (Frame)motion->interval + 1;
    Vec3 slide = vec3_scale(vec3_sub(place, motion_place(motion, now)), 1 / (double)frames);
    motion->slide[0] = (float)slide.x;
    motion->slide[1] = (float)slide.y;
    motion->slide[2] = (float)slide.z;
    motion->place = place;
    motion->arrival = now + frames;
    motion->reported_at = now;
}

void motion_report(Motion *motion, Vec3 place, Frame now, const MotionScale *scale)
{
    Vec3 step = vec3_sub(place, motion->place);
    float length = sqrtf((float)vec3_dot(step, step));
    // A game may send each step of its physics several times. That is no stop.
    if (length == 0 && motion->reports > 0)
        return;
    if (!is_streaming(motion, now, scale)) {
        *motion = (Motion){.place = place, .reported_at = now, .reports = 1};
        return;
    }
    float frames = (float)(now - motion->reported_at);
    motion->interval += (frames - motion->interval) / (float)motion->reports;
    motion->reports = MIN(motion->reports + 1, 8);

    float seconds = MAX(frames, motion->interval) / scale->rate;
    bool is_possible = length < 3 * motion->stride + SUDDEN_SPEED * scale->metre * seconds &&
                       length < scale->speed_of_sound * seconds;
    motion->stride = length;
    if (is_possible)
        track_velocity(motion, step, length, frames, scale);
    if (is_possible && seconds < SLIDE_MAX)
        slide_to(motion, place, now);
    else
        motion_teleport(motion, place, now);
}

void motion_teleport(Motion *motion, Vec3 place, Frame now)
{
    motion->place = place;
    motion->arrival = now;
    motion->reported_at = now;
}

void motion_follow(Motion *motion, const Journey *journey, Frame time, Frame now)
{
    Waypoint here = journey_at(journey, time);
    float speed = (float)journey_speed(journey, time, &here);
    bool has_moved = speed != 0 || vec3_differ(here.place, motion->place);
    *motion = (Motion){
        .place = here.place,
        .arrival = has_moved ? now : MIN(motion->arrival, now),
        .heading = {(float)here.heading.x, (float)here.heading.y, (float)here.heading.z},
        .reported_at = now,
        .reports = speed != 0,
        .way = {speed, speed},
        .time = {1, 1},
    };
}

Vec3 motion_velocity(const Motion *motion, Frame now, const MotionScale *scale)
{
    if (motion->time[1] <= 0 || !is_streaming(motion, now, scale))
        return (Vec3){0};
    return vec3_scale(motion_heading(motion), motion->way[1] / motion->time[1] * scale->rate);
}
