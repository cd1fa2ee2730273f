#include "daemon/dsp/panning/dbap.h"

#include <glib.h>

#include "daemon/dsp/panning/gains.h"

// Every source is blurred a little, or it would snap to each speaker that it passed through.
static const double BLUR_OF_SPACING = 0.2;
static const double LEAST_BLUR = 0.1; // metres
static const double FARTHEST = 1e9;   // metres; its square is still a float

struct Dbap {
    int count;
    Vec3 middle;
    float blur;
    float x[SPEAKERS_MAX], y[SPEAKERS_MAX], z[SPEAKERS_MAX]; // from the middle
    float weight[SPEAKERS_MAX];                              // 1, or 0 for a silent channel
};

// The mean distance from a speaker to the nearest one that stands elsewhere.
static double spacing(const Dbap *dbap, const Vec3 *places)
{
    double sum = 0, speakers = 0;
    for (int i = 0; i < dbap->count; i++) {
        double nearest = 0;
        for (int j = 0; j < dbap->count; j++) {
            double distance = dbap->weight[j] * vec3_length(vec3_sub(places[i], places[j]));
            if (distance > 0 && (nearest == 0 || distance < nearest))
                nearest = distance;
        }
        sum += dbap->weight[i] * nearest;
        speakers += dbap->weight[i];
    }
    return sum / speakers;
}

static float bounded(double metres)
{
    return (float)CLAMP(metres, -FARTHEST, FARTHEST);
}

Dbap *dbap_new(const Channel *channels, const Vec3 *places, int count, Vec3 middle)
{
    Dbap *dbap = g_new0(Dbap, 1);
    dbap->count = count;
    dbap->middle = middle;
    for (int i = 0; i < count; i++) {
        dbap->x[i] = bounded(places[i].x - middle.x);
        dbap->y[i] = bounded(places[i].y - middle.y);
        dbap->z[i] = bounded(places[i].z - middle.z);
        dbap->weight[i] = vec3_length(channels[i].direction) > 0;
    }
    dbap->blur = bounded(fmax(LEAST_BLUR, BLUR_OF_SPACING * spacing(dbap, places)));
    return dbap;
}

void dbap_pan(const Dbap *dbap, Vec3 place, float size, float *gains)
{
    Vec3 offset = vec3_sub(place, dbap->middle);
    float x = bounded(offset.x), y = bounded(offset.y), z = bounded(offset.z);
    float blur_squared = dbap->blur * dbap->blur + bounded(size) * bounded(size);
    float nearness[SPEAKERS_MAX];
    // Whole fours, so that the compiler makes vectors of them.
    for (int i = 0; i < ((dbap->count + 3) & ~3); i++) {
        float dx = dbap->x[i] - x, dy = dbap->y[i] - y, dz = dbap->z[i] - z;
        nearness[i] = dbap->weight[i] / sqrtf(dx * dx + dy * dy + dz * dz + blur_squared);
    }
    memcpy(gains, nearness, dbap->count * sizeof *gains);
    gains_normalise(gains, dbap->count);
}
