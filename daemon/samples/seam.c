#include "daemon/samples/seam.h"

#include <math.h>
#include <string.h>

// Shorter loops are repeated, so that the mixer reads them in long pieces.
enum { PERIOD_MIN = 512 };

// The most that a ratio is nudged by: just under 0.1 cent.
static const double NUDGE_MAX = 5.7e-5;

// The source frames over which to make up what `frames` gains or loses by being rounded.
static Frame frames_to_absorb_rounding(Ratio ratio, Frame frames)
{
    Frame excess = ratio_apply(ratio, frames) * ratio.from - frames * ratio.to;
    return (Frame)ceil(fabs((double)excess / ratio.to) / NUDGE_MAX);
}

static int count_laps(Ratio ratio, Frame length)
{
    int laps = 1;
    while (ratio_apply(ratio, laps * length) < PERIOD_MIN ||
           frames_to_absorb_rounding(ratio, laps * length) > laps * length)
        laps++;
    return laps;
}

SeamPlan seam_plan(Span loop, Ratio ratio)
{
    Frame length = loop.end - loop.start;
    Frame reach = ratio_reach(ratio);
    SeamPlan plan = {.loop = loop, .ratio = ratio};
    Seam *seam = &plan.seam;
    seam->laps = count_laps(ratio, length);
    seam->period = ratio_apply(ratio, seam->laps * length);

    // The seam leaves and rejoins the file where frames at the two rates coincide, and beyond the
    // filter's reach of the loop's ends. There both conversions give the same values.
    Frame leave = MAX(0, loop.end - reach) / ratio.from * ratio.from;
    Frame run_on = MAX(reach, frames_to_absorb_rounding(ratio, length) - (loop.end - leave));
    Frame rejoin = (loop.start + run_on + ratio.from - 1) / ratio.from * ratio.from;
    plan.source_start = leave;
    seam->start = ratio_apply(ratio, leave);

    if (seam->laps == 1 && rejoin <= leave) {
        seam->end = ratio_apply(ratio, rejoin) + seam->period;
        if (seam->end > seam->start)
            plan.ratio = ratio_new(rejoin + length - leave, seam->end - seam->start);
    } else {
        // It repeats only once the filter has forgotten what came before the loop.
        plan.ratio = ratio_new(seam->laps * length, seam->period);
        Frame lead_in = ratio_apply(plan.ratio, MAX(0, loop.start + reach - leave));
        seam->end = seam->start + lead_in + seam->period;
    }
    return plan;
}

// The part of the looping signal that the seam is made from, counted from the seam's start.
typedef struct {
    float *frames;
    Span span;
    int channels;
} Excerpt;

static void excerpt_read(void *source, Frame first, Frame count, float *interleaved)
{
    const Excerpt *excerpt = source;
    int channels = excerpt->channels;
    Frame start = MAX(first, excerpt->span.start);
    Frame end = MIN(first + count, excerpt->span.end);
    memset(interleaved, 0, count * channels * sizeof(float));
    if (start < end)
        memcpy(interleaved + (start - first) * channels,
               excerpt->frames + (start - excerpt->span.start) * channels,
               (end - start) * channels * sizeof(float));
}

// Decodes up to the loop's end and then one lap, and copies any further laps from that one.
static void excerpt_fill(Excerpt *excerpt, const SeamPlan *plan, Decoder *decoder)
{
    int channels = excerpt->channels;
    Frame first = plan->source_start + excerpt->span.start;
    Frame before = plan->loop.end - first;
    Frame after = plan->source_start + excerpt->span.end - plan->loop.end;
    Frame lap = MIN(after, plan->loop.end - plan->loop.start);
    float *laps = excerpt->frames + before * channels;

    decoder_read(decoder, first, before, excerpt->frames);
    decoder_read(decoder, plan->loop.start, lap, laps);
    for (Frame i = lap * channels; i < after * channels; i++)
        laps[i] = laps[i - lap * channels];
}

bool seam_render(const SeamPlan *plan, Decoder *decoder, float *audio)
{
    Frame frames = plan->seam.end - plan->seam.start;
    if (frames == 0)
        return true;

    Frame reach = ratio_reach(plan->ratio);
    Excerpt excerpt = {
        .span = {-reach, frames * plan->ratio.from / plan->ratio.to + 1 + reach},
        .channels = decoder_info(decoder).channels,
    };
    excerpt.frames =
        g_try_malloc_n(excerpt.span.end - excerpt.span.start, excerpt.channels * sizeof(float));
    if (!excerpt.frames)
        return false;
    excerpt_fill(&excerpt, plan, decoder);

    Converter *converter = converter_new(plan->ratio, excerpt.channels, excerpt_read, &excerpt);
    bool is_done = converter_read(converter, 0, frames, audio, frames);
    converter_free(converter);
    g_free(excerpt.frames);
    return is_done;
}
