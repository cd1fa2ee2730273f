#include "daemon/samples/sound_file.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/samples/edges.h"
#include "daemon/samples/seam.h"

static Ratio conversion(const SoundFile *sound_file)
{
    return ratio_new(sound_file->file_rate, sound_file->rate);
}

static void read_decoder(void *decoder, Frame first, Frame count, float *interleaved)
{
    decoder_read(decoder, first, count, interleaved);
}

Converter *sound_file_convert(const SoundFile *sound_file, Decoder *decoder)
{
    Ratio ratio = conversion(sound_file);
    int channels = sound_file->sample.channels;
    Frame frames = sound_file->stands_alone ? 0 : sound_file->file_frames;
    Edges *edges = edges_new(ratio, channels, frames, read_decoder, decoder);
    Converter *converter = converter_new(ratio, channels, edges_read, edges);
    converter_own_source(converter, edges_free);
    return converter;
}

static size_t audio_bytes(const Sample *sample, Frame frames)
{
    return frames * sample->channels * sizeof(float);
}

static Frame pages_in(Frame frames)
{
    return (frames + PAGE_FRAMES - 1) / PAGE_FRAMES;
}

static Frame frames_in_memory(const Sample *sample)
{
    return sample->held_frames + sample->seam.end - sample->seam.start;
}

static size_t sample_bytes(const Sample *sample)
{
    size_t table = sample->is_streamed ? pages_in(sample->frames) * sizeof(Page) : 0;
    return audio_bytes(sample, frames_in_memory(sample)) + table;
}

static Frame frames_to_hold(const SoundFile *sound_file)
{
    const Sample *sample = &sound_file->sample;
    bool is_large = audio_bytes(sample, sample->frames) > STREAM_ABOVE_BYTES;
    if (sound_file->mode == STREAM_NO || (sound_file->mode == STREAM_AUTO && !is_large))
        return sample->frames;
    // Most of a second, in whole pages: time enough for the streamer to take over.
    return MIN(sample->frames, pages_in(sound_file->rate * 2 / 3) * PAGE_FRAMES);
}

// Empty if it has none, or if they leave nothing of the file.
static Span given_loop(const SoundFile *sound_file, const Decoder *decoder)
{
    LoopPoints points = sound_file->loop_points;
    double rate = decoder_info(decoder).rate, frames = (double)decoder_frames(decoder);
    Span span = {llround(fmin(points.start * rate, frames)),
                 llround(points.end > 0 ? fmin(points.end * rate, frames) : frames)};
    return points.are_given && span.start < span.end ? span : (Span){0};
}

static Loop choose_loop(const SoundFile *sound_file, const Decoder *decoder)
{
    Span given = given_loop(sound_file, decoder);
    return given.end ? (Loop){given, LOOP_FORWARD} : decoder_loop(decoder);
}

static char *describe_flaw(const SoundFile *sound_file, const Decoder *decoder)
{
    LoopPoints points = sound_file->loop_points;
    char *flaw = decoder_describe_flaw(decoder);
    if (flaw || !points.are_given || given_loop(sound_file, decoder).end)
        return flaw;
    return g_strdup_printf("%s: is %g seconds long, so loop_points %g %g leave nothing of it, and "
                           "are ignored",
                           sound_file->path,
                           (double)decoder_frames(decoder) / decoder_info(decoder).rate,
                           points.start, points.end);
}

// Sets every length in the sample, and nothing that takes memory.
static SeamPlan lay_out(SoundFile *sound_file, const Decoder *decoder)
{
    sound_file->file_rate = decoder_info(decoder).rate;
    sound_file->file_frames = decoder_frames(decoder);
    Ratio ratio = conversion(sound_file);
    SeamPlan plan =
        seam_plan(choose_loop(sound_file, decoder), ratio, decoder_info(decoder).is_lossy);
    Span loop = plan.loop.span;
    Frame loop_frames = MAX(1, ratio_apply(ratio, loop.end - loop.start));

    Sample *sample = &sound_file->sample;
    sample->channels = decoder_info(decoder).channels;
    sample->frames = MAX(1, ratio_apply(ratio, sound_file->file_frames));
    sample->loop_start = MIN(ratio_apply(ratio, loop.start), sample->frames - 1);
    sample->loop_end = MIN(sample->loop_start + loop_frames, sample->frames);
    sample->loop_kind = plan.loop.kind;
    sample->seam = plan.seam;
    sample->held_frames = frames_to_hold(sound_file);
    sample->is_streamed = sample->held_frames < sample->frames;
    sample->direct_end[false] = sample->held_frames;
    sample->direct_end[true] = MIN(sample->held_frames, plan.seam.start);
    return plan;
}

static bool check_length(const SoundFile *sound_file, const Decoder *decoder, GError **error)
{
    double hours = (double)decoder_frames(decoder) / decoder_info(decoder).rate / 3600;
    if (hours > 0 && hours <= SOUND_HOURS_MAX)
        return true;
    if (hours > 0)
        g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE, "%s: is over %d hours long; split it",
                    sound_file->path, SOUND_HOURS_MAX);
    else
        g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                    "%s: has no audio after its header; copy or export it again", sound_file->path);
    return false;
}

static bool check_file(const SoundFile *sound_file, const Decoder *decoder, GError **error)
{
    return decoder_check(decoder, error) && check_length(sound_file, decoder, error);
}

static bool check_size(const SoundFile *sound_file, GError **error)
{
    const Sample *sample = &sound_file->sample;
    size_t held = audio_bytes(sample, sample->held_frames);
    size_t seam = audio_bytes(sample, sample->seam.end - sample->seam.start);
    if (MAX(held, seam) <= WHOLE_BYTES_MAX)
        return true;
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                "%s: would take %zu MiB, and at most %d are loaded whole; %s", sound_file->path,
                MAX(held, seam) >> 20, WHOLE_BYTES_MAX >> 20,
                held > seam ? "set stream = auto" : "give it a shorter loop, or a forward one");
    return false;
}

bool sound_file_refuse_for_memory(const SoundFile *sound_file, GError **error)
{
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_SYSTEM, "%s: there is not enough memory for it; %s",
                sound_file->path,
                sound_file->sample.is_streamed ? "free some" : "free some, or set stream = yes");
    return false;
}

static bool allocate(Sample *sample)
{
    sample->held = memory_resident(1, audio_bytes(sample, frames_in_memory(sample)));
    if (!sample->held)
        return false;
    sample->seam.audio = sample->held + sample->channels * sample->held_frames;
    if (!sample->is_streamed)
        return true;

    Frame count = pages_in(sample->frames);
    sample->pages = memory_resident(count, sizeof(Page));
    for (Frame i = 0; sample->pages && i < count; i++)
        atomic_init(&sample->pages[i].wanted, PAGE_UNWANTED);
    return sample->pages != NULL;
}

static bool render_held(SoundFile *sound_file, Decoder *decoder)
{
    Sample *sample = &sound_file->sample;
    Converter *converter = sound_file_convert(sound_file, decoder);
    bool is_done =
        converter_read(converter, 0, sample->held_frames, sample->held, sample->held_frames);
    converter_free(converter);
    return is_done;
}

static bool fill(SoundFile *sound_file, Decoder *decoder, Admission *admit, GError **error)
{
    if (!check_file(sound_file, decoder, error))
        return false;
    Sample *sample = &sound_file->sample;
    SeamPlan plan = lay_out(sound_file, decoder);
    if (!check_size(sound_file, error) || !admit(sound_file, sample_bytes(sample)))
        return false;
    if (!allocate(sample) || !render_held(sound_file, decoder) ||
        !seam_render(&plan, decoder, sample->seam.audio))
        return sound_file_refuse_for_memory(sound_file, error);
    return decoder_check(decoder, error);
}

static int compare_markers(const void *a, const void *b)
{
    Frame first = ((const Marker *)a)->frame, second = ((const Marker *)b)->frame;
    return (first > second) - (first < second);
}

static void keep_metadata(SoundFile *sound_file, const Metadata *metadata)
{
    Sample *sample = &sound_file->sample;
    bool fits = __builtin_popcount(metadata->channel_mask) == sample->channels;
    sample->channel_mask = fits ? metadata->channel_mask : 0;
    sample->b_format = metadata->b_format;
    if (!metadata->markers)
        return;
    sample->markers = g_new(Marker, metadata->markers->len);
    for (guint i = 0; i < metadata->markers->len; i++) {
        Marker marker = g_array_index(metadata->markers, Marker, i);
        if (marker.frame >= 0 && marker.frame <= sound_file->file_frames)
            sample->markers[sample->marker_count++] =
                (Marker){ratio_apply(conversion(sound_file), marker.frame), g_strdup(marker.name)};
    }
    qsort(sample->markers, sample->marker_count, sizeof(Marker), compare_markers);
}

static bool load(SoundFile *sound_file, Decoder *decoder, Admission *admit, GError **error)
{
    if (sound_file->mode == STREAM_YES || !decoder_keep_if_short(decoder))
        decoder_measure(decoder);
    bool is_loaded = fill(sound_file, decoder, admit, error);
    if (is_loaded && decoder_frames(decoder) < sound_file->file_frames) {
        // Damage in the middle shows only in decoding. The sound ends there.
        sound_file_unload(sound_file);
        is_loaded = fill(sound_file, decoder, admit, error);
    }
    if (!is_loaded) {
        sound_file_unload(sound_file);
        return false;
    }
    keep_metadata(sound_file, decoder_metadata(decoder));
    sound_file->index = sound_file->sample.is_streamed ? decoder_index(decoder) : NULL;
    return true;
}

bool sound_file_load(SoundFile *sound_file, Admission *admit, char **flaw, GError **error)
{
    FileVersion version;
    Decoder *decoder = file_version_open(&version, sound_file->path, error)
                           ? decoder_open(&version, NULL, error)
                           : NULL;
    sound_file->stamp = version.stamp;
    bool is_loaded = decoder && load(sound_file, decoder, admit, error);
    *flaw = is_loaded ? describe_flaw(sound_file, decoder) : NULL;
    sound_file->sample.is_incomplete = is_loaded && decoder_has_lost_audio(decoder);
    atomic_store(&sound_file->has_warned, *flaw != NULL);
    g_clear_pointer(&decoder, decoder_close);
    file_version_close(&version);
    return is_loaded;
}

void sound_file_unload(SoundFile *sound_file)
{
    Sample *sample = &sound_file->sample;
    g_clear_pointer(&sample->held, free);
    g_clear_pointer(&sample->pages, free);
    sample->seam.audio = NULL;
    sample->frames_lost = 0;
    sample->is_overwritten = false;
    for (; sample->marker_count > 0; sample->marker_count--)
        g_free(sample->markers[sample->marker_count - 1].name);
    g_clear_pointer(&sample->markers, g_free);
    g_clear_pointer(&sound_file->index, g_bytes_unref);
}

SoundInfo sound_file_check(const char *path, LoopPoints loop_points, char **flaw, GError **error)
{
    FileVersion version;
    Decoder *decoder =
        file_version_open(&version, path, error) ? decoder_open(&version, NULL, error) : NULL;
    if (decoder)
        decoder_measure(decoder);
    const SoundFile sound_file = {.path = (char *)path, .loop_points = loop_points};
    bool is_good = decoder && check_file(&sound_file, decoder, error);
    *flaw = is_good ? describe_flaw(&sound_file, decoder) : NULL;
    SoundInfo info = is_good ? decoder_info(decoder) : (SoundInfo){0};
    info.seconds = is_good ? (double)decoder_frames(decoder) / info.rate : 0;
    info.says_channels = is_good && (decoder_metadata(decoder)->channel_mask ||
                                     decoder_metadata(decoder)->b_format != B_FORMAT_NONE);
    g_clear_pointer(&decoder, decoder_close);
    file_version_close(&version);
    return info;
}
