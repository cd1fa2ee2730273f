// Makes the frames that join a loop's end to its start.
//
// Converting a file's rate treats what lies beyond its ends as silence, and seldom leaves its loop
// a whole number of frames long. So the stretch round the seam is converted again, from the loop
// played as a circle, and at a ratio nudged to make up the fraction. The rest of the file keeps
// the exact ratio, and serves a one-shot and a loop alike. A loop too short to have such a rest
// lies in the seam entirely, repeated until it is long enough. So does one that turns back.
#pragma once

#include "daemon/model/sample.h"
#include "daemon/samples/converter.h"
#include "daemon/samples/decoder.h"

typedef struct {
    Seam seam;          // without its audio
    Loop loop;          // in the file's frames
    Span lap;           // the first stretch of the looping signal that then repeats
    Frame mend_reach;   // how far from the loop's ends a lossy file is changed to make them fit
    Frame source_start; // the file's frame at seam.start
    Ratio ratio;        // the nudged one
} SeamPlan;

SeamPlan seam_plan(Loop loop, Ratio ratio, bool is_lossy);

// Writes the seam's frames, each channel in turn. False if there is no memory.
bool seam_render(const SeamPlan *plan, Decoder *decoder, float *audio);
