#include "daemon/dsp/convolution/transform.h"

#include <math.h>

#include "daemon/base/memory.h"

// The frames are a polynomial modulo x^length - i. Node 1 splits that in two by a square root of i,
// and node N's halves are split in turn by nodes 2N and 2N + 1.
static double angle_of(int node)
{
    return node == 1 ? M_PI / 4 : angle_of(node / 2) / 2 + node % 2 * M_PI / 2;
}

static void store(float *roots, int length, int place, int node)
{
    roots[place] = (float)cos(angle_of(node));
    roots[2 * length + place] = (float)sin(angle_of(node));
}

// The real parts, then the imaginary ones. Each has `length` places for the nodes above the blocks,
// and then those within the blocks, with a square's blocks side by side.
float *transform_roots(int length)
{
    int blocks = length / TRANSFORM_BLOCK;
    float *roots = memory_resident(4 * length, sizeof(float));
    for (int node = 1; roots && node < blocks; node++)
        store(roots, length, node, node);
    for (int block = 0; roots && block < blocks; block++) {
        int first = length + block / TRANSFORM_BLOCK * TRANSFORM_SQUARE + block % TRANSFORM_BLOCK;
        for (int width = 1; width < TRANSFORM_BLOCK; width *= 2)
            for (int i = 0; i < width; i++)
                store(roots, length, first + (width + i) * TRANSFORM_BLOCK,
                      (blocks + block) * width + i);
    }
    return roots;
}
