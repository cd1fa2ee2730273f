#include "daemon/samples/codecs/ffmpeg/index.h"

#include <stdlib.h>

enum { LANDMARK_SPACING = 32768, UNDECODABLE_PACKETS_MAX = 64 };

typedef struct {
    Track *track;
    RawFile *file;
    Index *index;
    Frame position;    // of the next packet
    Frame sound_start; // of the span that is not yet in the index
    int64_t last_position;
    bool has_stated_end;
} Pass;

bool index_needs_primer(const Track *track)
{
    return track->decoder->codec_id == AV_CODEC_ID_VORBIS;
}

static void end_sound(Pass *pass, Frame end)
{
    if (end > pass->sound_start)
        g_array_append_vals(pass->index->sound, &(Span){pass->sound_start, end}, 1);
}

static void skip_padding(Pass *pass, Frame start, Frame end)
{
    end_sound(pass, start);
    pass->sound_start = MAX(pass->sound_start, end);
}

// A chained Ogg file has padding at both ends of each link.
static void read_padding(Pass *pass, Span packet)
{
    const Track *track = pass->track;
    size_t size = 0;
    const uint8_t *padding =
        ffmpeg.av_packet_get_side_data(track->packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
    Frame before = size >= 8 ? little_endian_32(padding) : 0;
    Frame after = size >= 8 ? little_endian_32(padding + 4) : 0;
    if (before)
        skip_padding(pass, packet.start, packet.start + before);
    if (after)
        skip_padding(pass, MAX(packet.start, packet.end - after), packet.end);
    pass->has_stated_end |= after > 0;
}

static void add_packet(Pass *pass, Frame frames)
{
    const AVPacket *packet = pass->track->packet;
    GArray *landmarks = pass->index->landmarks;
    bool needs_primer = index_needs_primer(pass->track);
    Span span = {pass->position, pass->position + (needs_primer && !landmarks->len ? 0 : frames)};
    Landmark landmark = {packet->pos, packet->pts, packet->size,
                         needs_primer ? span.end : span.start};
    // Packets may share a position, and then only the first can be told from the rest.
    if (!landmarks->len ||
        (packet->pos > pass->last_position &&
         span.start >=
             g_array_index(landmarks, Landmark, landmarks->len - 1).first + LANDMARK_SPACING))
        g_array_append_val(landmarks, landmark);
    pass->last_position = MAX(pass->last_position, packet->pos);
    read_padding(pass, span);
    pass->position = span.end;
}

// Only decoding tells the rate and channels: HE-AAC doubles what its header says.
static bool read_format(Pass *pass)
{
    Track *track = pass->track;
    for (int i = 0; i < UNDECODABLE_PACKETS_MAX && track_read_packet(track); i++) {
        bool is_decoded = track_decode_packet(track) == 0;
        const AVFrame *frame = track->frame;
        add_packet(pass, track_count_frames(track, is_decoded ? frame->nb_samples : 0));
        if (!is_decoded)
            continue;
        Index *index = pass->index;
        index->channels = frame->ch_layout.nb_channels;
        index->rate = frame->sample_rate;
        index->usual_frames = frame->nb_samples;
        // For these two it names a layout though the file has none.
        enum AVCodecID id = track->decoder->codec_id;
        if (frame->ch_layout.order == AV_CHANNEL_ORDER_NATIVE && index->channels > 2 &&
            id != AV_CODEC_ID_VORBIS && id != AV_CODEC_ID_FLAC)
            index->channel_mask = (uint32_t)frame->ch_layout.u.mask;
        return true;
    }
    return false;
}

static void read_packets(Pass *pass, AVPacket **last)
{
    Track *track = pass->track;
    Index *index = pass->index;
    const AVCodecParameters *stated = track->stream->codecpar;
    int rate = stated->sample_rate, channels = stated->ch_layout.nb_channels;
    Frame too_long = (Frame)(SOUND_HOURS_MAX + 1) * 3600 * index->rate;
    while (pass->position < too_long && track_read_packet(track)) {
        if (stated->sample_rate != rate || stated->ch_layout.nb_channels != channels) {
            index->flaw = FLAW_GOES_ON;
            return;
        }
        if (track->packet->flags & AV_PKT_FLAG_CORRUPT && !track_is_in(track, "wav") &&
            !track_is_in(track, "caf") && !track_is_in(track, "mp3"))
            index->flaw = FLAW_DAMAGED;
        add_packet(pass, track_count_frames(track, index->usual_frames));
        AVPacket *packet = track->packet;
        track->packet = *last;
        *last = packet;
    }
}

// The last packet may be short, or cut, or no audio at all.
static void end_at_last_packet(Pass *pass, AVPacket **last)
{
    Track *track = pass->track;
    Frame usual = pass->index->usual_frames;
    ffmpeg.av_packet_free(&track->packet);
    track->packet = g_steal_pointer(last);
    if (!track->packet->size || index_needs_primer(track))
        return;
    Frame counted = track_count_frames(track, usual);
    if (track_decode_packet(track) < 0) {
        pass->position -= counted;
        if (!pass->has_stated_end)
            pass->index->flaw = MAX(pass->index->flaw, FLAW_BREAKS_OFF);
    } else if (!track->parser) {
        pass->position -= MAX(0, counted - track->frame->nb_samples);
    }
}

static Frame frames_of(const Pass *pass, int64_t time, AVRational unit)
{
    return time > 0 ? ffmpeg.av_rescale_q(time, unit, (AVRational){1, pass->index->rate}) : 0;
}

// iTunes states the padding and the length in a tag, as its second and fourth numbers in hex.
static bool read_itunes_tag(const Track *track, Span *sound)
{
    const AVDictionaryEntry *tag = ffmpeg.av_dict_get(track->format->metadata, "iTunSMPB", NULL, 0);
    uint64_t numbers[4];
    char *text = tag ? tag->value : "";
    for (int i = 0; i < 4; i++)
        numbers[i] = strtoull(text, &text, 16) & (i < 3 ? 0xFFFF : 0xFFFFFFFFFF);
    *sound = (Span){(Frame)numbers[1], (Frame)(numbers[1] + numbers[3])};
    return numbers[3] > 0;
}

static void shorten_to(Index *index, Frame frames)
{
    index->frames = 0;
    for (guint i = 0; i < index->sound->len; i++) {
        Span *span = &g_array_index(index->sound, Span, i);
        span->end = span->start + MIN(span->end - span->start, frames - index->frames);
        index->frames += span->end - span->start;
    }
}

// An M4A file states its length twice: to the frame in its table of packets, which may count the
// padding at the end, and in its edit list, which does not but may be rounded to a millisecond.
static Frame length_of_m4a(const Pass *pass, Frame edited)
{
    Track unedited;
    Frame exact = 0;
    if (!track_open(&unedited, pass->file, "mov", "ignore_editlist"))
        exact = frames_of(pass, unedited.stream->duration, unedited.stream->time_base) -
                pass->sound_start;
    track_close(&unedited);
    return llabs(exact - edited) <= pass->index->rate / 1000 + 1 ? exact : edited;
}

// Holds the length that was counted against the one that the file states.
static void settle_length(Pass *pass)
{
    const Track *track = pass->track;
    Index *index = pass->index;
    Frame stated = frames_of(pass, track->stream->duration, track->stream->time_base);
    if (!stated)
        stated = frames_of(pass, track->format->duration, AV_TIME_BASE_Q);
    shorten_to(index,
               track_is_in(track, "mov") && stated ? length_of_m4a(pass, stated) : INT64_MAX);

    Span sound;
    if (track_is_in(track, "mov") && read_itunes_tag(track, &sound) &&
        sound.end <= pass->position && sound.end + 4 * index->usual_frames > pass->position) {
        g_array_set_size(index->sound, 0);
        g_array_append_val(index->sound, sound);
        shorten_to(index, INT64_MAX);
    }
    // A film's length is that of its longest track.
    bool is_comparable = track->stream->duration > 0 || track->format->nb_streams == 1;
    if (is_comparable && stated > pass->position + index->rate / 10) {
        index->flaw = MAX(index->flaw, FLAW_BREAKS_OFF);
        shorten_to(index, MAX(0, index->frames - index->usual_frames)); // it may be half a packet
    }
}

static void index_free(void *data)
{
    Index *index = data;
    g_array_unref(index->sound);
    g_array_unref(index->landmarks);
    g_free(index);
}

GBytes *index_new(Track *track, RawFile *file)
{
    Index *index = g_new0(Index, 1);
    index->sound = g_array_new(FALSE, FALSE, sizeof(Span));
    index->landmarks = g_array_new(FALSE, FALSE, sizeof(Landmark));
    Pass pass = {track, file, index};
    // Opus states its padding in its own header, whatever the container says.
    if (track->decoder->codec_id == AV_CODEC_ID_OPUS)
        pass.sound_start = track->decoder->delay;
    AVPacket *last = ffmpeg.av_packet_alloc();
    if (!last || !read_format(&pass) || index->rate <= 0) {
        ffmpeg.av_packet_free(&last);
        index_free(index);
        return NULL;
    }
    read_packets(&pass, &last);
    end_at_last_packet(&pass, &last);
    end_sound(&pass, pass.position);
    settle_length(&pass);
    return g_bytes_new_with_free_func(index, sizeof *index, index_free, index);
}
