// Makes the frames that join a loop's end to its start.
//
// Converting a file's rate treats what lies beyond its ends as silence, and seldom leaves its loop
// a whole number of frames long. So the stretch round the seam is converted again, from the loop
// played as a circle, and at a ratio nudged to make up the fraction. The rest of the file keeps
// the exact ratio, and serves a one-shot and a loop alike. A loop too short to have such a rest
// lies in the seam entirely, repeated until it is long enough.
#pragma once

#include "daemon/model/sample.h"
#include "daemon/samples/converter.h"
#include "daemon/samples/decoder.h"

typedef struct {
    Seam seam;          // without its audio
    Span loop;          // in the file's frames
    Frame source_start; // the file's frame at seam.start
    Ratio ratio;        // the nudged one
} SeamPlan;

SeamPlan seam_plan(Span loop, Ratio ratio);

// Writes the seam's frames, each channel in turn. False if there is no memory.
bool seam_render(const SeamPlan *plan, Decoder *decoder, float *audio);
