#include "daemon/samples/converter.h"

#include <glib.h>
#include <pthread.h>
#include <soxr.h>

enum {
    CHUNK_FRAMES = 256,
    LOG2_DFT_SIZE = 8, // libsoxr's least: every open stream pays for its buffers
    TABLED_PHASES_MAX = 640,
    FILTER_REACH = 160, // at the lower rate: libsoxr's filter has died away by then
};

struct Converter {
    Ratio ratio;
    int channels;
    SourceReader *read;
    void *source;
    void (*free_source)(void *);

    soxr_t resampler;
    Frame source_position, position;
    float *input, *output; // a chunk each
};

Ratio ratio_new(Frame from, Frame to)
{
    Frame divisor = from;
    for (Frame rest = to; rest;) {
        Frame next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (Ratio){from / divisor, to / divisor};
}

Frame ratio_apply(Ratio ratio, Frame frames)
{
    return (frames * ratio.to + ratio.from / 2) / ratio.from;
}

Frame ratio_reach(Ratio ratio)
{
    if (ratio.from == ratio.to)
        return 0;
    return MAX(FILTER_REACH, FILTER_REACH * ratio.from / ratio.to);
}

Converter *converter_new(Ratio ratio, int channels, SourceReader *read, void *source)
{
    Converter *converter = g_new(Converter, 1);
    *converter = (Converter){
        .ratio = ratio,
        .channels = channels,
        .read = read,
        .source = source,
        .input = g_malloc_n(CHUNK_FRAMES * channels, sizeof(float)),
        .output = g_malloc_n(CHUNK_FRAMES * channels, sizeof(float)),
    };
    return converter;
}

void converter_own_source(Converter *converter, void (*free_source)(void *))
{
    converter->free_source = free_source;
}

void converter_free(Converter *converter)
{
    if (converter->free_source)
        converter->free_source(converter->source);
    g_clear_pointer(&converter->resampler, soxr_delete);
    g_free(converter->input);
    g_free(converter->output);
    g_free(converter);
}

static size_t supply_input(void *data, soxr_in_t *input, size_t count)
{
    Converter *converter = data;
    converter->read(converter->source, converter->source_position, count, converter->input);
    converter->source_position += count;
    *input = converter->input;
    return count;
}

static soxr_t create_resampler(Ratio ratio, int channels)
{
    // At an odd ratio the ordinary clock drifts away from where a fresh start would be.
    soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, SOXR_HI_PREC_CLOCK);
    soxr_runtime_spec_t runtime = soxr_runtime_spec(1);
    runtime.log2_min_dft_size = runtime.log2_large_dft_size = LOG2_DFT_SIZE;
    // Designing a filter with that many phases would take longer than converting a short file.
    if (ratio.to > TABLED_PHASES_MAX)
        runtime.flags = SOXR_COEF_INTERP_HIGH;
    return soxr_create(ratio.from, ratio.to, channels, NULL, NULL, &quality, &runtime);
}

// Where it has no vector code, as on arm64, libsoxr sets up a shared table and its locks on first
// use. Two threads that get there together can garble their audio.
static void prime_library(void)
{
    soxr_t resampler = create_resampler(ratio_new(44100, 48000), 1);
    g_clear_pointer(&resampler, soxr_delete);
}

// libsoxr cannot start between two frames, so it starts where a frame of the source and one of the
// result coincide, early enough for its filter to be full by `target`.
static bool start_before(Converter *converter, Frame target)
{
    Ratio ratio = converter->ratio;
    Frame latest = target * ratio.from / ratio.to - ratio_reach(ratio);
    Frame steps = (latest < 0 ? latest - ratio.from + 1 : latest) / ratio.from;
    converter->source_position = steps * ratio.from;
    converter->position = steps * ratio.to;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prime_library);
    g_clear_pointer(&converter->resampler, soxr_delete);
    converter->resampler = create_resampler(ratio, converter->channels);
    return converter->resampler &&
           !soxr_set_input_fn(converter->resampler, supply_input, converter, CHUNK_FRAMES);
}

static bool resample(Converter *converter, Frame count)
{
    converter->position += count;
    return soxr_output(converter->resampler, converter->output, count) == (size_t)count;
}

// Leaves the frames, interleaved, in converter->output.
static bool convert_chunk(Converter *converter, Frame first, Frame count)
{
    if (converter->ratio.from == converter->ratio.to) {
        converter->read(converter->source, first, count, converter->output);
        return true;
    }
    if ((!converter->resampler || converter->position != first) && !start_before(converter, first))
        return false;
    while (converter->position < first)
        if (!resample(converter, MIN(CHUNK_FRAMES, first - converter->position)))
            return false;
    return resample(converter, count);
}

bool converter_read(Converter *converter, Frame first, Frame count, float *planar, Frame stride)
{
    int channels = converter->channels;
    for (Frame done = 0; done < count; done += CHUNK_FRAMES) {
        Frame frames = MIN(CHUNK_FRAMES, count - done);
        if (!convert_chunk(converter, first + done, frames))
            return false;
        for (int channel = 0; channel < channels; channel++)
            for (Frame i = 0; i < frames; i++)
                planar[channel * stride + done + i] = converter->output[i * channels + channel];
    }
    return true;
}
