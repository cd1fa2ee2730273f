// Reading the measurements in a SOFA file.
#pragma once

#include "daemon/base/vec3.h"
#include "daemon/dsp/binaural/ears.h"
#include "protocol/error.h"

typedef struct {
    Vec3 direction; // unit: x is rightward, y upward and z forward
    const float *responses[EARS];
    double lag; // seconds by which the left ear is later, beyond what its response shows
} Measurement;

typedef struct {
    double rate;
    int length; // of each response
    int count;
    Measurement *measurements;
    struct MYSOFA_HRTF *file;
} Sofa;

// NULL means the file that libmysofa installs. Of several distances, one is kept.
Sofa *sofa_read(const char *path, GError **error);
void sofa_free(Sofa *sofa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sofa, sofa_free)
