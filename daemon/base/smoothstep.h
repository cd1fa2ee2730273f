#pragma once

// Rises from 0 to 1 as `x` does, with no slope at either end.
static inline float smoothstep(float x)
{
    return x * x * (3 - 2 * x);
}
