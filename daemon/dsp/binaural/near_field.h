// How a sound changes at each ear as it comes nearer than a metre: as it does on a rigid sphere the
// size of a head (Duda and Martens, 1998). Measured responses are all from farther off.
#pragma once

#define NEARNESS_MAX (1 / 0.12F) // any nearer, a sound is taken to be this near

typedef struct NearField NearField;

// For g_free().
NearField *near_field_new(int rate);

// Real-time. Changes a pair of filters, each of `taps`. `nearness` is one over the distance in
// metres, from 1 to NEARNESS_MAX. `rightward` is that part of the direction. The ears keep their
// mean power in the bass.
void near_field_shape(const NearField *field, float nearness, float rightward, float *filters,
                      int taps);
