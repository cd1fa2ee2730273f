#include "daemon/dsp/effects/splice.h"

#include <glib.h>
#include <string.h>

#include "daemon/base/smoothstep.h"

void splice_begin(Splice *splice, Splice *from)
{
    from->heir = splice;
    splice->left = SPLICE_FRAMES;
}

void splice_begin_from_silence(Splice *splice)
{
    splice->given = splice->left = SPLICE_FRAMES;
}

void splice_run(Splice *splice, float *samples, int frames)
{
    if (!splice->given) // the old one was paused, so there is no input to go on from
        splice->left = 0;
    for (int i = 0; i < frames && splice->left; i++) {
        float old = splice->old[SPLICE_FRAMES - splice->left];
        float u = (float)splice->left-- / SPLICE_FRAMES;
        samples[i] += (old - samples[i]) * smoothstep(u);
    }
    Splice *heir = splice->heir;
    if (!heir)
        return;
    int count = MIN(frames, SPLICE_FRAMES - heir->given);
    memcpy(heir->old + heir->given, samples, count * sizeof *samples);
    heir->given += count;
    splice->heir = heir->given < SPLICE_FRAMES ? heir : NULL;
}
