#include "daemon/samples/seam.h"

#include <math.h>
#include <string.h>

#include "daemon/samples/mend.h"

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

// A loop that turns back does so on its last frame. Going there and back plays each end once.
static Span first_lap(Loop loop)
{
    Frame length = loop.span.end - loop.span.start, turn = loop.span.end - 1;
    if (loop.kind == LOOP_FORWARD)
        return loop.span;
    return (Span){turn, turn + (loop.kind == LOOP_BACKWARD ? length : 2 * length - 2)};
}

SeamPlan seam_plan(Loop loop, Ratio ratio, bool is_lossy)
{
    if (loop.span.end - loop.span.start < 2)
        loop.kind = LOOP_FORWARD;
    Span lap = first_lap(loop);
    Frame length = lap.end - lap.start;
    SeamPlan plan = {.loop = loop, .lap = lap, .ratio = ratio};
    if (is_lossy && loop.kind == LOOP_FORWARD && length >= 4 * MEND_REACH_MIN)
        plan.mend_reach = MIN(length / 4, MEND_REACH_MAX);
    Frame reach = ratio_reach(ratio) + plan.mend_reach;
    Seam *seam = &plan.seam;
    seam->laps = count_laps(ratio, length);
    seam->period = ratio_apply(ratio, seam->laps * length);

    // The seam leaves and rejoins the file where frames at the two rates coincide, and beyond the
    // filter's reach of the loop's ends. There both conversions give the same values.
    Frame leave = MAX(0, loop.span.end - reach) / ratio.from * ratio.from;
    Frame run_on = MAX(reach, frames_to_absorb_rounding(ratio, length) - (lap.end - leave));
    Frame rejoin = (lap.start + run_on + ratio.from - 1) / ratio.from * ratio.from;
    plan.source_start = leave;
    seam->start = ratio_apply(ratio, leave);

    if (loop.kind == LOOP_FORWARD && seam->laps == 1 && rejoin <= leave) {
        seam->end = ratio_apply(ratio, rejoin) + seam->period;
        if (seam->end > seam->start)
            plan.ratio = ratio_new(rejoin + length - leave, seam->end - seam->start);
    } else {
        // It repeats only once the filter has forgotten what came before the loop.
        plan.ratio = ratio_new(seam->laps * length, seam->period);
        Frame lead_in = ratio_apply(plan.ratio, MAX(0, lap.start + reach - leave));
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

static void reverse(float *frames, Frame count, int channels)
{
    for (Frame low = 0, high = count - 1; low < high; low++, high--)
        for (int channel = 0; channel < channels; channel++) {
            float sample = frames[low * channels + channel];
            frames[low * channels + channel] = frames[high * channels + channel];
            frames[high * channels + channel] = sample;
        }
}

// Decodes the first `count` frames of a lap, which follow the loop's last frame.
static void read_lap(const SeamPlan *plan, Decoder *decoder, Frame count, float *frames)
{
    int channels = decoder_info(decoder).channels;
    Span loop = plan->loop.span;
    Frame back = plan->loop.kind == LOOP_FORWARD ? 0 : MIN(count, loop.end - loop.start - 1);
    if (back) {
        decoder_read(decoder, loop.end - 1 - back, back, frames);
        reverse(frames, back, channels);
    }
    Frame first = plan->loop.kind == LOOP_BACKWARD ? loop.end - 1 : loop.start + (back > 0);
    decoder_read(decoder, first, count - back, frames + back * channels);
}

// Both ends of a lossy loop, end first, mended. NULL for any other loop.
static float *read_joint(const SeamPlan *plan, Decoder *decoder)
{
    int channels = decoder_info(decoder).channels;
    Frame side = 2 * plan->mend_reach;
    if (!side)
        return NULL;
    float *joint = g_new(float, 2 * side * channels);
    decoder_read(decoder, plan->loop.span.end - side, side, joint);
    decoder_read(decoder, plan->loop.span.start, side, joint + side * channels);
    for (int channel = 0; channel < channels; channel++)
        mend_joint(joint + channel, channels, (int)plan->mend_reach);
    return joint;
}

// Decodes up to the loop's end and then one lap, and copies any further laps from that one.
static void excerpt_fill(Excerpt *excerpt, const SeamPlan *plan, Decoder *decoder)
{
    int channels = excerpt->channels;
    Frame first = plan->source_start + excerpt->span.start;
    Frame before = plan->loop.span.end - first;
    Frame after = plan->source_start + excerpt->span.end - plan->loop.span.end;
    Frame length = plan->lap.end - plan->lap.start, reach = plan->mend_reach;
    float *laps = excerpt->frames + before * channels;

    g_autofree float *joint = read_joint(plan, decoder);
    decoder_read(decoder, first, before, excerpt->frames);
    read_lap(plan, decoder, MIN(after, length), laps);
    for (Frame at = 0; joint && at <= length; at += length) {
        Span changed = {MAX(at - reach, -before), MIN(at + reach, after)};
        if (changed.start < changed.end)
            memcpy(laps + changed.start * channels,
                   joint + (changed.start - at + 2 * reach) * channels,
                   (changed.end - changed.start) * channels * sizeof(float));
    }
    for (Frame i = length * channels; i < after * channels; i++)
        laps[i] = laps[i - length * channels];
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
