#include "daemon/dsp/panning/panner.h"

#include "daemon/dsp/panning/gains.h"

enum { USUAL = LAYOUT_FILE_CHANNELS_MAX, BED_ROWS = USUAL * (USUAL + 1) / 2 };

// Metres. Speakers cannot put a sound inside their circle, but headphones can put one at an ear.
static const float SPREAD_RADIUS = 1, HEAD_RADIUS = 0.1F;

static float *bed_row(const Panner *panner, BedKind kind, int channel, int channels)
{
    int row = (int)kind * BED_ROWS + channels * (channels - 1) / 2 + channel;
    return panner->beds + row * panner->rig.count;
}

static void tabulate_beds(Panner *panner)
{
    panner->beds = g_new(float, 2 * BED_ROWS * panner->rig.count);
    for (BedKind kind = BED_DIRECT; kind <= BED_SURROUNDING; kind++) {
        for (int channels = 1; channels <= USUAL; channels++) {
            Bed bed = bed_usual(kind, channels);
            for (int i = 0; i < channels; i++) {
                panner->mono_shares[channels][i] = bed_mono_share(bed, i);
                bed_route(&panner->rig, bed, i, bed_row(panner, kind, i, channels));
            }
        }
    }
}

Panner *panner_new(Layout layout, bool is_dbap, const SpeakerPlace *custom, int count,
                   GError **error)
{
    Panner *panner = g_new0(Panner, 1);
    if (!rig_init(&panner->rig, layout, is_dbap, custom, count, error)) {
        g_free(panner);
        return NULL;
    }
    panner->is_stereo_law = layout == LAYOUT_STEREO && !is_dbap && panner->rig.count == 2;
    panner->spread_radius = layout == LAYOUT_BINAURAL ? HEAD_RADIUS : SPREAD_RADIUS;
    panner->ring = panner->rig.vbap && !panner->rig.dbap ? vbap_ring(panner->rig.vbap) : NULL;
    tabulate_beds(panner);
    for (int order = 1; order <= ORDER_MAX; order++)
        field_decoder_design(&panner->decoders[order - 1], &panner->rig, order);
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

static bool is_tabulated(Bed bed)
{
    return bed.kind <= BED_SURROUNDING && bed.channels <= USUAL && !bed.has_no_lfe &&
           bed.mask == mask_for_count(bed.channels);
}

static void decode_field(const Panner *panner, Bed bed, int channel, const Basis *listener,
                         float *gains)
{
    // Speakers that stand in the world do not turn with the listener.
    static const Basis world = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Harmonics turned = bed_harmonics(bed, channel, panner->rig.dbap ? &world : listener);
    const FieldDecoder *decoder = &panner->decoders[bed.order - 1];
    gains_clear(gains, panner->rig.count);
    for (int i = 0; i < turned.count; i++)
        gains_blend(gains, 1, decoder->gains[turned.first + i], turned.weights[i],
                    panner->rig.count);
}

static void route_bed(const Panner *panner, Bed bed, int channel, const Basis *listener,
                      float *gains)
{
    if (is_tabulated(bed))
        memcpy(gains, bed_row(panner, bed.kind, channel, bed.channels),
               panner->rig.count * sizeof *gains);
    else if (bed_is_field(bed))
        decode_field(panner, bed, channel, listener, gains);
    else
        bed_route(&panner->rig, bed, channel, gains);
}

void panner_source(const Panner *panner, const Aim *aim, Bed bed, int channel,
                   const Basis *listener, float *gains)
{
    panner_point(panner, aim, gains);
    const Rig *rig = &panner->rig;
    float share = is_tabulated(bed) ? panner->mono_shares[bed.channels][channel]
                                    : bed_mono_share(bed, channel);
    if (aim->spread == 0 || rig->dbap || bed.channels == 1) {
        gains_scale(gains, share, rig->count);
        return;
    }
    float opened[SPEAKERS_MAX];
    route_bed(panner, bed, channel, listener, opened);
    // A spread HRTF has already halved the power at each ear.
    float width = rig->layout == LAYOUT_BINAURAL ? aim->spread * (float)M_SQRT2 : aim->spread;
    gains_blend(gains, share * (1 - aim->spread), opened, width, rig->count);
}

void panner_bed(const Panner *panner, Bed bed, int channel, const Basis *listener, float *gains)
{
    if (panner_bed_is_binaural(panner, bed))
        gains[0] = gains[1] = 1;
    else
        route_bed(panner, bed, channel, listener, gains);
}

// What each speaker in the set gets of the power of those outside it; -1 if the set is all.
static float share_of_lost(const Panner *panner, const SpeakerSet *set, const float *amplitudes)
{
    float lost = 0;
    int named = 0;
    for (int i = 0; i < panner->rig.count; i++) {
        named += speaker_set_has(set, i);
        lost += speaker_set_has(set, i) ? 0 : amplitudes[i] * amplitudes[i];
    }
    return named ? lost / (float)named : -1;
}

static void keep_to(const Panner *panner, const SpeakerSet *set, float added, float *gains)
{
    for (int i = 0; i < panner->rig.count; i++) {
        float size = speaker_set_has(set, i) ? sqrtf(gains[i] * gains[i] + added) : 0;
        gains[i] = gains[i] < 0 ? -size : size;
    }
}

// Scaling up what is left would be simpler, but would jump where little or nothing is left.
void panner_restrict(const Panner *panner, const SpeakerSet *set, float *gains)
{
    float added = share_of_lost(panner, set, gains);
    if (added >= 0)
        keep_to(panner, set, added, gains);
}

// A field's channels make sense only together, so W alone makes up for what they all lose.
void panner_restrict_bed(const Panner *panner, const SpeakerSet *set, Bed bed, int channel,
                         float *gains)
{
    if (!bed_is_field(bed) || panner_bed_is_binaural(panner, bed))
        return panner_restrict(panner, set, gains);
    float added = share_of_lost(panner, set, panner->decoders[bed.order - 1].levels);
    float share = bed_mono_share(bed, channel);
    if (added >= 0)
        keep_to(panner, set, added * share * share, gains);
}
