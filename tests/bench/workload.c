#include "tests/bench/workload.h"

#include <math.h>

#include "tests/bench/assets.h"

// From 0 to 1. Multiples of a root are spread evenly, however few are taken, so that a small crowd
// is as loud for its size as a large one.
static double scatter(int index, int prime)
{
    double value = (index + 1) * sqrt(prime);
    return value - floor(value);
}

Playing workload_playing(const Workload *workload, int index)
{
    int loop = index % LOOP_COUNT;
    return (Playing){loop, (int)(scatter(index, 2) * assets_loop_frames(loop)),
                     workload->pitch + workload->pitch_spread * (float)(2 * scatter(index, 3) - 1)};
}

// A voice circles the origin, 2 to 20 m from it, at up to 5 m/s. The rest lie far out of range.
void workload_place(const Workload *workload, int index, int update, float position[3])
{
    double radius =
        index < workload->voices ? 2 + 18 * scatter(index, 5) : 50 + 950 * sqrt(scatter(index, 5));
    double speed = (index % 2 ? 1 : -1) * (1 + 4 * scatter(index, 7));
    double azimuth = 2 * M_PI * scatter(index, 11) + speed / radius * update / 60;
    double elevation = scatter(index, 13) - 0.5;
    position[0] = (float)(radius * cos(elevation) * sin(azimuth));
    position[1] = (float)((workload->is_level ? 2 : radius) * sin(elevation));
    position[2] = (float)(radius * cos(elevation) * -cos(azimuth));
}

// Each listener walks round a circle of 1 m, facing the way that it goes.
Pose workload_pose(const Workload *workload, int listener, int update)
{
    if (!workload->listener_moves)
        return (Pose){.forward = {0, 0, -1}};
    float angle = (float)listener + 1.4F * (float)update / 60;
    return (Pose){{cosf(angle), 0, -sinf(angle)}, {-sinf(angle), 0, -cosf(angle)}};
}
