#include "daemon/samples/edges.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "daemon/samples/predictor.h"

enum { LEARNING_FRAMES = 512, SINC_REACH = 16 };

static const double POWER_FLOOR = 1e-12;

// Frames that are read in place of the source's. They are made when they are first wanted.
typedef struct {
    Frame start, end;
    float *frames;
} Patch;

struct Edges {
    int channels;
    Frame frames, reach;
    double excess; // of the source's frames, over those that the converted ones cover
    SourceReader *read;
    void *source;
    Patch opening, ending;
};

Edges *edges_new(Ratio ratio, int channels, Frame frames, SourceReader *read, void *source)
{
    Frame reach = ratio_reach(ratio);
    if (frames < LEARNING_FRAMES + reach)
        reach = 0;
    Edges *edges = g_new(Edges, 1);
    *edges = (Edges){
        .channels = channels,
        .frames = frames,
        .reach = reach,
        .excess = (double)(frames * ratio.to - ratio_apply(ratio, frames) * ratio.from) /
                  (double)ratio.to,
        .read = read,
        .source = source,
        .opening = {-reach, 0},
        .ending = {frames - reach * 4 / 5, frames + reach},
    };
    return edges;
}

void edges_free(void *data)
{
    Edges *edges = data;
    g_free(edges->opening.frames);
    g_free(edges->ending.frames);
    g_free(edges);
}

// Fills `signal` from `known` on.
static void extend(double *signal, Frame known, Frame total)
{
    double taps[PREDICTOR_ORDER + 1];
    predictor_learn((const double *[]){signal + known - LEARNING_FRAMES}, 1, LEARNING_FRAMES,
                    POWER_FLOOR, taps);
    for (Frame i = known; i < total; i++) {
        signal[i] = 0;
        for (int k = 1; k <= PREDICTOR_ORDER; k++)
            signal[i] -= taps[k] * signal[i - k];
    }
}

static void make_opening(Edges *edges)
{
    int channels = edges->channels;
    Frame total = LEARNING_FRAMES + edges->reach;
    g_autofree float *known = g_malloc_n(LEARNING_FRAMES, channels * sizeof(float));
    g_autofree double *reversed = g_new(double, total);
    edges->read(edges->source, 0, LEARNING_FRAMES, known);
    edges->opening.frames = g_malloc_n(edges->reach, channels * sizeof(float));
    for (int channel = 0; channel < channels; channel++) {
        for (int i = 0; i < LEARNING_FRAMES; i++)
            reversed[LEARNING_FRAMES - 1 - i] = known[i * channels + channel];
        extend(reversed, LEARNING_FRAMES, total);
        for (Frame i = 0; i < edges->reach; i++)
            edges->opening.frames[i * channels + channel] = (float)reversed[total - 1 - i];
    }
}

// By a sinc under a squared Hann window.
static double value_between(const double *signal, double place)
{
    Frame whole = (Frame)floor(place);
    double sum = 0;
    for (Frame i = whole - SINC_REACH + 1; i <= whole + SINC_REACH; i++) {
        double angle = M_PI * (place - (double)i), window = (1 + cos(angle / SINC_REACH)) / 2;
        sum += signal[i] * (angle == 0 ? 1 : window * window * sin(angle) / angle);
    }
    return sum;
}

static void make_ending(Edges *edges)
{
    int channels = edges->channels;
    Patch *patch = &edges->ending;
    Frame count = LEARNING_FRAMES + edges->reach, total = count + 2 * edges->reach;
    Frame stretched = edges->frames - patch->start;
    g_autofree float *known = g_malloc_n(count, channels * sizeof(float));
    g_autofree double *signal = g_new(double, total);
    edges->read(edges->source, edges->frames - count, count, known);
    patch->frames = g_new(float, (patch->end - patch->start) * channels);
    for (int channel = 0; channel < channels; channel++) {
        for (Frame i = 0; i < count; i++)
            signal[i] = known[i * channels + channel];
        extend(signal, count, total);
        for (Frame i = 0; i < patch->end - patch->start; i++) {
            double share = (1 - cos(M_PI * fmin((double)i / (double)stretched, 1))) / 2;
            double place = (double)(count - stretched + i) + share * edges->excess;
            patch->frames[i * channels + channel] = (float)value_between(signal, place);
        }
    }
}

static void lay_over(Edges *edges, const Patch *patch, void (*make)(Edges *), Frame first,
                     Frame count, float *interleaved)
{
    int channels = edges->channels;
    Frame start = MAX(first, patch->start), end = MIN(first + count, patch->end);
    if (start >= end)
        return;
    if (!patch->frames)
        make(edges);
    memcpy(interleaved + (start - first) * channels,
           patch->frames + (start - patch->start) * channels,
           (end - start) * channels * sizeof(float));
}

void edges_read(void *data, Frame first, Frame count, float *interleaved)
{
    Edges *edges = data;
    edges->read(edges->source, first, count, interleaved);
    lay_over(edges, &edges->opening, make_opening, first, count, interleaved);
    lay_over(edges, &edges->ending, make_ending, first, count, interleaved);
}
