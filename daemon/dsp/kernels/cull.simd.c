#include "daemon/dsp/kernels/cull.h"

#include <math.h>

#include "daemon/dsp/kernels/vector.h"

enum { GROUP = 16 }; // points tested for each branch

static int within_reach(const float *x, const float *y, const float *z, const float *reach,
                        int count, const float listener[3], uint32_t *found)
{
    vfloat from_x = vsplat(listener[0]), from_y = vsplat(listener[1]), from_z = vsplat(listener[2]);
    int found_count = 0;
    for (int first = 0; first < count; first += GROUP) {
        unsigned hits = 0;
        UNROLLED
        for (int lane = 0; lane < GROUP; lane += LANES) {
            int i = first + lane;
            vfloat dx = vload(x + i) - from_x, dy = vload(y + i) - from_y;
            vfloat dz = vload(z + i) - from_z, radius = vload(reach + i);
            // The radius keeps its sign when squared. The distance's square may overflow.
            vint is_near = dx * dx + dy * dy + dz * dz < radius * vabs(radius);
            hits |= vbits(is_near | (radius == INFINITY)) << lane;
        }
        for (; hits; hits &= hits - 1)
            found[found_count++] = first + __builtin_ctz(hits);
    }
    return found_count;
}

const CullKernels SIMD_TABLE(cull_kernels) = {within_reach};
