#include "daemon/dsp/binaural/hrtf.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/binaural/hrtf_design.h"
#include "daemon/dsp/binaural/hrtf_field.h"
#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/panning/gains.h"
#include "protocol/error.h"

enum { FILTERS_A_SECOND = 1500, INTERPOLATED_FRAMES = 6 };

static const double NEIGHBOURLY = 0.09; // radians: a usual step between measurements

static int round_up(double frames, int group)
{
    return (int)ceil(frames / group) * group;
}

static double distance_between(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

// Shepard's interpolation, over a circle that widens where measurements are far. That carries the
// response smoothly across the hole that most sets have underneath.
static void fill_node(Hrtf *hrtf, int node, Vec3 direction, const EarPair *pairs, int count)
{
    int nearest = 0;
    double closeness = -1;
    for (int i = 0; i < count; i++) {
        if (vec3_dot(direction, pairs[i].direction) > closeness) {
            closeness = vec3_dot(direction, pairs[i].direction);
            nearest = i;
        }
    }
    double radius = 1.5 * distance_between(direction, pairs[nearest].direction) + NEIGHBOURLY;
    double total = 0, lag = 0;
    float *filters = hrtf_filters(hrtf, node);
    for (int i = 0; i < count; i++) {
        if (vec3_dot(direction, pairs[i].direction) <= 1 - radius * radius / 2)
            continue;
        double distance = distance_between(direction, pairs[i].direction);
        double weight = (radius - distance) / (distance + 1e-6);
        gains_blend(filters, 1, pairs[i].filters, weight, EARS * hrtf->taps);
        lag += weight * pairs[i].lag;
        total += weight;
    }
    gains_scale(filters, 1 / total, EARS * hrtf->taps);
    double most = HRTF_DELAY_MAX - INTERPOLATED_FRAMES;
    hrtf->lags[node] = CLAMP(lag / total, -most, most);
    hrtf->reach =
        MAX(hrtf->reach, round_up(fabsf(hrtf->lags[node]) + INTERPOLATED_FRAMES, QUANTUM));
}

static void fill_cube(Hrtf *hrtf, const EarPair *pairs, int count)
{
    for (int face = 0; face < CUBE_FACES; face++)
        for (int row = 0; row <= HRTF_SIDE; row++)
            for (int column = 0; column <= HRTF_SIDE; column++)
                fill_node(hrtf, hrtf_node(face, row, column),
                          cubemap_node(face, row, column, HRTF_SIDE), pairs, count);
}

static void fill_fields(Hrtf *hrtf, int rate)
{
    g_autofree EarPair *pairs = g_new0(EarPair, FIELD_DIRECTIONS);
    for (int i = 0; i < FIELD_DIRECTIONS; i++) {
        Vec3 way = pairs[i].direction = hrtf_field_direction(i);
        float lag;
        HrtfBlend blend = hrtf_point(hrtf, (float[]){way.x, way.y, way.z}, 0, &lag);
        pairs[i].lag = lag;
        for (int node = 0; node < HRTF_BLENDED; node++)
            gains_blend(pairs[i].filters, 1, hrtf_filters(hrtf, blend.nodes[node]),
                        blend.weights[node], EARS * hrtf->taps);
    }
    hrtf_design_fields(pairs, hrtf->taps, rate, hrtf->field_filters);
}

Hrtf *hrtf_load(const char *path, int rate, SimdLevel simd, GError **error)
{
    g_autoptr(Sofa) sofa = sofa_read(path, error);
    if (!sofa)
        return NULL;
    g_autoptr(Hrtf) hrtf = g_new0(Hrtf, 1);
    hrtf->simd = simd;
    hrtf->taps = MIN(round_up((double)rate / FILTERS_A_SECOND, HRTF_TAP_GROUP), HRTF_TAPS_MAX);
    hrtf->filters = memory_resident(HRTF_NODES, sizeof(float) * EARS * hrtf->taps);
    hrtf->lags = memory_resident(HRTF_NODES, sizeof(float));
    hrtf->field_taps = 2 * hrtf->taps;
    hrtf->field_filters =
        memory_resident(hrtf_field_first(ORDER_MAX + 1), sizeof(float) * EARS * hrtf->field_taps);
    if (!hrtf->filters || !hrtf->lags || !hrtf->field_filters)
        return refuse_null(error, "there is not enough memory for the HRTF");
    g_autofree EarPair *pairs = hrtf_design(sofa, rate, hrtf->taps);
    fill_cube(hrtf, pairs, sofa->count);
    fill_fields(hrtf, rate);
    hrtf->near = near_field_new(rate);
    return g_steal_pointer(&hrtf);
}

void hrtf_free(Hrtf *hrtf)
{
    if (!hrtf)
        return;
    free(hrtf->filters);
    free(hrtf->lags);
    free(hrtf->field_filters);
    g_free(hrtf->near);
    g_free(hrtf);
}

HrtfBlend hrtf_point(const Hrtf *hrtf, const float direction[3], float spread, float *lag)
{
    CubeCell cell = cubemap_find(direction, HRTF_SIDE);
    int above = hrtf_node(cell.face, cell.row, cell.column), below = above + HRTF_SIDE + 1;
    float lower = (1 - spread) * cell.down, upper = 1 - spread - lower;
    HrtfBlend blend = {
        .nodes = {above, above + 1, below, below + 1},
        .weights = {upper * (1 - cell.across), upper * cell.across, lower * (1 - cell.across),
                    lower * cell.across},
        .plain = spread * (float)M_SQRT1_2,
    };
    *lag = 0;
    for (int i = 0; i < HRTF_BLENDED; i++)
        *lag += blend.weights[i] * hrtf->lags[blend.nodes[i]];
    return blend;
}
