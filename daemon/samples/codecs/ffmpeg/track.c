#include "daemon/samples/codecs/ffmpeg/track.h"

enum { BUFFER_BYTES = 8192, PACKET_SAMPLES_MAX = 1 << 24, OWN_INDEX_BYTES = 4096 };

static int io_read(void *file, uint8_t *bytes, int count)
{
    int got = (int)raw_file_read(file, bytes, count);
    return got ? got : AVERROR_EOF;
}

static int64_t io_seek(void *file, int64_t offset, int whence)
{
    if (whence & AVSEEK_SIZE)
        return ((RawFile *)file)->size;
    return raw_file_seek(file, offset, whence & ~AVSEEK_FORCE);
}

static bool open_container(Track *track, RawFile *file, const char *container, const char *option)
{
    file->offset = 0;
    uint8_t *buffer = ffmpeg.av_malloc(BUFFER_BYTES);
    track->io =
        buffer ? ffmpeg.avio_alloc_context(buffer, BUFFER_BYTES, 0, file, io_read, NULL, io_seek)
               : NULL;
    if (!track->io) {
        ffmpeg.av_freep(&buffer);
        return false;
    }
    AVFormatContext *format = track->format = ffmpeg.avformat_alloc_context();
    if (!format)
        return false;
    format->pb = track->io;
    format->max_index_size = OWN_INDEX_BYTES;
    // With no name and no protocol, a reference to another file or a URL leads nowhere.
    AVDictionary *options = NULL;
    bool is_open = ffmpeg.av_dict_set(&options, "protocol_whitelist", "none", 0) >= 0 &&
                   (!option || ffmpeg.av_dict_set(&options, option, "1", 0) >= 0) &&
                   ffmpeg.avformat_open_input(
                       &track->format, "", ffmpeg.av_find_input_format(container), &options) == 0;
    ffmpeg.av_dict_free(&options);
    return is_open;
}

const char *track_open(Track *track, RawFile *file, const char *container, const char *option)
{
    *track = (Track){.packet = ffmpeg.av_packet_alloc(), .frame = ffmpeg.av_frame_alloc()};
    if (!track->packet || !track->frame || !open_container(track, file, container, option))
        return "its header is damaged or incomplete";
    for (unsigned i = 0; i < track->format->nb_streams; i++) {
        AVStream *stream = track->format->streams[i];
        if (!track->stream && stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            track->stream = stream;
        else
            stream->discard = AVDISCARD_ALL;
    }
    if (!track->stream)
        return "it has no audio track";
    return track_restart_decoder(track) ? NULL : "its encoding is unknown or damaged";
}

void track_close(Track *track)
{
    g_clear_pointer(&track->parser, ffmpeg.av_parser_close);
    ffmpeg.avcodec_free_context(&track->decoder);
    ffmpeg.avformat_close_input(&track->format);
    if (track->io)
        ffmpeg.av_freep(&track->io->buffer);
    ffmpeg.avio_context_free(&track->io);
    ffmpeg.av_packet_free(&track->packet);
    ffmpeg.av_frame_free(&track->frame);
}

bool track_is_in(const Track *track, const char *container)
{
    return track->format->iformat == ffmpeg.av_find_input_format(container);
}

bool track_read_packet(Track *track)
{
    do {
        ffmpeg.av_packet_unref(track->packet);
        if (ffmpeg.av_read_frame(track->format, track->packet) < 0)
            return false;
    } while (track->packet->stream_index != track->stream->index || !track->packet->size);
    return true;
}

// A container's own times will not do: WebM rounds them to milliseconds, and recorders jitter them.
Frame track_count_frames(Track *track, Frame usual)
{
    const AVPacket *packet = track->packet;
    Frame frames = 0;
    if (track->parser) {
        uint8_t *bytes;
        int size;
        ffmpeg.av_parser_parse2(track->parser, track->decoder, &bytes, &size, packet->data,
                                packet->size, AV_NOPTS_VALUE, AV_NOPTS_VALUE, 0);
        frames = track->parser->duration;
    } else if (track_is_in(track, "wv")) {
        frames = packet->duration;
    } else if (ffmpeg.av_get_bits_per_sample(track->decoder->codec_id)) {
        frames = ffmpeg.av_get_audio_frame_duration(track->decoder, packet->size);
    }
    return frames > 0 && frames <= PACKET_SAMPLES_MAX ? frames : usual;
}

bool track_restart_decoder(Track *track)
{
    enum AVCodecID id = track->stream->codecpar->codec_id;
    g_clear_pointer(&track->parser, ffmpeg.av_parser_close);
    if (id == AV_CODEC_ID_OPUS || id == AV_CODEC_ID_VORBIS || id == AV_CODEC_ID_FLAC)
        track->parser = ffmpeg.av_parser_init(id);
    if (track->parser)
        track->parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;

    // The MP3 decoder reads all three layers, and to floats, where MP2's own gives 16 bits.
    const AVCodec *type = ffmpeg.avcodec_find_decoder(id == AV_CODEC_ID_MP2 ? AV_CODEC_ID_MP3 : id);
    ffmpeg.avcodec_free_context(&track->decoder);
    AVCodecContext *decoder = track->decoder = type ? ffmpeg.avcodec_alloc_context3(type) : NULL;
    if (!decoder || ffmpeg.avcodec_parameters_to_context(decoder, track->stream->codecpar) < 0)
        return false;
    decoder->codec_id = type->id;
    decoder->flags2 |= AV_CODEC_FLAG2_SKIP_MANUAL; // the index says what is padding
    decoder->err_recognition = AV_EF_CRCCHECK;
    decoder->max_samples = PACKET_SAMPLES_MAX;
    return ffmpeg.avcodec_open2(decoder, type, NULL) == 0;
}

int track_decode_packet(Track *track)
{
    track->packet->flags &= ~AV_PKT_FLAG_DISCARD;
    int status = ffmpeg.avcodec_send_packet(track->decoder, track->packet);
    return status < 0 ? status : track_take_frame(track);
}

int track_take_frame(Track *track)
{
    return ffmpeg.avcodec_receive_frame(track->decoder, track->frame);
}
