#include "daemon/load/recording.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/load/converter.h"
#include "daemon/load/seam.h"

struct PageReader {
    Recording *recording;
    Decoder *decoder;
    Converter *converter;
};

static Ratio conversion(const Recording *recording)
{
    return ratio_new(recording->file_rate, recording->rate);
}

static void read_decoder(void *decoder, Frame first, Frame count, float *interleaved)
{
    decoder_read(decoder, first, count, interleaved);
}

static Converter *convert_file(const Recording *recording, Decoder *decoder)
{
    return converter_new(conversion(recording), recording->sample.channels, read_decoder, decoder);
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

static Frame frames_to_hold(const Recording *recording)
{
    const Sample *sample = &recording->sample;
    bool is_large = audio_bytes(sample, sample->frames) > STREAM_ABOVE_BYTES;
    if (recording->mode == STREAM_NO || (recording->mode == STREAM_AUTO && !is_large))
        return sample->frames;
    // Most of a second, in whole pages: time enough for the streamer to take over.
    return MIN(sample->frames, pages_in(recording->rate * 2 / 3) * PAGE_FRAMES);
}

// Sets every length in the sample, and nothing that takes memory.
static SeamPlan lay_out(Recording *recording, const Decoder *decoder)
{
    recording->file_rate = decoder_info(decoder).rate;
    recording->file_frames = decoder_frames(decoder);
    Ratio ratio = conversion(recording);
    SeamPlan plan = seam_plan(decoder_loop(decoder), ratio);
    Frame loop_frames = MAX(1, ratio_apply(ratio, plan.loop.end - plan.loop.start));

    Sample *sample = &recording->sample;
    sample->channels = decoder_info(decoder).channels;
    sample->frames = MAX(1, ratio_apply(ratio, recording->file_frames));
    sample->loop_start = MIN(ratio_apply(ratio, plan.loop.start), sample->frames - 1);
    sample->loop_end = MIN(sample->loop_start + loop_frames, sample->frames);
    sample->seam = plan.seam;
    sample->held_frames = frames_to_hold(recording);
    sample->is_streamed = sample->held_frames < sample->frames;
    sample->direct_end[false] = sample->held_frames;
    sample->direct_end[true] = MIN(sample->held_frames, plan.seam.start);
    return plan;
}

static bool check_length(const Recording *recording, const Decoder *decoder, GError **error)
{
    double hours = (double)decoder_frames(decoder) / decoder_info(decoder).rate / 3600;
    if (hours > 0 && hours <= SOUND_HOURS_MAX)
        return true;
    if (hours > 0)
        g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE, "%s: is over %d hours long; split it",
                    recording->path, SOUND_HOURS_MAX);
    else
        g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                    "%s: has no audio after its header; copy or export it again", recording->path);
    return false;
}

static bool check_size(const Recording *recording, GError **error)
{
    size_t bytes = audio_bytes(&recording->sample, recording->sample.held_frames);
    if (bytes <= WHOLE_BYTES_MAX)
        return true;
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                "%s: would take %zu MiB, and at most %d are loaded whole; set stream = auto",
                recording->path, bytes >> 20, WHOLE_BYTES_MAX >> 20);
    return false;
}

static bool refuse_for_memory(const Recording *recording, GError **error)
{
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_SYSTEM, "%s: there is not enough memory for it; %s",
                recording->path,
                recording->sample.is_streamed ? "free some" : "free some, or set stream = yes");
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

static bool render_held(Recording *recording, Decoder *decoder)
{
    Sample *sample = &recording->sample;
    Converter *converter = convert_file(recording, decoder);
    bool is_done =
        converter_read(converter, 0, sample->held_frames, sample->held, sample->held_frames);
    converter_free(converter);
    return is_done;
}

static bool fill(Recording *recording, Decoder *decoder, Admission *admit, GError **error)
{
    if (!decoder_check(decoder, error) || !check_length(recording, decoder, error))
        return false;
    Sample *sample = &recording->sample;
    SeamPlan plan = lay_out(recording, decoder);
    if (!check_size(recording, error) || !admit(recording, sample_bytes(sample)))
        return false;
    if (!allocate(sample) || !render_held(recording, decoder) ||
        !seam_render(&plan, decoder, sample->seam.audio))
        return refuse_for_memory(recording, error);
    return decoder_check(decoder, error);
}

bool recording_load(Recording *recording, Admission *admit, char **flaw, GError **error)
{
    Decoder *decoder = decoder_open(recording->path, error);
    if (!decoder)
        return false;
    if (recording->mode == STREAM_YES || !decoder_keep_if_short(decoder))
        decoder_measure(decoder);

    bool is_loaded = fill(recording, decoder, admit, error);
    if (is_loaded && decoder_frames(decoder) < recording->file_frames) {
        // Damage in the middle shows only in decoding. The sound ends there.
        recording_unload(recording);
        is_loaded = fill(recording, decoder, admit, error);
    }
    if (is_loaded)
        *flaw = decoder_describe_flaw(decoder);
    else
        recording_unload(recording);
    atomic_store(&recording->has_warned, *flaw != NULL);
    decoder_close(decoder);
    return is_loaded;
}

void recording_unload(Recording *recording)
{
    g_clear_pointer(&recording->sample.held, free);
    g_clear_pointer(&recording->sample.pages, free);
    recording->sample.seam.audio = NULL;
    recording->sample.frames_lost = 0;
}

PageReader *page_reader_open(Recording *recording, GError **error)
{
    Decoder *decoder = decoder_open(recording->path, error);
    if (!decoder)
        return NULL;
    SoundInfo info = decoder_info(decoder);
    if (info.channels != recording->sample.channels || info.rate != recording->file_rate) {
        g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE,
                    "%s: was replaced while it streamed; reload the scene", recording->path);
        decoder_close(decoder);
        return NULL;
    }
    decoder_assume_frames(decoder, recording->file_frames);
    PageReader *reader = g_new(PageReader, 1);
    *reader = (PageReader){recording, decoder, convert_file(recording, decoder)};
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
    Recording *recording = reader->recording;
    Frame frames = decoder_frames(reader->decoder);
    recording->sample.frames_lost =
        (recording->file_frames - frames) * recording->rate / recording->file_rate;
    if (frames == recording->file_frames)
        return decoder_describe_flaw(reader->decoder);
    return g_strdup_printf("%s: broke off after %.2f seconds, and is silent from there; restore "
                           "the file and reload the scene",
                           recording->path, (double)frames / recording->file_rate);
}

float *page_reader_read(PageReader *reader, Frame page, char **flaw, GError **error)
{
    float *audio = g_try_malloc(page_bytes(&reader->recording->sample));
    if (!audio ||
        !converter_read(reader->converter, page * PAGE_FRAMES, PAGE_FRAMES, audio, PAGE_FRAMES)) {
        refuse_for_memory(reader->recording, error);
    } else if (decoder_check(reader->decoder, error)) {
        *flaw = note_stream_flaw(reader);
        return audio;
    }
    g_free(audio);
    return NULL;
}
