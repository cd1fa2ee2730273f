#include "daemon/engine/mixing/path.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

bool paths_init(Output *output, int count, int strands)
{
    Paths *paths = &output->paths;
    const float *ring = output->panner->ring;
    size_t size = sizeof(Strand) + (output->channels + (ring ? 2 : 1)) * sizeof(Spline);
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t ears_size = output->hrtf ? binaural_size(output->hrtf) : 0;
    *paths = (Paths){
        .all = memory_resident(count, sizeof(Path)),
        .strand_memory = memory_resident(strands, size),
        .binaurals = memory_resident(strands, ears_size),
        .filters = memory_resident(strands, sizeof(StrandFilters)),
        .free_strand_count = strands,
        .ring_place = ring ? output->channels + 1 : 0,
    };
    if (!paths->all || !paths->strand_memory || !paths->binaurals || !paths->filters)
        return false;
    for (int i = 0; ring && i < output->channels; i++)
        paths->ring[i] = spline_holding(ring[i]);
    for (int i = count - 1; i >= 0; i--) {
        paths->all[i].next = paths->free;
        paths->free = &paths->all[i];
    }
    for (int i = strands - 1; i >= 0; i--) {
        Strand *strand = (Strand *)(paths->strand_memory + i * size);
        strand->next = paths->free_strands;
        strand->filters = &paths->filters[i];
        strand->filters->binaural =
            output->hrtf ? (Binaural *)(paths->binaurals + i * ears_size) : NULL;
        paths->free_strands = strand;
    }
    return true;
}

void paths_clear(Paths *paths)
{
    free(paths->all);
    free(paths->strand_memory);
    free(paths->binaurals);
    free(paths->filters);
}

static RigSpan span_of(const Output *output)
{
    return (RigSpan){&output->panner->rig, output->first_channel, output->model_first};
}

static Bed bed_for(const Output *output, const Source *source, const EmitterTraits *traits)
{
    PlayedAs played = traits->is_placed     ? PLAYED_IN_PLACE
                      : traits->is_ambience ? PLAYED_AS_AMBIENCE
                                            : PLAYED_AS_BED;
    return channels_choose_bed(&traits->channels, source->sample, played, span_of(output));
}

// One whose channels each have their speaker is not panned, wherever it is.
static bool is_panned(Bed bed, const EmitterTraits *traits)
{
    return traits->is_placed && bed.kind != BED_LISTED;
}

bool path_suits(const Path *path, const EmitterTraits *traits)
{
    Bed bed = bed_for(path->output, path->source, traits);
    return path->bus == traits->bus && path->is_placed == is_panned(bed, traits) &&
           bed_equal(path->bed, bed);
}

Path *path_new(Output *output, Source *source, const EmitterTraits *traits)
{
    Paths *paths = &output->paths;
    Bus *bus = &output->buses.all[traits->bus];
    Path *path = paths->free;
    paths->free = path->next;
    memset(path, 0, offsetof(Path, sends.each));
    path->source = source;
    path->output = output;
    path->bus = traits->bus;
    path->bed = bed_for(output, source, traits);
    path->is_placed = is_panned(path->bed, traits);
    path->is_binaural =
        output->hrtf && (path->is_placed || panner_bed_is_binaural(output->panner, path->bed));
    path->group = path->is_binaural ? GROUP_BINAURAL : 0;
    path->previous = bus->last;
    *(bus->last ? &bus->last->next : &bus->first) = path;
    bus->last = path;
    for (int i = 0; i < source->channels; i++) {
        Strand *strand = paths->free_strands;
        paths->free_strands = strand->next;
        strand->next = path->strands;
        path->strands = strand;
    }
    paths->free_strand_count -= source->channels;
    source->path_count++;
    return path;
}

void path_free(Path *path)
{
    Paths *paths = &path->output->paths;
    Bus *bus = &path->output->buses.all[path->bus];
    *(path->previous ? &path->previous->next : &bus->first) = path->next;
    *(path->next ? &path->next->previous : &bus->last) = path->previous;
    while (path->strands) {
        Strand *strand = path->strands;
        path->strands = strand->next;
        strand->next = paths->free_strands;
        paths->free_strands = strand;
    }
    paths->free_strand_count += path->source->channels;
    path->source->path_count--;
    path->output->reverbs.senders -= path->feeds_reverb;
    path->next = paths->free;
    paths->free = path;
}

// `traits` is NULL for a path that is fading out, whose gains no longer matter.
static void pan_channel(const Path *path, const EmitterTraits *traits, int channel, float *gains)
{
    const Output *output = path->output;
    const Basis *listener = &output->listeners[0]->bearing;
    gains_clear(gains, output->channels);
    if (!traits || channel_is_dropped(&traits->channels, channel))
        return;
    if (path->bed.kind == BED_LISTED) {
        int speaker =
            channel_listed_speaker(&traits->channels, channel, path->bed.channels, span_of(output));
        if (speaker != SPEAKER_ABSENT)
            gains[speaker] = 1;
        return;
    }
    if (path->is_placed)
        panner_source(output->panner, &path->sound.aim, path->bed, channel, listener, gains);
    else
        panner_bed(output->panner, path->bed, channel, listener, gains);
    if (traits->restricted & bit_of(output->index))
        output_restrict(output, &traits->speakers, path->is_placed ? (Bed){0} : path->bed, channel,
                        gains);
}

// Returns the ring's share, where that is left out of the gains.
TEMPLATE float pan(Path *path, const EmitterTraits *traits, int channel, float *gains)
{
    const Panner *panner = path->output->panner;
    const Aim *aim = &path->sound.aim;
    if (!path->is_placed || path->source->channels > 1 || (traits && traits->channels.count))
        pan_channel(path, traits, channel, gains);
    else if (panner->ring && aim->spread == 0)
        return vbap_pan_beside_ring(panner->rig.vbap, aim->direction, &path->pan_hint, gains);
    else
        panner_follow(panner, aim, &path->pan_hint, gains);
    return 0;
}

static void aim_reverb(Path *path, const EmitterTraits *traits, float gain, bool at_once)
{
    int channel = 0;
    bool feeds_reverb = false;
    for (Strand *strand = path->strands; strand; strand = strand->next, channel++) {
        Spline *send = &strand->gains[path->output->channels];
        bool is_dropped = traits && channel_is_dropped(&traits->channels, channel);
        float share = is_dropped ? 0 : bed_mono_share(path->bed, channel);
        float point = path->sound.reverb > 0 ? gain * path->sound.reverb * share : 0;
        feeds_reverb |= point != 0 || (!at_once && (send->present != 0 || send->future != 0));
        spline_move(send, point, at_once);
    }
    if (feeds_reverb != path->feeds_reverb)
        path->output->reverbs.senders += feeds_reverb ? 1 : -1;
    path->feeds_reverb = feeds_reverb;
}

static void aim_ears(const Path *path, Binaural *ears, int channel, bool at_once)
{
    const Output *output = path->output;
    if (path->is_placed)
        (at_once ? binaural_reset : binaural_aim)(ears, output->hrtf, &path->sound.aim);
    else
        (at_once ? binaural_reset_bed : binaural_aim_bed)(ears, output->hrtf, path->bed, channel,
                                                          &output->listeners[0]->bearing);
}

static void set_group(Path *path, int bit, bool is_set)
{
    path->group = is_set ? path->group | bit : path->group & ~bit;
}

static void aim_lowpasses(Path *path, bool at_once)
{
    int rate = path->output->engine->config.rate;
    bool is_open = true;
    for (Strand *strand = path->strands; strand; strand = strand->next) {
        Lowpass *filter = &strand->filters->lowpass;
        if (at_once || !(path->group & GROUP_LOWPASSED))
            lowpass_reset(filter, at_once ? path->sound.lowpass : LOWPASS_OPEN_HZ, rate);
        if (!at_once)
            lowpass_aim(filter, path->sound.lowpass, rate);
        is_open = lowpass_is_open(filter);
    }
    set_group(path, GROUP_LOWPASSED, !is_open);
}

// Returns what the gain must make up for, since the shelves leave only the lowest sounds as they
// are.
static float aim_shelves(Path *path, bool at_once)
{
    Tilt tilt = path->sound.tilt;
    bool is_flat = true;
    for (Strand *strand = path->strands; strand; strand = strand->next) {
        Shelves *shelves = &strand->filters->shelves;
        if (at_once || !(path->group & GROUP_SHELVED))
            shelves_reset(shelves, at_once ? tilt : (Tilt){0});
        if (!at_once)
            shelves_aim(shelves, tilt);
        is_flat = shelves_are_flat(shelves);
    }
    set_group(path, GROUP_SHELVED, !is_flat);
    return 1 / tilt_mid_gain(tilt);
}

static void aim_highpasses(Path *path, bool at_once)
{
    int rate = path->output->engine->config.rate;
    bool is_off = true;
    for (Strand *strand = path->strands; strand; strand = strand->next) {
        if (!path->is_highpassed)
            highpass_reset(&strand->filters->highpass,
                           at_once ? path->sound.highpass : HIGHPASS_OFF_HZ, rate);
        highpass_aim(&strand->filters->highpass, path->sound.highpass, rate);
        is_off = highpass_is_off(&strand->filters->highpass);
    }
    path->is_highpassed = !is_off;
    set_group(path, GROUP_ELABORATE, path->is_highpassed || path->has_sends);
}

// A path that is fading out keeps its sends as they are.
static void aim_sends(Path *path, const EmitterTraits *traits, bool at_once)
{
    if (traits) {
        Wish wishes[SENDS_EACH_MAX];
        int count = buses_wish_sends(path->output, path->bus, traits->sends, traits->send_count,
                                     true, wishes);
        feeds_aim(&path->sends, wishes, count, at_once);
    } else {
        feeds_hold(&path->sends);
    }
    path->has_sends = path->sends.count > 0;
    set_group(path, GROUP_ELABORATE, path->is_highpassed || path->has_sends);
    for (int i = 0; i < path->sends.count; i++)
        bus_wake(path->output, path->sends.each[i].bus);
}

TEMPLATE void aim(Path *path, const EmitterTraits *traits, float gain, bool at_once)
{
    Output *output = path->output;
    int count = output->channels, channel = 0;
    if (path->group & GROUP_SHELVED || !tilt_is_flat(path->sound.tilt))
        gain *= aim_shelves(path, at_once);
    for (Strand *strand = path->strands; strand; strand = strand->next, channel++) {
        float gains[SPEAKERS_MAX];
        float ring = pan(path, traits, channel, gains);
        // The analyser cannot tell that the stereo law is used only with two channels.
        for (int i = 0; i < count; i++)
            spline_move(&strand->gains[i], gains[i] * gain, at_once); // NOLINT(*Undefined*)
        if (output->paths.ring_place)
            spline_move(&strand->gains[output->paths.ring_place], ring * gain, at_once);
        if (at_once)
            strand->gains[count] = spline_holding(0);
        if (path->is_binaural)
            aim_ears(path, strand->filters->binaural, channel, at_once);
    }
    if (path->sound.lowpass < LOWPASS_OPEN_HZ || path->group & GROUP_LOWPASSED)
        aim_lowpasses(path, at_once);
    if (path->feeds_reverb || path->sound.reverb > 0)
        aim_reverb(path, traits, gain, at_once);
    if (path->is_highpassed || path->sound.highpass > HIGHPASS_OFF_HZ)
        aim_highpasses(path, at_once);
    if (path->has_sends || (traits && traits->send_count))
        aim_sends(path, traits, at_once);
}

void path_start(Path *path, const EmitterTraits *traits, float gain)
{
    aim(path, traits, path->gain = gain, true);
    path->is_unheard = gain == 0;
    bus_wake(path->output, path->bus);
    if (path->feeds_reverb)
        reverbs_wake_buses(path->output);
}

void path_aim(Path *path, const EmitterTraits *traits, float gain)
{
    aim(path, traits, path->gain = gain_step(path->gain, gain), false);
    path->is_unheard = false;
}
