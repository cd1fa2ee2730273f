#include "daemon/model/curve.h"

#include <string.h>

#include "daemon/dsp/panning/gains.h"
#include "protocol/text/name.h"

const char *const OWN_INPUTS[INPUT_PARAM] = {"attack_time", "release_time", "distance", "angle",
                                             "instances"};

CurveInput curve_read_input(const char *text, char **source_name)
{
    *source_name = NULL;
    for (CurveInput input = 0; input < INPUT_PARAM; input++)
        if (name_equal(text, OWN_INPUTS[input]))
            return input;
    const char *point = strrchr(text, '.');
    bool is_meter = point && name_equal(point, ".level");
    *source_name = is_meter ? g_strndup(text, point - text) : g_strdup(text);
    return is_meter ? INPUT_BUS_LEVEL : INPUT_PARAM;
}

void curve_output_range(CurveOutput output, float *low, float *high)
{
    static const float ranges[][2] = {
        [OUTPUT_DB] = {-96, 6},   [OUTPUT_PITCH] = {-12, 12}, [OUTPUT_LOWPASS] = {10, 20000},
        [OUTPUT_REVERB] = {0, 1}, [OUTPUT_WEIGHT] = {0, 1},   [OUTPUT_HIGHPASS] = {10, 20000},
        [OUTPUT_MIX] = {0, 1},    [OUTPUT_POWER] = {0, 1},    [OUTPUT_RATE] = {0, 8},
    };
    *low = ranges[output][0];
    *high = ranges[output][1];
}

static float bend(PointShape shape, float t)
{
    switch (shape) {
    case POINT_FAST:
        return 1 - (1 - t) * (1 - t);
    case POINT_SLOW:
        return t * t;
    case POINT_SMOOTH:
        return quarter_sine(t) * quarter_sine(t);
    case POINT_STEP:
        return 0;
    default:
        return t;
    }
}

float curve_at(const Curve *curve, float x)
{
    const CurvePoint *point = curve->points;
    if (x >= curve_end(curve))
        return point[curve->count - 1].y;
    if (x < point->x)
        return point->y;
    // The last point at or before x, found without a branch that could be mispredicted.
    for (int span = curve->count - 1; span > 1; span -= span / 2)
        point += point[span / 2].x <= x ? span / 2 : 0;
    float t = (x - point[0].x) / (point[1].x - point[0].x);
    return point[0].y + (point[1].y - point[0].y) * bend(point->shape, t);
}
