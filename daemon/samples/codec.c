#include "daemon/samples/codec.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "daemon/model/sample.h"

enum {
    RATE_MIN = 1000,
    RATE_MAX = 768000,
    VORBIS_CHANNELS_MAX = 8,
    // RFC 7845: after a page header of one segment, it is the 19th byte of the first packet.
    OPUS_FAMILY_OFFSET = 28 + 18,
    OPUS_FAMILY_SURROUND = 1,
};

// libsndfile keeps the reason for a failed open in a global.
static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;

static sf_count_t io_size(void *codec)
{
    return ((Codec *)codec)->raw.size;
}

static sf_count_t io_tell(void *codec)
{
    return ((Codec *)codec)->raw.offset;
}

static sf_count_t io_seek(sf_count_t offset, int whence, void *codec)
{
    return raw_file_seek(&((Codec *)codec)->raw, offset, whence);
}

// Lets go of the lock while it waits for the disk, so that a slow file holds up no other.
static sf_count_t io_read(void *bytes, sf_count_t count, void *data)
{
    Codec *codec = data;
    if (!codec->is_opening)
        return raw_file_read(&codec->raw, bytes, count);
    pthread_mutex_unlock(&open_lock);
    sf_count_t done = raw_file_read(&codec->raw, bytes, count);
    pthread_mutex_lock(&open_lock);
    return done;
}

// Returns libsndfile's error number.
static int open_sndfile(Codec *codec, SF_INFO *header)
{
    static SF_VIRTUAL_IO io = {
        .get_filelen = io_size, .seek = io_seek, .read = io_read, .tell = io_tell};
    codec->raw.offset = 0;
    pthread_mutex_lock(&open_lock);
    codec->is_opening = true;
    codec->file = sf_open_virtual(&io, SFM_READ, header, codec);
    codec->is_opening = false;
    int status = codec->file ? SF_ERR_NO_ERROR : sf_error(NULL);
    pthread_mutex_unlock(&open_lock);
    return status;
}

static void stop(Codec *codec)
{
    g_clear_pointer(&codec->file, sf_close);
    g_clear_pointer(&codec->mpeg, mpeg_close);
}

bool codec_is_format(const Codec *codec, int container)
{
    return (codec->header.format & SF_FORMAT_TYPEMASK) == container;
}

static bool is_encoded_as(const Codec *codec, int encoding)
{
    return (codec->header.format & SF_FORMAT_SUBMASK) == encoding;
}

bool codec_is_vorbis(const Codec *codec)
{
    return is_encoded_as(codec, SF_FORMAT_VORBIS);
}

// MPEG has no mark of its own, so with padding before its first frame only its name tells.
static bool is_mpeg(const Codec *codec)
{
    if (codec->file)
        return codec_is_format(codec, SF_FORMAT_MPEG) ||
               is_encoded_as(codec, SF_FORMAT_MPEG_LAYER_III);
    const char *dot = strrchr(codec->raw.path, '.');
    return dot && (!g_ascii_strcasecmp(dot, ".mp3") || !g_ascii_strcasecmp(dot, ".mp2"));
}

static Span read_loop(SNDFILE *file)
{
    SF_INSTRUMENT instrument = {0};
    if (file && sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) &&
        instrument.loop_count > 0 && instrument.loops[0].mode != SF_LOOP_NONE)
        return (Span){instrument.loops[0].start, instrument.loops[0].end};
    return (Span){0};
}

// Opus has other families, of ambisonic or unnamed channels. libsndfile does not say which it is.
static bool has_vorbis_order(const Codec *codec)
{
    if (!is_encoded_as(codec, SF_FORMAT_OPUS))
        return codec_is_vorbis(codec);
    guint8 family;
    return pread(codec->raw.descriptor, &family, 1, OPUS_FAMILY_OFFSET) == 1 &&
           family == OPUS_FAMILY_SURROUND;
}

static bool check_header(const Codec *codec, int status, GError **error)
{
    const SF_INFO *header = &codec->header;
    g_autofree char *reason = NULL;
    if (!codec->file && !codec->mpeg)
        reason = g_strdup_printf("cannot be decoded (%s); export it as WAV, FLAC, Ogg or MP3",
                                 sf_error_number(status ? status : SF_ERR_MALFORMED_FILE));
    else if (header->channels > SAMPLE_CHANNELS_MAX)
        reason = g_strdup_printf("has %d channels; split it into files of at most %d",
                                 header->channels, SAMPLE_CHANNELS_MAX);
    else if (header->samplerate < RATE_MIN || header->samplerate > RATE_MAX)
        reason = g_strdup_printf("has a rate of %d Hz; convert it to between %d and %d",
                                 header->samplerate, RATE_MIN, RATE_MAX);
    return !reason || raw_file_refuse(&codec->raw, reason, error);
}

bool codec_open(Codec *codec, const char *path, GError **error)
{
    *codec = (Codec){0};
    if (!raw_file_open(&codec->raw, path, error))
        return false;
    int status = open_sndfile(codec, &codec->header);
    codec->loop = read_loop(codec->file);
    codec->has_vorbis_order = has_vorbis_order(codec);
    if (is_mpeg(codec)) {
        stop(codec);
        codec->mpeg = mpeg_open(&codec->raw, &codec->header);
    }
    return raw_file_check(&codec->raw, error) && check_header(codec, status, error);
}

void codec_close(Codec *codec)
{
    stop(codec);
    raw_file_close(&codec->raw);
}

void codec_find_length(Codec *codec)
{
    if (codec->mpeg && codec->header.frames == SF_COUNT_MAX)
        codec->header.frames = mpeg_count_frames(codec->mpeg);
}

// Vorbis puts the centre second and the LFE last.
static void reorder_channels(float *frames, Frame count, int channels)
{
    static const char sources[VORBIS_CHANNELS_MAX + 1][VORBIS_CHANNELS_MAX] = {
        [3] = {0, 2, 1},
        [5] = {0, 2, 1, 3, 4},
        [6] = {0, 2, 1, 5, 3, 4},
        [7] = {0, 2, 1, 6, 5, 3, 4},
        [8] = {0, 2, 1, 7, 5, 6, 3, 4},
    };
    if (channels > VORBIS_CHANNELS_MAX || !sources[channels][1])
        return;
    for (float *frame = frames; frame < frames + count * channels; frame += channels) {
        float original[VORBIS_CHANNELS_MAX];
        memcpy(original, frame, channels * sizeof(float));
        for (int channel = 0; channel < channels; channel++)
            frame[channel] = original[(int)sources[channels][channel]];
    }
}

Frame codec_read(Codec *codec, Frame count, float *frames)
{
    int channels = codec->header.channels;
    if (codec->mpeg)
        return (Frame)mpeg_read(codec->mpeg, frames, count * channels) / channels;
    Frame got = codec->file ? sf_readf_float(codec->file, frames, count) : 0;
    got = MAX(got, 0);
    if (codec->has_vorbis_order)
        reorder_channels(frames, got, channels);
    return got;
}

bool codec_seek(Codec *codec, Frame frame)
{
    if (codec->mpeg)
        return mpeg_seek(codec->mpeg, frame);
    return codec->file && sf_seek(codec->file, frame, SEEK_SET) == frame;
}

void codec_rewind(Codec *codec)
{
    SF_INFO header = {0};
    stop(codec);
    if (codec_is_format(codec, SF_FORMAT_MPEG))
        codec->mpeg = mpeg_open(&codec->raw, &header);
    else
        open_sndfile(codec, &header);
    // The file may have been overwritten, and buffers are sized for the channels it had.
    if (header.channels != codec->header.channels)
        stop(codec);
}
