// The highest recent peak gives the reduction that is wanted, in dB. The reduction that is applied
// follows that, with the time constant of the attack or of the release.
#include "daemon/dsp/effects/compressor.h"

#include <math.h>

#include "daemon/dsp/kernels/vector.h"

// A peak is held for 10 to 13 ms: until the next of a 50 Hz sine, so that the gain stands still.
enum { HOLD_SLOTS = 3, SLOTS_A_SECOND = 300 };

// A peak that is let go sinks with this time constant, in slots: a step would put a corner in the
// gain.
static const float SINKING = 0.1F;

static const float DB_AN_OCTAVE = 6.0206F;

// A reduction below this is over, in dB.
static const double NEGLIGIBLE = 1e-4;

typedef struct {
    float slots[HOLD_SLOTS], filling, highest, held;
    int filled_frames;
} Hold;

typedef struct {
    Effect effect;
    Spline threshold, slope, knee, make_up;
    double attack, release; // the part of the way that the reduction goes in a frame
    Hold hold;
    double reduction;
} Compressor;

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    (void)effect, (void)plan, (void)error;
    return true;
}

static void clear(Effect *effect)
{
    (void)effect;
}

static double pace(const Effect *effect, EffectValue seconds)
{
    return -expm1(-1 / fmax((double)effect->values[seconds] * effect->rate, 1e-3));
}

static void set(Effect *effect, bool at_once)
{
    Compressor *compressor = (Compressor *)effect;
    const float *values = effect->values;
    spline_move(&compressor->threshold, values[VALUE_THRESHOLD], at_once);
    spline_move(&compressor->slope, 1 - 1 / values[VALUE_RATIO], at_once);
    spline_move(&compressor->knee, MAX(values[VALUE_KNEE], 1e-3F), at_once);
    spline_move(&compressor->make_up, values[VALUE_DB], at_once);
    compressor->attack = pace(effect, VALUE_ATTACK);
    compressor->release = pace(effect, VALUE_RELEASE);
}

static void find_peaks(float *peaks, const Sidechain *heard, int frames)
{
    for (int at = 0; at < frames; at += LANES) {
        vfloat peak = {0};
        for (int channel = 0; heard->channels && channel < heard->count; channel++)
            peak = vmax(vabs(vfinite_or_zero(vload(heard->channels[channel] + at))), peak);
        vstore(peaks + at, peak);
    }
}

static void hold_peaks(Hold *kept, float *peaks, int frames, int slot_frames)
{
    Hold hold = *kept;
    float keep = 1 - 1 / (SINKING * (float)slot_frames);
    for (int i = 0; i < frames; i++) {
        hold.filling = MAX(hold.filling, peaks[i]);
        float peak = MAX(hold.highest, hold.filling);
        peaks[i] = hold.held = MAX(peak, hold.held * keep + peak * (1 - keep));
        if (++hold.filled_frames == slot_frames)
            hold = (Hold){{hold.filling, hold.slots[0], hold.slots[1]},
                          .highest = fmaxf(hold.filling, fmaxf(hold.slots[0], hold.slots[1])),
                          .held = hold.held};
    }
    *kept = hold;
}

// From peaks to reductions. Within the knee, the slope grows evenly from none to all.
static void apply_curve(const Compressor *compressor, float *levels, Block block)
{
    Ramp threshold = spline_ramp(&compressor->threshold), slope = spline_ramp(&compressor->slope);
    Ramp knee = spline_ramp(&compressor->knee);
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat u = vprogress(block, at), width = RAMP_AT(knee, u);
        vfloat over = vlog2(vload(levels + at)) * DB_AN_OCTAVE - RAMP_AT(threshold, u);
        vfloat into = vmin(vmax(over + width / 2, vsplat(0)), width);
        vfloat bent = into * into / (2 * width) + vmax(over - width / 2, vsplat(0));
        vstore(levels + at, bent * RAMP_AT(slope, u));
    }
}

static void follow(Compressor *compressor, float *reductions, int frames)
{
    double reduction = compressor->reduction;
    for (int i = 0; i < frames; i++) {
        double way = reductions[i] - reduction;
        reduction += way * (way > 0 ? compressor->attack : compressor->release);
        reductions[i] = (float)reduction;
    }
    compressor->reduction = reduction;
    compressor->effect.reduction = reduction > NEGLIGIBLE ? (float)reduction : 0;
}

static void run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    Compressor *compressor = (Compressor *)effect;
    float levels[BLOCK_MAX];
    find_peaks(levels, sidechain ? sidechain : &(Sidechain){channels, effect->channels},
               block.frames);
    hold_peaks(&compressor->hold, levels, block.frames, effect->rate / SLOTS_A_SECOND);
    apply_curve(compressor, levels, block);
    follow(compressor, levels, block.frames);
    Ramp make_up = spline_ramp(&compressor->make_up);
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat db = RAMP_AT(make_up, vprogress(block, at)) - vload(levels + at);
        vfloat gain = vexp2(vmax(db / DB_AN_OCTAVE, vsplat(-126)));
        for (int channel = 0; channel < effect->channels; channel++)
            vstore(channels[channel] + at, vload(channels[channel] + at) * gain);
    }
}

static int tail(const Effect *effect)
{
    return effect->reduction > 0 ? G_MAXINT : 0;
}

// Its tail is the release of a gain, which makes no sound.
static int64_t ring_frames(const Effect *effect)
{
    (void)effect;
    return 0;
}

static void hush(Effect *effect)
{
    Compressor *compressor = (Compressor *)effect;
    compressor->hold = (Hold){0};
    compressor->reduction = 0;
}

static void take_tail(Effect *effect, Effect *from)
{
    ((Compressor *)effect)->hold = ((const Compressor *)from)->hold;
    ((Compressor *)effect)->reduction = ((const Compressor *)from)->reduction;
}

const EffectRow SIMD_TABLE(compressor_row) = {
    EFFECT_BASICS(Compressor),
    .take_tail = take_tail,
    .ring_frames = ring_frames,
    .values = HAS(DB) | HAS(THRESHOLD) | HAS(RATIO) | HAS(KNEE) | HAS(ATTACK) | HAS(RELEASE),
    .is_light = true,
    .has_sidechain = true,
};
