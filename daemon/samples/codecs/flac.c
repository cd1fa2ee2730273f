#include "daemon/samples/codecs/flac.h"

#include <FLAC/stream_decoder.h>
#include <math.h>

typedef struct {
    FLAC__StreamDecoder *decoder;
    // What is left of the last block, which libFLAC keeps until it decodes the next.
    const FLAC__int32 *planes[FLAC__MAX_CHANNELS];
    Span left;
    float scale;
    Frame next_block;     // where it should begin
    uint64_t next_number; // the same, as the blocks count it; 0 if that is not known
    bool has_stopped;     // at damage, or at another format
} Flac;

static FLAC__StreamDecoderReadStatus io_read(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                                             FLAC__byte *bytes, size_t *count, void *codec)
{
    *count = raw_file_read(&((Codec *)codec)->raw, bytes, (int64_t)*count);
    return *count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderSeekStatus io_seek(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                                             FLAC__uint64 offset, void *codec)
{
    return raw_file_seek(&((Codec *)codec)->raw, (int64_t)offset, SEEK_SET) < 0
               ? FLAC__STREAM_DECODER_SEEK_STATUS_ERROR
               : FLAC__STREAM_DECODER_SEEK_STATUS_OK;
}

static FLAC__StreamDecoderTellStatus io_tell(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                                             FLAC__uint64 *offset, void *codec)
{
    *offset = ((Codec *)codec)->raw.offset;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderLengthStatus io_size(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                                               FLAC__uint64 *size, void *codec)
{
    *size = ((Codec *)codec)->raw.size;
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
}

static FLAC__bool io_has_ended(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED, void *data)
{
    const Codec *codec = data;
    return codec->raw.offset >= codec->raw.size;
}

static void stop(Codec *codec, Flaw flaw)
{
    ((Flac *)codec->state)->has_stopped = true;
    codec_note_flaw(codec, flaw);
}

static FLAC__StreamDecoderWriteStatus take_block(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                                                 const FLAC__Frame *block,
                                                 const FLAC__int32 *const *planes, void *data)
{
    Codec *codec = data;
    Flac *flac = codec->state;
    const FLAC__FrameHeader *header = &block->header;
    if ((int)header->channels != codec->channels || (int)header->sample_rate != codec->rate)
        stop(codec, FLAW_GOES_ON);
    if (flac->next_number && header->number.sample_number != flac->next_number)
        stop(codec, header->number.sample_number ? FLAW_BREAKS_OFF : FLAW_GOES_ON);
    if (flac->has_stopped)
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    for (int channel = 0; channel < codec->channels; channel++)
        flac->planes[channel] = planes[channel];
    flac->left = (Span){0, header->blocksize};
    flac->scale = ldexpf(1, 1 - (int)header->bits_per_sample);
    flac->next_block += header->blocksize;
    flac->next_number = header->number.sample_number + header->blocksize;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void take_metadata(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                          const FLAC__StreamMetadata *block, void *data)
{
    Codec *codec = data;
    if (block->type == FLAC__METADATA_TYPE_STREAMINFO && !codec->channels) {
        codec->channels = (int)block->data.stream_info.channels;
        codec->rate = (int)block->data.stream_info.sample_rate;
        codec->frames = (Frame)block->data.stream_info.total_samples;
    } else if (block->type == FLAC__METADATA_TYPE_VORBIS_COMMENT) {
        const FLAC__StreamMetadata_VorbisComment *tags = &block->data.vorbis_comment;
        for (uint32_t i = 0; i < tags->num_comments; i++)
            metadata_read_comment(&codec->metadata, (const char *)tags->comments[i].entry,
                                  tags->comments[i].length, codec->rate);
    } else if (block->type == FLAC__METADATA_TYPE_CUESHEET) {
        const FLAC__StreamMetadata_CueSheet *sheet = &block->data.cue_sheet;
        for (uint32_t i = 0; i + 1 < sheet->num_tracks; i++) // the last is the lead-out
            metadata_add_marker(&codec->metadata, (Frame)sheet->tracks[i].offset, NULL);
    }
}

static void take_error(const FLAC__StreamDecoder *decoder G_GNUC_UNUSED,
                       FLAC__StreamDecoderErrorStatus status G_GNUC_UNUSED, void *data)
{
    Codec *codec = data;
    Frame position = ((Flac *)codec->state)->next_block;
    // Before the first block and after the last there may be anything, such as a tag.
    if (position > 0 && (!codec->frames || position < codec->frames))
        stop(codec, FLAW_BREAKS_OFF);
}

static const char *flac_open(Codec *codec)
{
    Flac *flac = codec->state = g_new0(Flac, 1);
    flac->decoder = FLAC__stream_decoder_new();
    if (!flac->decoder)
        return "there is not enough memory";
    FLAC__stream_decoder_set_metadata_respond(flac->decoder, FLAC__METADATA_TYPE_VORBIS_COMMENT);
    FLAC__stream_decoder_set_metadata_respond(flac->decoder, FLAC__METADATA_TYPE_CUESHEET);
    FLAC__StreamDecoderInitStatus status = FLAC__stream_decoder_init_stream(
        flac->decoder, io_read, io_seek, io_tell, io_size, io_has_ended, take_block, take_metadata,
        take_error, codec);
    bool is_open = status == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
                   FLAC__stream_decoder_process_until_end_of_metadata(flac->decoder) &&
                   codec->channels;
    return is_open ? NULL : "its FLAC headers are damaged";
}

static bool decode_block(Flac *flac)
{
    while (flac->left.start == flac->left.end)
        if (flac->has_stopped || !FLAC__stream_decoder_process_single(flac->decoder) ||
            FLAC__stream_decoder_get_state(flac->decoder) >= FLAC__STREAM_DECODER_END_OF_STREAM)
            return flac->left.start < flac->left.end;
    return true;
}

static Frame flac_read(Codec *codec, Frame count, float *frames)
{
    Flac *flac = codec->state;
    if (!decode_block(flac))
        return 0;
    count = MIN(count, flac->left.end - flac->left.start);
    for (int channel = 0; channel < codec->channels; channel++) {
        const FLAC__int32 *samples = flac->planes[channel] + flac->left.start;
        for (Frame i = 0; i < count; i++)
            frames[i * codec->channels + channel] = (float)samples[i] * flac->scale;
    }
    flac->left.start += count;
    // Of files joined end to end, the first one's header ends the sound.
    if (flac->left.start == flac->left.end && flac->next_block == codec->frames &&
        decode_block(flac))
        stop(codec, FLAW_GOES_ON);
    return count;
}

static bool flac_seek(Codec *codec, Frame frame)
{
    Flac *flac = codec->state;
    *flac = (Flac){flac->decoder, .next_block = frame};
    return FLAC__stream_decoder_seek_absolute(flac->decoder, frame);
}

static void flac_close(Codec *codec)
{
    Flac *flac = codec->state;
    g_clear_pointer(&flac->decoder, FLAC__stream_decoder_delete);
    g_free(flac);
}

const CodecType FLAC_CODEC = {flac_open, flac_read, flac_seek, flac_close};
