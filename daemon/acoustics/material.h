// What a face is made of, and what that does to sound.
#pragma once

#include "daemon/acoustics/triangles.h"
#include "daemon/base/bands.h"

typedef struct {
    const char *name;
    const char *const *match; // substrings of object or material names, ending with NULL
    float absorption[BANDS];
    float transmission[BANDS]; // dB, if it has one
    bool has_transmission;
    bool is_built_in; // its transmission is, and so gives way to a geometry's own
} Material;

// One part of a mesh, as its material and its geometry make it.
typedef struct {
    float absorption[BANDS];   // the share of the power that a reflection loses
    float transmission[BANDS]; // dB
    float lowpass;             // Hz
    uint64_t detectors;        // a bit for each that matches the part
} Surface;

// What a wall's two-pole low-pass leaves of the power in a band.
float lowpass_power(float cutoff, int band);

// Names that have been folded once, to be searched for many times.
typedef struct {
    GPtrArray *lists;
} Matcher;

Matcher matcher_new(void);
void matcher_clear(Matcher *matcher);
void matcher_add(Matcher *matcher, const char *const *substrings);
// The first list that matches the part's material, or else the first for its object, or -1.
int matcher_first(const Matcher *matcher, const Part *part);
// A bit for each list that matches either name.
uint64_t matcher_all(const Matcher *matcher, const Part *part);
