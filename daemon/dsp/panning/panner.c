#include "daemon/dsp/panning/panner.h"

#include "daemon/dsp/panning/gains.h"

enum { USUAL = LAYOUT_FILE_CHANNELS_MAX, BED_ROWS = USUAL * (USUAL + 1) / 2 };

static float *bed_row(const Panner *panner, BedKind kind, int channel, int channels)
{
    int row = (int)kind * BED_ROWS + channels * (channels - 1) / 2 + channel;
    return panner->beds + row * panner->rig.count;
}

static void tabulate_beds(Panner *panner)
{
    panner->beds = g_new(float, 2 * BED_ROWS * panner->rig.count);
    for (int channels = 1; channels <= USUAL; channels++) {
        for (int i = 0; i < channels; i++) {
            panner->mono_shares[channels][i] = bed_mono_share(i, channels);
            for (BedKind kind = BED_DIRECT; kind <= BED_SURROUNDING; kind++)
                bed_route(&panner->rig, kind, i, channels, bed_row(panner, kind, i, channels));
        }
    }
    bed_decoder(&panner->rig, panner->decoder);
}

Panner *panner_new(Layout layout, bool is_dbap, const SpeakerPlace *custom, int count,
                   GError **error)
{
    Panner *panner = g_new0(Panner, 1);
    if (!rig_init(&panner->rig, layout, is_dbap, custom, count, error)) {
        g_free(panner);
        return NULL;
    }
    panner->is_stereo_law = layout == LAYOUT_STEREO && !is_dbap;
    tabulate_beds(panner);
    return panner;
}

void panner_free(Panner *panner)
{
    if (!panner)
        return;
    rig_clear(&panner->rig);
    g_free(panner->beds);
    g_free(panner);
}

static void look_up_bed(const Panner *panner, BedKind kind, int channel, int channels, float *gains)
{
    if (channels <= USUAL)
        memcpy(gains, bed_row(panner, kind, channel, channels), panner->rig.count * sizeof *gains);
    else
        bed_route(&panner->rig, kind, channel, channels, gains);
}

void panner_source(const Panner *panner, const Aim *aim, int channel, int channels, float *gains)
{
    panner_point(panner, aim, gains);
    if (channels == 1)
        return;
    const Rig *rig = &panner->rig;
    float share = channels <= USUAL ? panner->mono_shares[channels][channel]
                                    : bed_mono_share(channel, channels);
    if (aim->spread == 0 || rig->dbap) {
        gains_scale(gains, share, rig->count);
        return;
    }
    float bed[SPEAKERS_MAX];
    look_up_bed(panner, BED_SURROUNDING, channel, channels, bed);
    // A spread HRTF has already halved the power at each ear.
    float width = rig->layout == LAYOUT_BINAURAL ? aim->spread * (float)M_SQRT2 : aim->spread;
    gains_blend(gains, share * (1 - aim->spread), bed, width, rig->count);
}

static void decode_field(const Panner *panner, int channel, const Basis *listener, float *gains)
{
    // Speakers that stand in the world do not turn with the listener.
    static const Basis world = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float turned[FIRST_ORDER];
    ambisonics_turn(channel, panner->rig.dbap ? &world : listener, turned);
    gains_clear(gains, panner->rig.count);
    for (int i = 0; i < FIRST_ORDER; i++)
        gains_blend(gains, 1, panner->decoder[i], turned[i], panner->rig.count);
}

void panner_bed(const Panner *panner, BedKind kind, int channel, int channels,
                const Basis *listener, float *gains)
{
    if (panner_bed_is_binaural(panner, kind, channels))
        gains[0] = gains[1] = 1;
    else if (kind == BED_AMBIX)
        decode_field(panner, channel, listener, gains);
    else
        look_up_bed(panner, kind, channel, channels, gains);
}

// Scaling up what is left would be simpler, but would jump where little or nothing is left.
void panner_restrict(const Panner *panner, const SpeakerSet *set, float *gains)
{
    if (!(set->bits[0] | set->bits[1]))
        return;
    float lost = 0;
    int named = 0;
    for (int i = 0; i < panner->rig.count; i++) {
        named += speaker_set_has(set, i);
        lost += speaker_set_has(set, i) ? 0 : gains[i] * gains[i];
    }
    for (int i = 0; i < panner->rig.count; i++) {
        float size = speaker_set_has(set, i) ? sqrtf(gains[i] * gains[i] + lost / named) : 0;
        gains[i] = gains[i] < 0 ? -size : size;
    }
}
