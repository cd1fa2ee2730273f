// FFMPEG_CODEC: decodes a track's packets, and gives the frames that its index calls sound.

#include "daemon/samples/codecs/ffmpeg.h"
#include "daemon/samples/codecs/ffmpeg/index.h"

// After a seek a lossy decoder is wrong for a while: MP3 lacks its bit reservoir, and Opus its
// predictors. This many frames later they all have settled.
enum { LOSSY_RUN_UP = 32768 };

typedef struct {
    Track track;
    const Index *index;
    Span decoded;    // the frames in track.frame
    bool is_silent;  // in place of those, for a damaged packet
    bool has_packet; // read, and not yet decoded
    bool is_primed, is_draining;
    guint span; // of index->sound, which holds `next`
    Frame next;
} Reading;

static Span sound_span(const Reading *reading)
{
    return g_array_index(reading->index->sound, Span, reading->span);
}

static Landmark landmark(const Reading *reading, guint number)
{
    return g_array_index(reading->index->landmarks, Landmark, number);
}

static void begin_at(Reading *reading, Frame first, bool has_packet)
{
    reading->decoded = (Span){first, first};
    reading->has_packet = has_packet;
    reading->is_primed = !index_needs_primer(&reading->track);
    reading->is_draining = false;
}

static const char *open_track(Codec *codec)
{
    Reading *reading = codec->state;
    track_close(&reading->track);
    const char *failure = track_open(&reading->track, &codec->raw, codec->container, NULL);
    if (!failure)
        begin_at(reading, 0, false);
    return failure;
}

static void read_metadata(Codec *codec, const Track *track)
{
    const AVDictionary *lists[] = {track->format->metadata, track->stream->metadata};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const AVDictionaryEntry *tag = NULL;
             (tag = ffmpeg.av_dict_get(lists[i], "", tag, AV_DICT_IGNORE_SUFFIX));)
            metadata_read_tag(&codec->metadata, tag->key, tag->value, codec->rate);
    for (unsigned i = 0; i < track->format->nb_chapters; i++) {
        const AVChapter *chapter = track->format->chapters[i];
        const AVDictionaryEntry *title = ffmpeg.av_dict_get(chapter->metadata, "title", NULL, 0);
        metadata_add_marker(
            &codec->metadata,
            ffmpeg.av_rescale_q(chapter->start, chapter->time_base, (AVRational){1, codec->rate}),
            title ? title->value : NULL);
    }
    // RFC 8486: mapping family 2, in the 19th byte of the header, is AmbiX.
    const AVCodecParameters *stated = track->stream->codecpar;
    if (stated->codec_id == AV_CODEC_ID_OPUS && stated->extradata_size > 18 &&
        stated->extradata[18] == 2)
        codec->metadata.b_format = B_FORMAT_AMBIX;
}

// The first span of sound that ends after `frame` frames of sound. False if there is none.
static bool aim_at(Reading *reading, Frame frame)
{
    for (reading->span = 0; reading->span < reading->index->sound->len; reading->span++) {
        Span span = sound_span(reading);
        reading->next = span.start + frame;
        frame -= span.end - span.start;
        if (frame < 0)
            return true;
    }
    return false;
}

static const char *reading_open(Codec *codec)
{
    const char *failure = ffmpeg_load();
    if (failure)
        return failure;
    Reading *reading = codec->state = g_new0(Reading, 1);
    if (!codec->index && !(failure = open_track(codec)) &&
        !(codec->index = index_new(&reading->track, &codec->raw)))
        return "no audio was found in it";
    if (failure || (failure = open_track(codec)))
        return failure;

    const Index *index = reading->index = g_bytes_get_data(codec->index, NULL);
    codec->channels = index->channels;
    codec->rate = index->rate;
    codec->frames = index->frames;
    codec->is_lossy = !(ffmpeg.avcodec_descriptor_get(reading->track.decoder->codec_id)->props &
                        AV_CODEC_PROP_LOSSLESS);
    codec->metadata.channel_mask = index->channel_mask;
    codec_note_flaw(codec, index->flaw);
    read_metadata(codec, &reading->track);
    aim_at(reading, 0);
    return NULL;
}

// Decodes on until there are new frames. False at the end.
static bool decode_more(Codec *codec)
{
    Reading *reading = codec->state;
    Track *track = &reading->track;
    Frame counted = 0;
    int status = track_take_frame(track);
    while (status == AVERROR(EAGAIN)) {
        if (reading->has_packet || track_read_packet(track)) {
            counted = track_count_frames(track, reading->index->usual_frames);
            status = track_decode_packet(track);
            status = reading->is_primed ? status : AVERROR(EAGAIN);
            reading->has_packet = false;
            reading->is_primed = true;
        } else {
            reading->is_draining = true;
            ffmpeg.avcodec_send_packet(track->decoder, NULL);
            status = track_take_frame(track);
        }
    }
    if (status < 0 && reading->is_draining)
        return false;
    const AVFrame *frame = track->frame;
    reading->is_silent = status < 0 || frame->sample_rate != codec->rate ||
                         frame->ch_layout.nb_channels != codec->channels;
    reading->decoded.start = reading->decoded.end;
    reading->decoded.end += reading->is_silent ? counted : frame->nb_samples;
    return true;
}

#define CONVERT(Type, zero, full)                                                        \
    for (Frame i = 0; i < count; i++)                                                    \
        frames[i * channels + channel] =                                                 \
            (float)(((const Type *)plane)[offset + i * stride] - (zero)) * (1 / (full)); \
    break

static void interleave(const AVFrame *frame, Frame first, Frame count, float *frames)
{
    int channels = frame->ch_layout.nb_channels;
    bool is_planar = frame->format >= AV_SAMPLE_FMT_U8P && frame->format <= AV_SAMPLE_FMT_DBLP;
    Frame stride = is_planar ? 1 : channels;
    for (int channel = 0; channel < channels; channel++) {
        const void *plane = frame->extended_data[is_planar ? channel : 0];
        Frame offset = first * stride + (is_planar ? 0 : channel);
        switch (frame->format - (is_planar ? AV_SAMPLE_FMT_U8P : 0)) {
        case AV_SAMPLE_FMT_U8:
            CONVERT(uint8_t, 128, 0x1p7f);
        case AV_SAMPLE_FMT_S16:
            CONVERT(int16_t, 0, 0x1p15f);
        case AV_SAMPLE_FMT_S32:
            CONVERT(int32_t, 0, 0x1p31f);
        case AV_SAMPLE_FMT_FLT:
            CONVERT(float, 0, 1.0f);
        case AV_SAMPLE_FMT_DBL:
            CONVERT(double, 0, 1.0f);
        default:
            CONVERT(int64_t, 0, 0x1p63f);
        }
    }
}

static Frame reading_read(Codec *codec, Frame count, float *frames)
{
    Reading *reading = codec->state;
    guint spans = reading->index->sound->len;
    while (reading->span < spans && reading->next >= sound_span(reading).end)
        if (++reading->span < spans)
            reading->next = sound_span(reading).start;
    if (reading->span == spans)
        return 0;
    while (reading->decoded.end <= reading->next)
        if (!decode_more(codec))
            return 0;

    count = MIN(count, MIN(reading->decoded.end, sound_span(reading).end) - reading->next);
    if (reading->is_silent) {
        memset(frames, 0, count * codec->channels * sizeof(float));
        codec_note_flaw(codec, FLAW_DAMAGED);
    } else {
        interleave(reading->track.frame, reading->next - reading->decoded.start, count, frames);
    }
    reading->next += count;
    return count;
}

static bool read_on_to(Track *track, Landmark wanted)
{
    while (track_read_packet(track))
        if (track->packet->pos >= wanted.position)
            return track->packet->pos == wanted.position && track->packet->size == wanted.size;
    return false;
}

// Containers with a table of their packets seek only by time, and the rest reliably only by byte.
static bool jump_near(Track *track, Landmark near)
{
    bool has_table =
        track_is_in(track, "mov") || track_is_in(track, "matroska") || track_is_in(track, "caf");
    return ffmpeg.av_seek_frame(track->format, track->stream->index,
                                has_table ? near.time : near.position,
                                has_table ? AVSEEK_FLAG_BACKWARD : AVSEEK_FLAG_BYTE) >= 0;
}

static bool go_to_landmark(Codec *codec, guint number)
{
    Reading *reading = codec->state;
    Track *track = &reading->track;
    Landmark wanted = landmark(reading, number);
    if (number == 0)
        return !open_track(codec);
    // From the one before, so that the container's reader is in step when it comes to this one.
    // A jump into another link of a chained Ogg file fails, and then it is read from the start.
    if (!(jump_near(track, landmark(reading, number - 1)) && read_on_to(track, wanted)) &&
        (open_track(codec) || !read_on_to(track, wanted)))
        return false;
    if (!track_restart_decoder(track))
        return false;
    begin_at(reading, wanted.first, true);
    return true;
}

static bool reading_seek(Codec *codec, Frame frame)
{
    Reading *reading = codec->state;
    if (!aim_at(reading, frame))
        return false;
    Frame latest = reading->next - (codec->is_lossy ? LOSSY_RUN_UP : 0);
    guint low = 0;
    for (guint high = reading->index->landmarks->len; high - low > 1;) {
        guint middle = (low + high) / 2;
        *(landmark(reading, middle).first <= latest ? &low : &high) = middle;
    }
    bool is_on_the_way = reading->decoded.end >= landmark(reading, low).first &&
                         reading->decoded.start <= reading->next;
    return is_on_the_way || go_to_landmark(codec, low);
}

static void reading_close(Codec *codec)
{
    Reading *reading = codec->state;
    if (reading)
        track_close(&reading->track);
    g_free(reading);
}

const CodecType FFMPEG_CODEC = {reading_open, reading_read, reading_seek, reading_close};
