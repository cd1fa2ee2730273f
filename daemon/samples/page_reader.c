#include "daemon/samples/page_reader.h"

struct PageReader {
    SoundFile *sound_file;
    Decoder *decoder;
    Converter *converter;
};

PageReader *page_reader_open(SoundFile *sound_file, const FileVersion *version, GError **error)
{
    Decoder *decoder = decoder_open(version, sound_file->index, error);
    if (!decoder)
        return NULL;
    // A copy can keep the size and the time of the file that it replaces.
    SoundInfo info = decoder_info(decoder);
    if (info.channels != sound_file->sample.channels || info.rate != sound_file->file_rate) {
        decoder_close(decoder);
        file_version_refuse_as_changed(version, error);
        return NULL;
    }
    decoder_assume_frames(decoder, sound_file->file_frames);
    PageReader *reader = g_new(PageReader, 1);
    *reader = (PageReader){sound_file, decoder, sound_file_convert(sound_file, decoder)};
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
    return PAGE_FRAMES * sample->channels * sizeof(float);
}

static char *note_flaw(const PageReader *reader)
{
    SoundFile *sound_file = reader->sound_file;
    Frame frames = decoder_frames(reader->decoder);
    sound_file->sample.frames_lost =
        (sound_file->file_frames - frames) * sound_file->rate / sound_file->file_rate;
    if (frames != sound_file->file_frames || decoder_has_lost_audio(reader->decoder))
        sound_file->sample.is_incomplete = true;
    if (frames == sound_file->file_frames)
        return decoder_describe_flaw(reader->decoder);
    return g_strdup_printf("%s: broke off after %.2f seconds, and is silent from there; copy or "
                           "export it again",
                           sound_file->path, (double)frames / sound_file->file_rate);
}

float *page_reader_read(PageReader *reader, Frame page, char **flaw, GError **error)
{
    float *audio = g_try_malloc(page_bytes(&reader->sound_file->sample));
    if (!audio ||
        !converter_read(reader->converter, page * PAGE_FRAMES, PAGE_FRAMES, audio, PAGE_FRAMES)) {
        sound_file_refuse_for_memory(reader->sound_file, error);
    } else if (decoder_check(reader->decoder, error)) {
        *flaw = note_flaw(reader);
        return audio;
    }
    g_free(audio);
    return NULL;
}
