#include <string.h>

#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

static const float SILENT_BLOCK[BLOCK_MAX];

typedef struct {
    Engine *engine;
    Output *output;
    float *const *channels;
    int width;
    Block block;
} Pass;

// A filter reads each row where it lies, and writes it to the group's own buffer.
static void redirect_rows(RowGroup *group, const float **in, float **out)
{
    for (int i = 0; i < group->count; i++) {
        in[i] = group->rows[i].samples;
        group->rows[i].samples = out[i] = group->audio[i];
    }
}

static void apply_lowpasses(const Pass *pass, RowGroup *group)
{
    Lowpass *filters[MIX_GROUP];
    const float *in[MIX_GROUP];
    float *out[MIX_GROUP];
    for (int i = 0; i < group->count; i++)
        filters[i] = &group->strands[i]->filters->lowpass;
    redirect_rows(group, in, out);
    pass->engine->lowpass->run(filters, in, out, group->count, pass->block);
}

static void apply_shelves(const Pass *pass, RowGroup *group)
{
    Shelves *filters[MIX_GROUP];
    const float *in[MIX_GROUP];
    float *out[MIX_GROUP];
    for (int i = 0; i < group->count; i++)
        filters[i] = &group->strands[i]->filters->shelves;
    redirect_rows(group, in, out);
    pass->engine->shelves->run(filters, in, out, group->count, pass->engine->shelf_centres,
                               pass->block);
}

static void apply_highpasses(const Pass *pass, RowGroup *group)
{
    Highpass *filters[MIX_GROUP];
    const float *in[MIX_GROUP];
    float *out[MIX_GROUP];
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        if (!group->paths[i]->is_highpassed)
            continue;
        filters[count] = &group->strands[i]->filters->highpass;
        in[count] = group->rows[i].samples;
        group->rows[i].samples = out[count++] = group->audio[i];
    }
    pass->engine->lowpass->run_highpass(filters, in, out, count, pass->block);
}

// A strand's state, and then its filters, come from memory while those before it are filtered.
static void apply_heads(const Pass *pass, const RowGroup *group)
{
    Mixer *mixer = &pass->engine->mixer;
    const Hrtf *hrtf = pass->output->hrtf;
    int count = group->count;
    Binaural *heads[MIX_GROUP];
    for (int i = 0; i < count; i++)
        heads[i] = group->strands[i]->filters->binaural;
    for (int i = 0, size = (int)binaural_size(hrtf); i < count; i++) {
        for (int at = 0; i + 2 < count && at < size; at += CACHE_LINE)
            __builtin_prefetch((const char *)heads[i + 2] + at);
        if (i + 1 < count)
            binaural_prefetch(heads[i + 1], hrtf);
        binaural_run(heads[i], hrtf, group->rows[i].samples, mixer->ears[0][i], mixer->ears[1][i],
                     pass->block);
    }
}

// Each ear gets its own signal, and the reverb the one from before the head. `places` says where in
// the group each row was.
static void mix_ears(const Pass *pass, const MixRow *dry, const uint8_t *places, int count)
{
    Engine *engine = pass->engine;
    for (int channel = 0; channel < pass->width; channel++) {
        MixRow rows[MIX_GROUP];
        for (int i = 0; i < count; i++)
            rows[i] =
                (MixRow){channel < EARS ? engine->mixer.ears[channel][places[i]] : dry[i].samples,
                         dry[i].gains + channel};
        engine->mix->mix(pass->channels + channel, 1, rows, count, pass->block);
    }
}

static inline void mix_rows(const Pass *pass, int kind, const MixRow *rows, const uint8_t *places,
                            int count)
{
    if (kind & GROUP_BINAURAL)
        mix_ears(pass, rows, places, count);
    else
        pass->engine->mix->mix(pass->channels, pass->width, rows, count, pass->block);
}

// Mixes the rows from `first` on that send to one bus.
static void mix_send(const Pass *pass, int kind, int first, uint16_t bus)
{
    Mixer *mixer = &pass->engine->mixer;
    const RowGroup *group = &mixer->groups[kind];
    Pass send = {pass->engine, pass->output, bus_open(pass->output, bus, pass->block),
                 pass->output->channels, pass->block};
    MixRow rows[MIX_GROUP];
    uint8_t places[MIX_GROUP];
    int count = 0;
    for (int i = first; i < group->count; i++) {
        const Feed *feed = feeds_find(&group->paths[i]->sends, bus, false);
        if (!feed)
            continue;
        for (int channel = 0; channel < send.width; channel++)
            mixer->send_gains[i][channel] = spline_times(
                strand_gain(&pass->output->paths, group->rows[i].gains, channel), feed->gain);
        places[count] = i;
        rows[count++] = (MixRow){group->rows[i].samples, mixer->send_gains[i]};
    }
    mix_rows(&send, kind, rows, places, count);
}

static void mix_sends(const Pass *pass, int kind)
{
    const RowGroup *group = &pass->engine->mixer.groups[kind];
    bool is_done[BUSES_MAX] = {0};
    for (int i = 0; i < group->count; i++) {
        const Feeds *sends = &group->paths[i]->sends;
        for (const Feed *feed = sends->each; feed < sends->each + sends->count; feed++) {
            if (!is_done[feed->bus])
                mix_send(pass, kind, i, feed->bus);
            is_done[feed->bus] = true;
        }
    }
}

// The ring is a channel of the mixer's own, which its speakers get once for all of a bus's paths.
static void mix_ring(const Pass *pass, const RowGroup *group)
{
    Mixer *mixer = &pass->engine->mixer;
    MixRow rows[MIX_GROUP];
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        rows[count] =
            (MixRow){group->rows[i].samples, group->rows[i].gains + pass->output->paths.ring_place};
        count += !spline_is_zero(rows[count].gains);
    }
    if (count && !mixer->has_ring)
        memset(mixer->ring, 0, pass->block.frames * sizeof(float));
    mixer->has_ring |= count > 0;
    pass->engine->mix->mix((float *[]){mixer->ring}, 1, rows, count, pass->block);
}

static void flush(const Pass *pass, int kind)
{
    static const uint8_t in_order[MIX_GROUP] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    Mixer *mixer = &pass->engine->mixer;
    RowGroup *group = &mixer->groups[kind];
    if (kind & GROUP_ELABORATE)
        apply_highpasses(pass, group);
    if (kind & GROUP_SHELVED)
        apply_shelves(pass, group);
    if (kind & GROUP_LOWPASSED)
        apply_lowpasses(pass, group);
    if (kind & GROUP_BINAURAL)
        apply_heads(pass, group);
    mix_rows(pass, kind, group->rows, in_order, group->count);
    if (pass->output->panner->ring)
        mix_ring(pass, group);
    if (kind & GROUP_ELABORATE)
        mix_sends(pass, kind);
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

// Whether the mixing kernel is the first to read the path's frames, and so prefetches for it.
static inline bool kernel_fetches(const Path *path)
{
    return !path->source->interpolator && !path->group;
}

TEMPLATE const float *read_frames(const Pass *pass, const Path *path, Strand *strand, int channel,
                                  float *scratch)
{
    const Source *source = path->source;
    Mixer *mixer = &pass->engine->mixer;
    if (!source->sample)
        return mixer->inputs[source->input] ? mixer->inputs[source->input] : SILENT_BLOCK;
    Frame now = pass->engine->mixed, index;
    int frames = pass->block.frames;
    bool is_looping = source->playhead.is_looping;
    Stride stride = playhead_stride(&source->playhead, now, &index);
    const Interpolator *interpolator = source->interpolator;
    if (!interpolator) {
        const float *in =
            sample_window(source->sample, channel, is_looping, index, frames, scratch);
        announce(mixer, strand, in + frames);
        for (int i = 0; i <= (kernel_fetches(path) ? 0 : frames); i += LINE_FLOATS)
            prefetch(strand->upcoming, i);
        return in;
    }

    if (source->path_count > 1 || pass->engine->config.output_count > 1) {
        bool is_new;
        float *row = readings_find(
            &mixer->readings,
            &(Reading){source->sample, interpolator, index, stride, channel, is_looping}, &is_new);
        if (!is_new)
            return row;
        scratch = row ? row : scratch;
    }
    int before = interpolator->before, after = interpolator->after;
    int span = (int)(stride_position(stride, frames - 1) >> POSITION_BITS) + 1;
    const float *in = sample_window(source->sample, channel, is_looping, index - before,
                                    before + span + after, mixer->window);
    announce(mixer, strand, in + before + span);
    interpolator_run(interpolator, scratch, in + before, stride, frames, strand->upcoming);
    return scratch;
}

// A source begins on its exact frame, wherever that lies in the block.
static const float *shape_onset(const Pass *pass, const Source *source, const float *in, float *out)
{
    Frame elapsed = pass->engine->mixed - source->begin, length = source->onset_end - source->begin;
    int frames = pass->block.frames, i = 0;
    for (; i < frames && elapsed + i < 0; i++)
        out[i] = 0;
    for (; i < frames && elapsed + i < length; i++) {
        float t = (float)(elapsed + i) / (float)length;
        out[i] = in[i] * t * t * t * (10 + t * (6 * t - 15));
    }
    memmove(out + i, in + i, (frames - i) * sizeof(float));
    return out;
}

TEMPLATE const float *read_channel(const Pass *pass, const Path *path, Strand *strand, int channel,
                                   float *scratch)
{
    const Source *source = path->source;
    const float *samples = read_frames(pass, path, strand, channel, scratch);
    return pass->engine->mixed < source->onset_end ? shape_onset(pass, source, samples, scratch)
                                                   : samples;
}

const float *mixer_read(const Path *path, int channel, float *scratch, Block block)
{
    const Pass pass = {path->output->engine, path->output, .block = block};
    Strand *strand = path->strands;
    for (int i = 0; i < channel; i++)
        strand = strand->next;
    return read_channel(&pass, path, strand, channel, scratch);
}

void mixer_add_paths(Output *output, const Path *first, float *const *channels, int width,
                     Block block)
{
    Engine *engine = output->engine;
    const Pass pass = {engine, output, channels, width, block};
    for (const Path *path = first; path; path = path->next) {
        int channel = 0, kind = path->group;
        RowGroup *group = &engine->mixer.groups[kind];
        for (Strand *strand = path->strands; strand; strand = strand->next, channel++) {
            const float *samples =
                read_channel(&pass, path, strand, channel, group->audio[group->count]);
            group->rows[group->count] =
                (MixRow){samples, strand->gains, kernel_fetches(path) ? strand->upcoming : NULL};
            group->strands[group->count] = strand;
            group->paths[group->count] = path;
            if (++group->count == MIX_GROUP)
                flush(&pass, kind);
        }
    }
    for (int kind = 0; kind < GROUP_KINDS; kind++)
        if (engine->mixer.groups[kind].count)
            flush(&pass, kind);
    if (engine->mixer.has_ring)
        engine->mix->mix(channels, output->channels,
                         &(MixRow){engine->mixer.ring, output->paths.ring}, 1, block);
    engine->mixer.has_ring = false;
}
