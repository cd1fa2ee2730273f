// Another program's speakers, and the sections that they become.
#pragma once

#include "daemon/dsp/panning/layout.h"
#include "protocol/error.h"

typedef struct {
    double channel; // of the sound card, from 1
    Vec3 place;     // x is rightward, y upward and z forward
    double db, delay;
    double highpass; // in hertz, of four poles; 0 if it has none
    bool is_muted, is_subwoofer;
} ImportedSpeaker;

typedef struct {
    const char *program;
    bool is_dbap;
    bool is_lined_up;     // by imported_rig_line_up()
    bool wants_crossover; // its subwoofers take the others' lows, even if none of those is filtered
    int count;
    ImportedSpeaker speakers[SPEAKERS_MAX];
} ImportedRig;

// Keeps them in the order of their channels.
bool imported_rig_add(ImportedRig *rig, ImportedSpeaker speaker, GError **error);
// For a rig whose places are in metres: delays the nearer speakers, and turns them down unless the
// file has trimmed the levels itself.
void imported_rig_line_up(ImportedRig *rig);
bool imported_rig_write(const ImportedRig *rig, GString *scene, GError **error);
