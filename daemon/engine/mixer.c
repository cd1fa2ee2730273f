#include <string.h>

#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

static const float SILENT_BLOCK[BLOCK_MAX];

typedef struct {
    Engine *engine;
    float *const *channels;
    int width;
    Block block;
} Pass;

static void filter_group(const Pass *pass, RowGroup *group)
{
    Lowpass *filters[MIX_GROUP];
    const float *in[MIX_GROUP];
    float *out[MIX_GROUP];
    for (int i = 0; i < group->count; i++) {
        filters[i] = &group->strands[i]->lowpass;
        in[i] = group->rows[i].samples;
        group->rows[i].samples = out[i] = group->audio[i];
    }
    pass->engine->lowpass->run(filters, in, out, group->count, pass->block);
}

// Each ear gets its own signal, and the reverb the one from before the head.
static void mix_binaural(const Pass *pass, const RowGroup *group)
{
    Engine *engine = pass->engine;
    MixRow rows[3][MIX_GROUP];
    for (int i = 0; i < group->count; i++) {
        const MixRow *dry = &group->rows[i];
        float *left = engine->mixer.ears[0][i], *right = engine->mixer.ears[1][i];
        binaural_run(group->strands[i]->binaural, engine->config.hrtf, dry->samples, left, right,
                     pass->block);
        rows[0][i] = (MixRow){left, dry->gains};
        rows[1][i] = (MixRow){right, dry->gains + 1};
        rows[2][i] = (MixRow){dry->samples, dry->gains + 2};
    }
    for (int channel = 0; channel < pass->width; channel++)
        engine->mix->mix(pass->channels + channel, 1, rows[channel], group->count, pass->block);
}

static void flush(const Pass *pass, int kind)
{
    RowGroup *group = &pass->engine->mixer.groups[kind];
    if (group->count == 0)
        return;
    if (kind & GROUP_FILTERED)
        filter_group(pass, group);
    if (kind & GROUP_BINAURAL)
        mix_binaural(pass, group);
    else
        pass->engine->mix->mix(pass->channels, pass->width, group->rows, group->count, pass->block);
    group->count = 0;
}

// Tells an earlier strand what to prefetch for this one in the next block. Voices come and go
// meanwhile, but a wrong guess costs only time.
static inline void announce(Mixer *mixer, Strand *strand, const float *next_read)
{
    Strand **earlier = &mixer->recent[mixer->reads++ % PREFETCH_LEAD];
    if (*earlier)
        (*earlier)->upcoming = next_read;
    *earlier = strand;
}

static inline const float *read_strand(const Pass *pass, const Voice *voice, Strand *strand,
                                       int channel, float *scratch)
{
    Mixer *mixer = &pass->engine->mixer;
    if (!voice->sample)
        return mixer->inputs[voice->input] ? mixer->inputs[voice->input] : SILENT_BLOCK;
    Frame now = pass->engine->mixed, index;
    int frames = pass->block.frames;
    bool is_looping = voice->playhead.is_looping;
    Stride stride = playhead_stride(&voice->playhead, now, &index);
    const Interpolator *interpolator = voice->interpolator;
    if (!interpolator) {
        const float *in = sample_window(voice->sample, channel, is_looping, index, frames, scratch);
        announce(mixer, strand, in + frames);
        for (int i = 0; i <= frames; i += LINE_FLOATS)
            prefetch(strand->upcoming, i);
        return in;
    }

    int before = interpolator->before, after = interpolator->after;
    int span = (int)(stride_position(stride, frames - 1) >> POSITION_BITS) + 1;
    const float *in = sample_window(voice->sample, channel, is_looping, index - before,
                                    before + span + after, mixer->window);
    announce(mixer, strand, in + before + span);
    interpolator_run(interpolator, scratch, in + before, stride, frames, strand->upcoming);
    return scratch;
}

// A voice begins on its exact frame, wherever that lies in the block.
static const float *shape_onset(const Pass *pass, const Voice *voice, const float *in, float *out)
{
    Frame elapsed = pass->engine->mixed - voice->begin, length = voice->onset_end - voice->begin;
    int frames = pass->block.frames, i = 0;
    for (; i < frames && elapsed + i < 0; i++)
        out[i] = 0;
    for (; i < frames && elapsed + i < length; i++) {
        float t = (float)(elapsed + i) / (float)length;
        out[i] = in[i] * t * t * (3 - 2 * t);
    }
    memmove(out + i, in + i, (frames - i) * sizeof(float));
    return out;
}

void mixer_add_voices(Engine *engine, const Voice *first, float *const *channels, int width,
                      Block block)
{
    const Pass pass = {engine, channels, width, block};
    for (const Voice *voice = first; voice; voice = voice->next) {
        int channel = 0;
        for (Strand *strand = voice->strands; strand; strand = strand->next, channel++) {
            int kind = (lowpass_is_open(&strand->lowpass) ? 0 : GROUP_FILTERED) |
                       (voice->is_binaural ? GROUP_BINAURAL : 0);
            RowGroup *group = &engine->mixer.groups[kind];
            float *scratch = group->audio[group->count];
            const float *samples = read_strand(&pass, voice, strand, channel, scratch);
            if (engine->mixed < voice->onset_end)
                samples = shape_onset(&pass, voice, samples, scratch);
            group->rows[group->count] = (MixRow){samples, strand->gains};
            group->strands[group->count] = strand;
            if (++group->count == MIX_GROUP)
                flush(&pass, kind);
        }
    }
    for (int kind = 0; kind < GROUP_KINDS; kind++)
        flush(&pass, kind);
}
