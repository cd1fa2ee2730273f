// A map from one input to one property. An envelope is a curve whose input is a time.
#pragma once

#include <stdint.h>

#include "protocol/schema/schema.h"

typedef enum {
    // Each emitter's own.
    INPUT_ATTACK_TIME,
    INPUT_RELEASE_TIME,
    INPUT_DISTANCE,
    INPUT_ANGLE,
    INPUT_INSTANCES,
    // The same for all.
    INPUT_PARAM,
    INPUT_BUS_LEVEL,
} CurveInput;

typedef struct {
    float x, y;
    PointShape shape; // of the way to the next point
} CurvePoint;

typedef struct {
    CurveInput input;
    uint32_t source; // the parameter's or the bus's slot
    CurveOutput output;
    int count;
    CurvePoint points[];
} Curve;

extern const char *const OWN_INPUTS[INPUT_PARAM];

// What kind of input `text` names. `*source_name` gets the parameter's or bus's name, or NULL;
// the caller frees it.
CurveInput curve_read_input(const char *text, char **source_name);

// The values that an output can take.
void curve_output_range(CurveOutput output, float *low, float *high);

static inline float curve_end(const Curve *curve)
{
    return curve->points[curve->count - 1].x;
}

static inline bool curve_drives_level(const Curve *curve)
{
    return curve->output == OUTPUT_DB || curve->output == OUTPUT_POWER;
}

float curve_at(const Curve *curve, float x);
