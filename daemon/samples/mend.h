// Takes the pop out of the place where the ends of a lossy loop meet.
//
// An encoder sees a file's ends as steps, and codes each by itself, so they no longer fit. Here a
// linear predictor learns the sound on both sides of the joint. What it cannot predict near the
// joint is the pop, and the least change that makes the sound predictable again is added. A joint
// with no pop is left as it is, and so is one where a note begins.
#pragma once

enum { MEND_REACH_MIN = 64, MEND_REACH_MAX = 2048 };

// `signal` has 4 * `reach` samples, `stride` apart, with the joint in the middle. Only the middle
// half changes.
void mend_joint(float *signal, int stride, int reach);
