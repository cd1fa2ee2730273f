#include "daemon/samples/sound_file.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/samples/converter.h"
#include "daemon/samples/seam.h"

struct PageReader {
    SoundFile *sound_file;
    Decoder *decoder;
    Converter *converter;
};

static Ratio conversion(const SoundFile *sound_file)
{
    return ratio_new(sound_file->file_rate, sound_file->rate);
}

static void read_decoder(void *decoder, Frame first, Frame count, float *interleaved)
{
    decoder_read(decoder, first, count, interleaved);
}

static Converter *convert_file(const SoundFile *sound_file, Decoder *decoder)
{
    return converter_new(conversion(sound_file), sound_file->sample.channels, read_decoder,
                         decoder);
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

// Sets every length in the sample, and nothing that takes memory.
static SeamPlan lay_out(SoundFile *sound_file, const Decoder *decoder)
{
    sound_file->file_rate = decoder_info(decoder).rate;
    sound_file->file_frames = decoder_frames(decoder);
    Ratio ratio = conversion(sound_file);
    SeamPlan plan = seam_plan(decoder_loop(decoder), ratio);
    Frame loop_frames = MAX(1, ratio_apply(ratio, plan.loop.end - plan.loop.start));

    Sample *sample = &sound_file->sample;
    sample->channels = decoder_info(decoder).channels;
    sample->frames = MAX(1, ratio_apply(ratio, sound_file->file_frames));
    sample->loop_start = MIN(ratio_apply(ratio, plan.loop.start), sample->frames - 1);
    sample->loop_end = MIN(sample->loop_start + loop_frames, sample->frames);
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

static bool check_size(const SoundFile *sound_file, GError **error)
{
    size_t bytes = audio_bytes(&sound_file->sample, sound_file->sample.held_frames);
    if (bytes <= WHOLE_BYTES_MAX)
        return true;
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                "%s: would take %zu MiB, and at most %d are loaded whole; set stream = auto",
                sound_file->path, bytes >> 20, WHOLE_BYTES_MAX >> 20);
    return false;
}

static bool refuse_for_memory(const SoundFile *sound_file, GError **error)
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
    Converter *converter = convert_file(sound_file, decoder);
    bool is_done =
        converter_read(converter, 0, sample->held_frames, sample->held, sample->held_frames);
    converter_free(converter);
    return is_done;
}

static bool fill(SoundFile *sound_file, Decoder *decoder, Admission *admit, GError **error)
{
    if (!decoder_check(decoder, error) || !check_length(sound_file, decoder, error))
        return false;
    Sample *sample = &sound_file->sample;
    SeamPlan plan = lay_out(sound_file, decoder);
    if (!check_size(sound_file, error) || !admit(sound_file, sample_bytes(sample)))
        return false;
    if (!allocate(sample) || !render_held(sound_file, decoder) ||
        !seam_render(&plan, decoder, sample->seam.audio))
        return refuse_for_memory(sound_file, error);
    return decoder_check(decoder, error);
}

bool sound_file_load(SoundFile *sound_file, Admission *admit, char **flaw, GError **error)
{
    Decoder *decoder = decoder_open(sound_file->path, error);
    if (!decoder)
        return false;
    if (sound_file->mode == STREAM_YES || !decoder_keep_if_short(decoder))
        decoder_measure(decoder);

    bool is_loaded = fill(sound_file, decoder, admit, error);
    if (is_loaded && decoder_frames(decoder) < sound_file->file_frames) {
        // Damage in the middle shows only in decoding. The sound ends there.
        sound_file_unload(sound_file);
        is_loaded = fill(sound_file, decoder, admit, error);
    }
    if (is_loaded)
        *flaw = decoder_describe_flaw(decoder);
    else
        sound_file_unload(sound_file);
    atomic_store(&sound_file->has_warned, *flaw != NULL);
    decoder_close(decoder);
    return is_loaded;
}

void sound_file_unload(SoundFile *sound_file)
{
    g_clear_pointer(&sound_file->sample.held, free);
    g_clear_pointer(&sound_file->sample.pages, free);
    sound_file->sample.seam.audio = NULL;
    sound_file->sample.frames_lost = 0;
}

PageReader *page_reader_open(SoundFile *sound_file, GError **error)
{
    Decoder *decoder = decoder_open(sound_file->path, error);
    if (!decoder)
        return NULL;
    SoundInfo info = decoder_info(decoder);
    if (info.channels != sound_file->sample.channels || info.rate != sound_file->file_rate) {
        g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                    "%s: was replaced while it streamed; reload the scene", sound_file->path);
        decoder_close(decoder);
        return NULL;
    }
    decoder_assume_frames(decoder, sound_file->file_frames);
    PageReader *reader = g_new(PageReader, 1);
    *reader = (PageReader){sound_file, decoder, convert_file(sound_file, decoder)};
    return reader;
}

void page_reader_close(PageReader *reader)
{
    converter_free(reader->converter);
    decoder_close(reader->decoder);
    g_free(reader);
}

size_t page_bytes(const Sample *sample)
{
    return audio_bytes(sample, PAGE_FRAMES);
}

static char *note_stream_flaw(const PageReader *reader)
{
    SoundFile *sound_file = reader->sound_file;
    Frame frames = decoder_frames(reader->decoder);
    sound_file->sample.frames_lost =
        (sound_file->file_frames - frames) * sound_file->rate / sound_file->file_rate;
    if (frames == sound_file->file_frames)
        return decoder_describe_flaw(reader->decoder);
    return g_strdup_printf("%s: broke off after %.2f seconds, and is silent from there; restore "
                           "the file and reload the scene",
                           sound_file->path, (double)frames / sound_file->file_rate);
}

float *page_reader_read(PageReader *reader, Frame page, char **flaw, GError **error)
{
    float *audio = g_try_malloc(page_bytes(&reader->sound_file->sample));
    if (!audio ||
        !converter_read(reader->converter, page * PAGE_FRAMES, PAGE_FRAMES, audio, PAGE_FRAMES)) {
        refuse_for_memory(reader->sound_file, error);
    } else if (decoder_check(reader->decoder, error)) {
        *flaw = note_stream_flaw(reader);
        return audio;
    }
    g_free(audio);
    return NULL;
}
