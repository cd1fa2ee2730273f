#include "daemon/model/channels.h"

// FFmpeg stamps this on any four channels, so it says nothing.
enum { MASK_FOUR_BY_FFMPEG = 0x107 };

static bool is_within(int speaker, RigSpan span)
{
    return speaker >= span.first && speaker < span.first + span.rig->count;
}

// With no span, those of every output count.
static bool counts(int speaker, const RigSpan *span)
{
    return span ? is_within(speaker, *span) : speaker >= 0;
}

static int count_listed(const ChannelWishes *wishes, const RigSpan *span)
{
    int count = 0;
    for (int i = 0; i < wishes->count; i++)
        count += counts(wishes->speakers[i], span);
    return count;
}

// A stem's speakers stand for its model's, unless the list names its own.
static RigSpan span_meant(const ChannelWishes *wishes, RigSpan span)
{
    span.first = count_listed(wishes, &span) ? span.first : span.model_first;
    return span;
}

// A list of `speakers` may spread a file over several outputs, or name a set on each.
int channel_listed_speaker(const ChannelWishes *wishes, int channel, int channels, RigSpan span)
{
    span = span_meant(wishes, span);
    const RigSpan *among = count_listed(wishes, NULL) == channels ? NULL : &span;
    for (int i = 0; i < wishes->count; i++) {
        int speaker = wishes->speakers[i];
        if ((wishes->is_by_channel || counts(speaker, among)) && channel-- == 0)
            return is_within(speaker, span) ? speaker - span.first : SPEAKER_ABSENT;
    }
    return SPEAKER_ABSENT;
}

// Programs differ on the mask of a mono file, so that is no guide either.
static uint32_t stored_mask(const Sample *sample)
{
    uint32_t mask = sample && sample->channels > 1 ? sample->channel_mask : 0;
    return mask == MASK_FOUR_BY_FFMPEG || mask >> MASK_SPEAKERS ? 0 : mask;
}

static bool may_suit_rig(int channels, PlayedAs played, const Rig *rig)
{
    if (channels > FIRST_ORDER)
        return rig->layout == LAYOUT_CUSTOM;
    return played != PLAYED_AS_AMBIENCE &&
           (rig->layout == LAYOUT_QUAD || rig->layout == LAYOUT_CUSTOM);
}

// BED_DIRECT if it is no field.
static BedKind kind_of_field(Ambix ambix, const Sample *sample, PlayedAs played, const Rig *rig)
{
    if (!sample || ambix == AMBIX_NO)
        return BED_DIRECT;
    int channels = sample->channels;
    if ((ambix == AMBIX_FUMA || sample->b_format == B_FORMAT_FUMA) &&
        ambisonics_fuma_order(channels))
        return BED_FUMA;
    if (channels < FIRST_ORDER)
        return BED_DIRECT;
    if (sample->b_format == B_FORMAT_AMBIX)
        return BED_AMBIX;
    bool is_whole = ambisonics_count(ambisonics_order_of(channels - 1)) == channels;
    bool is_likely =
        channels <= HARMONICS_MAX && !stored_mask(sample) && !may_suit_rig(channels, played, rig);
    return is_whole && (ambix == AMBIX_YES || is_likely) ? BED_AMBIX : BED_DIRECT;
}

Bed channels_choose_bed(const ChannelWishes *wishes, const Sample *sample, PlayedAs played,
                        RigSpan span)
{
    span = span_meant(wishes, span);
    const Rig *rig = span.rig;
    int channels = sample ? sample->channels : 1, listed = count_listed(wishes, &span);
    BedKind field = kind_of_field(wishes->ambix, sample, played, rig);
    bool may_go_in_order =
        played != PLAYED_IN_PLACE && (field == BED_DIRECT || wishes->ambix == AMBIX_AUTO);
    bool is_one_each = listed == channels || count_listed(wishes, NULL) == channels;
    if (listed && (wishes->is_by_channel || (may_go_in_order && is_one_each)))
        return (Bed){0, BED_LISTED, channels};
    if (field != BED_DIRECT)
        return bed_usual(field, channels);

    Bed bed = bed_usual(played == PLAYED_AS_BED ? BED_DIRECT : BED_SURROUNDING, channels);
    bool fills_rig = channels > 1 && (channels == rig->count || channels == rig->main_count);
    if (stored_mask(sample))
        bed.mask = stored_mask(sample);
    else if (rig->layout == LAYOUT_CUSTOM && fills_rig)
        bed.mask = 0;
    else
        bed.has_no_lfe = played == PLAYED_IN_PLACE && bed.mask & MASK_LFE;
    return bed;
}
