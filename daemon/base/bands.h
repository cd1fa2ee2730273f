// The three bands in which materials, air and rooms are described.
#pragma once

enum { BAND_LOW, BAND_MID, BAND_HIGH, BANDS };
static const float BAND_HZ[BANDS] = {250, 1000, 4000};
