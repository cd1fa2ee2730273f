#include "daemon/control/kinds/curve.h"

#include "daemon/control/things/implicit.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/curve.h"
#include "daemon/model/traits.h"

static Curve *build(const Thing *thing)
{
    g_autofree char *source = NULL;
    CurveInput input = curve_read_input(thing_get(thing, KEY_CURVE_INPUT)->words[0], &source);
    const Thing *bus = input == INPUT_BUS_LEVEL ? things_find(thing->tree, KIND_BUS, source) : NULL;
    int32_t slot = input == INPUT_PARAM ? implicit_param_slot(thing->tree, source)
                   : bus                ? (int32_t)bus->slot
                                        : NO_SLOT;
    if (source && slot == NO_SLOT)
        return NULL;

    const Setting *points = thing_get(thing, KEY_POINTS);
    Curve *curve = g_malloc(sizeof(Curve) + points->count / 3 * sizeof(CurvePoint));
    *curve =
        (Curve){input, slot, (CurveOutput)thing_number(thing, KEY_CURVE_OUTPUT), points->count / 3};
    float low, high;
    curve_output_range(curve->output, &low, &high);
    for (int i = 0; i < curve->count; i++) {
        const double *point = points->numbers + 3 * i;
        curve->points[i] =
            (CurvePoint){(float)point[0], (float)CLAMP(point[1], low, high), (PointShape)point[2]};
    }
    return curve;
}

// A curve that leaves the scene stays in the engine, for the players that fade out with it.
static void lend(Thing *curve)
{
    if (curve->section)
        thing_send(curve, (Command){COMMAND_LEND, LOAN_CURVE, .loan = build(curve)});
}

const KindRow CURVE_ROW = {KIND_CURVE, .lend = lend};
