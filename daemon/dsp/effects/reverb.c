// The reverb's proportions and controls. Its signal path is in reverb_network.h.
#include "daemon/dsp/effects/reverb.h"

#include <complex.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"

// In seconds.
static const double PREDELAY_MAX = 0.5;
static const double TAP_SPAN = 0.009, DIFFUSER_SPAN = 0.031, OUTPUT_SPAN = 0.007;
static const double ALLPASS_DELAYS[REVERB_ALLPASSES] = {0.00067, 0.00107, 0.00173};
static const double SHORTEST_LOOP = 0.029, LONGEST_LOOP = 0.089;

static const double SHELF_HZ = 6000, OFFSET_HZ = 20;
static const double MIDDLE_HZ = 750; // where `decay` holds, whatever the damping
static const float FULL_DAMPING = 4; // the extra decay of the highs, as a multiple of the rest
static const double BANDED_SHELF_HZ[REVERB_SHELVES] = {[SHELF_LOW] = 500, [SHELF_HIGH] = 3000};
static const float SHORTEST_DECAY = 0.1F, LONGEST_DECAY = 30;
static const float SHRINKAGE_MAX = 0.6F; // every loop is still longer than a segment

enum { RINGS = 2 + REVERB_ALLPASSES + 2 * REVERB_LINES };

struct Reverb {
    ReverbNetwork network;
    const ReverbKernels *kernels;
    int rate, segment;
    unsigned seed;
    float shrinkage;
    float middle_highness; // the part of the power at MIDDLE_HZ that the shelves treat as high
    float complex passed[BANDS][REVERB_SHELVES]; // by each shelf's high-pass

    ReverbSettings settings;
    struct {
        float input_gain, gains[REVERB_LINES], shelves[REVERB_LINES][REVERB_SHELVES];
    } targets;

    bool audible;   // so far in this segment
    int until_idle; // frames

    ReverbRing *rings[RINGS]; // from here on, a copy keeps its own
    int ring_count;
    float *memory;
    size_t memory_frames;
};

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

// Loops with no common factor have no common resonance.
static int prime_from(int number)
{
    while (!is_prime(number))
        number++;
    return number;
}

// From 0 to 1: somewhere in the `index`th of 16 equal steps. Evenly spaced echoes would buzz.
static double scattered(int index, unsigned *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return (index + 0.1 + 0.8 * (*seed / 0x1p32)) / REVERB_LINES;
}

static void plan_ring(Reverb *reverb, ReverbRing *ring, int longest_delay)
{
    ring->size = (longest_delay / reverb->segment + 2) * reverb->segment;
    reverb->rings[reverb->ring_count++] = ring;
}

static void set_delays(Reverb *reverb, float shrinkage)
{
    ReverbNetwork *network = &reverb->network;
    double rate = reverb->rate, second = rate * (1 - shrinkage);
    unsigned seed = reverb->seed;
    for (int i = 0; i < REVERB_LINES; i++) {
        // The odd multipliers shuffle the lines, so that no line is short or long in every stage.
        ReverbLine *line = &network->lines[i];
        double loop = SHORTEST_LOOP * pow(LONGEST_LOOP / SHORTEST_LOOP, scattered(i, &seed));
        line->loop_delay = prime_from(loop * second);
        line->tap = TAP_SPAN * second * scattered(i * 7 % REVERB_LINES, &seed);
        line->diffuser_delay = DIFFUSER_SPAN * second * scattered(i * 11 % REVERB_LINES, &seed);
    }
    for (int group = 1; group < REVERB_GROUPS; group++)
        for (int i = 0; i < REVERB_LINES; i++)
            network->lines[i].output_delays[group] =
                OUTPUT_SPAN * rate * scattered((i * (2 * group + 1) + group) % REVERB_LINES, &seed);
    reverb->shrinkage = shrinkage;
}

// For the delays at their longest.
static void plan_rings(Reverb *reverb)
{
    ReverbNetwork *network = &reverb->network;
    double rate = reverb->rate;
    set_delays(reverb, 0);
    plan_ring(reverb, &network->predelay, ceil(PREDELAY_MAX * rate));
    plan_ring(reverb, &network->input, TAP_SPAN * rate);
    for (int i = 0; i < REVERB_ALLPASSES; i++) {
        ReverbAllpass *allpass = &network->allpasses[i];
        allpass->delay = prime_from(fmax(ALLPASS_DELAYS[i] * rate, QUANTUM + 3 * i));
        plan_ring(reverb, &allpass->ring, allpass->delay);
    }
    for (ReverbLine *line = network->lines; line < network->lines + REVERB_LINES; line++) {
        plan_ring(reverb, &line->diffuser, line->diffuser_delay);
        plan_ring(reverb, &line->loop, line->loop_delay + 1);
    }
}

// With its spare segment, and a gap that keeps the rings out of each other's cache sets.
static int ring_footprint(const Reverb *reverb, const ReverbRing *ring)
{
    return ring->size + reverb->segment + QUANTUM;
}

static bool allocate_rings(Reverb *reverb)
{
    for (int i = 0; i < RINGS; i++)
        reverb->memory_frames += ring_footprint(reverb, reverb->rings[i]);
    float *next = reverb->memory = memory_resident(reverb->memory_frames, sizeof(float));
    for (int i = 0; next && i < RINGS; i++) {
        reverb->rings[i]->frames = next;
        next += ring_footprint(reverb, reverb->rings[i]);
    }
    return reverb->memory != NULL;
}

// A shelf subtracts part of a first-order high-pass. The pole never moves, so only gains glide.
static void plan_shelf(Reverb *reverb, int shelf, double hz)
{
    double corner = tan(M_PI * fmin(hz / reverb->rate, 1.0 / 6));
    for (int i = 0; i <= QUANTUM; i++)
        reverb->network.pole_powers[shelf][i] = pow((1 - corner) / (1 + corner), i);
    for (int band = 0; band < BANDS; band++) {
        double ratio = tan(M_PI * fmin(BAND_HZ[band] / reverb->rate, 0.49)) / corner;
        reverb->passed[band][shelf] = I * ratio / (1 + I * ratio);
    }
    double middle = tan(M_PI * MIDDLE_HZ / reverb->rate) / corner;
    reverb->middle_highness = middle * middle / (1 + middle * middle);
}

static void plan_filters(Reverb *reverb)
{
    bool is_banded = reverb->network.is_banded;
    plan_shelf(reverb, SHELF_LOW, BANDED_SHELF_HZ[SHELF_LOW]);
    plan_shelf(reverb, SHELF_HIGH, is_banded ? BANDED_SHELF_HZ[SHELF_HIGH] : SHELF_HZ);
    for (int i = 0; i <= QUANTUM; i++)
        reverb->network.offset_powers[i] = exp(-2 * M_PI * OFFSET_HZ / reverb->rate * i);
}

Reverb *reverb_new_banded(int rate, SimdLevel level, unsigned variant)
{
    Reverb *reverb = memory_resident(1, sizeof *reverb);
    if (!reverb)
        return NULL;
    reverb->kernels = SIMD_PICK(reverb_kernels, level);
    reverb->rate = rate;
    reverb->segment = segment_frames(rate);
    reverb->network.is_banded = variant > 0;
    reverb->seed = 1 + variant;
    plan_rings(reverb);
    plan_filters(reverb);
    if (!allocate_rings(reverb)) {
        reverb_free(reverb);
        return NULL;
    }
    reverb_reset(reverb, (ReverbSettings){.decay = 1});
    return reverb;
}

Reverb *reverb_new(int rate, SimdLevel level)
{
    return reverb_new_banded(rate, level, 0);
}

void reverb_free(Reverb *reverb)
{
    if (reverb)
        free(reverb->memory);
    free(reverb);
}

static float clamp(float value, float low, float high)
{
    return fminf(fmaxf(value, low), high);
}

// In nepers.
static float loss_of_pass(const Reverb *reverb, int line, float decay)
{
    return logf(1000) / (clamp(decay, SHORTEST_DECAY, LONGEST_DECAY) * reverb->rate) *
           reverb->network.lines[line].loop_delay;
}

// The kernel's filters leave this factor out.
static float highpass_scale(const Reverb *reverb, int shelf)
{
    return (1 + reverb->network.pole_powers[shelf][1]) / 2;
}

// Each of these two returns the line's gain in the middle band.
static float damp_line(Reverb *reverb, int line, const ReverbSettings *settings)
{
    float loss = loss_of_pass(reverb, line, settings->decay), gain = expf(-loss);
    float highs = expf(-loss * (FULL_DAMPING * clamp(settings->damping, 0, 1)));
    float shelf_at_middle = sqrtf(1 - reverb->middle_highness * (1 - highs * highs));
    reverb->targets.gains[line] = gain / shelf_at_middle / sqrtf(REVERB_LINES);
    reverb->targets.shelves[line][SHELF_HIGH] = (1 - highs) * highpass_scale(reverb, SHELF_HIGH);
    return gain;
}

// The two shelves join three plateaus, and the loop is stable while each of those is below 1. The
// shelves are gentle, so each band hears its neighbours' plateaus too, and they are found in turn.
static float band_line(Reverb *reverb, int line, const ReverbSettings *settings)
{
    enum { ROUNDS = 4 };
    static const int order[BANDS] = {BAND_LOW, BAND_HIGH, BAND_MID};
    const float step = 1.35F, least = 0.55F, most = 2.5F;
    float wanted[BANDS], losses[BANDS], plateaus[BANDS];
    for (int band = 0; band < BANDS; band++) {
        losses[band] = wanted[band] = loss_of_pass(reverb, line, settings->decays[band]);
        plateaus[band] = expf(-losses[band]);
    }
    for (int turn = 0; turn < ROUNDS * BANDS; turn++) {
        int band = order[turn % BANDS];
        const float complex *passed = reverb->passed[band];
        float complex gain = plateaus[BAND_LOW] +
                             (plateaus[BAND_MID] - plateaus[BAND_LOW]) * passed[SHELF_LOW] +
                             (plateaus[BAND_HIGH] - plateaus[BAND_MID]) * passed[SHELF_HIGH];
        float loss = -logf(crealf(gain) * crealf(gain) + cimagf(gain) * cimagf(gain)) / 2;
        losses[band] = clamp(losses[band] + step * (wanted[band] - loss), least * wanted[band],
                             most * wanted[band]);
        plateaus[band] = expf(-losses[band]);
    }
    float *shelves = reverb->targets.shelves[line];
    reverb->targets.gains[line] = plateaus[BAND_LOW] / sqrtf(REVERB_LINES);
    shelves[SHELF_LOW] = (1 - plateaus[BAND_MID] / plateaus[BAND_LOW]);
    shelves[SHELF_HIGH] = (plateaus[BAND_MID] - plateaus[BAND_HIGH]) / plateaus[BAND_LOW];
    for (int shelf = 0; shelf < REVERB_SHELVES; shelf++)
        shelves[shelf] *= highpass_scale(reverb, shelf);
    return expf(-wanted[BAND_MID]);
}

// Every line loses in proportion to its length, so all resonances die away together.
static void set_targets(Reverb *reverb, ReverbSettings settings)
{
    float power_kept = 0;
    for (int i = 0; i < REVERB_LINES; i++) {
        float gain = (reverb->network.is_banded ? band_line : damp_line)(reverb, i, &settings);
        power_kept += gain * gain / REVERB_LINES;
    }
    // The input makes up for what a pass loses. Scaling the outputs instead would make a tail jump.
    reverb->targets.input_gain = sqrtf(1 - power_kept) / REVERB_LINES;
    reverb->settings = settings;
}

static bool decays_differ(const ReverbSettings *a, const ReverbSettings *b)
{
    bool differ = a->decay != b->decay || a->damping != b->damping;
    for (int band = 0; band < BANDS; band++)
        differ |= a->decays[band] != b->decays[band];
    return differ;
}

static int predelay_frames(const Reverb *reverb, ReverbSettings settings)
{
    return lrintf(clamp(settings.predelay, 0, PREDELAY_MAX) * reverb->rate);
}

void reverb_reset(Reverb *reverb, ReverbSettings settings)
{
    ReverbNetwork *network = &reverb->network;
    if (reverb->audible || !reverb_is_idle(reverb))
        memset(reverb->memory, 0, reverb->memory_frames * sizeof(float));
    reverb->audible = false;
    reverb->until_idle = 0;

    float shrinkage = clamp(settings.shrinkage, 0, SHRINKAGE_MAX);
    if (shrinkage != reverb->shrinkage)
        set_delays(reverb, shrinkage);
    set_targets(reverb, settings);
    network->old_predelay = network->new_predelay = predelay_frames(reverb, settings);
    network->predelay_blend = spline_holding(1);
    network->offset = 0;
    network->input_gain = spline_holding(reverb->targets.input_gain);
    for (int i = 0; i < REVERB_LINES; i++) {
        network->lines[i].gain = spline_holding(reverb->targets.gains[i]);
        for (int shelf = 0; shelf < REVERB_SHELVES; shelf++) {
            network->lines[i].shelves[shelf] = spline_holding(reverb->targets.shelves[i][shelf]);
            network->lines[i].highpasses[shelf] = 0;
        }
    }
}

void reverb_copy(Reverb *reverb, const Reverb *from)
{
    float *frames[RINGS];
    for (int i = 0; i < RINGS; i++)
        frames[i] = reverb->rings[i]->frames;
    memcpy(reverb, from, offsetof(Reverb, rings));
    memcpy(reverb->memory, from->memory, reverb->memory_frames * sizeof(float));
    for (int i = 0; i < RINGS; i++)
        reverb->rings[i]->frames = frames[i];
}

// A crossfade, as a sliding tap would bend the pitch. One ends before the next begins.
static void aim_predelay(ReverbNetwork *network, int frames)
{
    spline_aim(&network->predelay_blend, 1);
    if (frames == network->new_predelay || !spline_is_steady(&network->predelay_blend))
        return;
    network->old_predelay = network->new_predelay;
    network->new_predelay = frames;
    network->predelay_blend = spline_holding(0);
    spline_aim(&network->predelay_blend, 1);
}

void reverb_aim(Reverb *reverb, ReverbSettings settings)
{
    ReverbNetwork *network = &reverb->network;
    if (decays_differ(&settings, &reverb->settings))
        set_targets(reverb, settings);
    aim_predelay(network, predelay_frames(reverb, settings));
    spline_aim(&network->input_gain, reverb->targets.input_gain);
    for (int i = 0; i < REVERB_LINES; i++) {
        spline_aim(&network->lines[i].gain, reverb->targets.gains[i]);
        for (int shelf = 0; shelf < REVERB_SHELVES; shelf++)
            spline_aim(&network->lines[i].shelves[shelf], reverb->targets.shelves[i][shelf]);
    }
}

static void end_segment(Reverb *reverb)
{
    for (int i = 0; i < RINGS; i++) {
        ReverbRing *ring = reverb->rings[i];
        ring->head = ring->head + reverb->segment < ring->size ? ring->head + reverb->segment : 0;
    }
    // Idle only when even the longest predelay holds nothing: the next user may ask for it.
    if (reverb->audible)
        reverb->until_idle = (PREDELAY_MAX + TAP_SPAN + DIFFUSER_SPAN) * reverb->rate;
    else if (reverb->until_idle > 0)
        reverb->until_idle -= reverb->segment;
    reverb->audible = false;
}

void reverb_run(Reverb *reverb, const float *in, float *const *out, int outputs, Block block)
{
    reverb->audible |= reverb->kernels->run(&reverb->network, in, out, outputs, block);
    if (block.first + block.frames == block.segment)
        end_segment(reverb);
}

bool reverb_is_idle(const Reverb *reverb)
{
    return reverb->until_idle <= 0;
}
