#include "daemon/samples/codecs/pcm.h"

#include <math.h>
#include <pthread.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 2048, PADDING_BYTES_MAX = 64, INSPECTED_SAMPLES_MAX = 1 << 22 };

typedef struct {
    SNDFILE *file;
    int container; // such as SF_FORMAT_WAV
    bool is_opening;
    bool is_low_24; // 24-bit samples in the low bytes of 32
} Pcm;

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
    if (!((Pcm *)codec->state)->is_opening)
        return raw_file_read(&codec->raw, bytes, count);
    pthread_mutex_unlock(&open_lock);
    sf_count_t done = raw_file_read(&codec->raw, bytes, count);
    // BW64 is RF64 under another name, which libsndfile does not know.
    if (codec->raw.offset == done && done >= 4 && !memcmp(bytes, "BW64", 4))
        memcpy(bytes, "RF", 2); // NOLINT(bugprone-not-null-terminated-result): not a string
    pthread_mutex_lock(&open_lock);
    return done;
}

// A W64 chunk begins with a GUID, whose first bytes are the WAV chunk's name, and a size that
// counts this header too. Returns the size of the rest, or 0 if there is no such chunk.
static int64_t read_w64_chunk(RawFile *raw, const char *name, uint8_t *bytes, unsigned count)
{
    enum { FIRST = 40, SIZE = 16, HEADER = 24, CHUNKS_MAX = 256 };
    uint8_t header[HEADER];
    int64_t at = FIRST;
    for (int i = 0; i < CHUNKS_MAX && raw_file_read_at(raw, at, header, HEADER) == HEADER; i++) {
        uint64_t size =
            little_endian_32(header + SIZE) | (uint64_t)little_endian_32(header + SIZE + 4) << 32;
        if (size < HEADER || size > (uint64_t)(raw->size - at))
            break;
        if (!memcmp(header, name, 4)) {
            raw_file_read_at(raw, at + HEADER, bytes, (int64_t)MIN(count, size - HEADER));
            return (int64_t)size - HEADER;
        }
        at += (int64_t)(size + 7) / 8 * 8;
    }
    return 0;
}

// The first bytes of a chunk, which are left as they were if there is none.
static void read_chunk(Codec *codec, const char *name, uint8_t *bytes, unsigned count)
{
    const Pcm *pcm = codec->state;
    if (pcm->container == SF_FORMAT_W64)
        return (void)read_w64_chunk(&codec->raw, name, bytes, count);
    SF_CHUNK_INFO chunk = {.id_size = 4, .datalen = count, .data = bytes};
    g_strlcpy(chunk.id, name, sizeof chunk.id);
    SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(pcm->file, &chunk);
    if (found)
        sf_get_chunk_data(found, &chunk);
}

// libsndfile passes over this chunk in RF64 and W64.
static void read_sampler_chunk(Codec *codec, Metadata *metadata)
{
    enum { COUNT = 28, TYPE = 40, FIRST = 44, LAST = 48 };
    uint8_t chunk[LAST + 4] = {0};
    read_chunk(codec, "smpl", chunk, sizeof chunk);
    uint32_t type = little_endian_32(chunk + TYPE);
    if (!little_endian_32(chunk + COUNT) || type > 2)
        return;
    metadata->loop.span =
        (Span){little_endian_32(chunk + FIRST), (Frame)little_endian_32(chunk + LAST) + 1};
    metadata->loop.kind = type == 1 ? LOOP_PING_PONG : type == 2 ? LOOP_BACKWARD : LOOP_FORWARD;
}

static void read_loop(SNDFILE *file, Metadata *metadata)
{
    SF_INSTRUMENT instrument = {0};
    if (!sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) ||
        instrument.loop_count <= 0 || instrument.loops[0].mode == SF_LOOP_NONE)
        return;
    int mode = instrument.loops[0].mode;
    metadata->loop.span = (Span){instrument.loops[0].start, instrument.loops[0].end};
    metadata->loop.kind = mode == SF_LOOP_ALTERNATING ? LOOP_PING_PONG
                          : mode == SF_LOOP_BACKWARD  ? LOOP_BACKWARD
                                                      : LOOP_FORWARD;
}

static void read_markers(SNDFILE *file, Metadata *metadata)
{
    typedef SF_CUES_VAR(MARKERS_MAX) Cues;
    uint32_t count = 0;
    if (!sf_command(file, SFC_GET_CUE_COUNT, &count, sizeof count) || !count)
        return;
    g_autofree Cues *cues = g_new0(Cues, 1);
    sf_command(file, SFC_GET_CUE, cues, sizeof *cues);
    for (uint32_t i = 0; i < MIN(cues->cue_count, MARKERS_MAX); i++)
        metadata_add_marker(metadata, cues->cue_points[i].sample_offset, cues->cue_points[i].name);
}

static void read_speakers(SNDFILE *file, Metadata *metadata, int channels)
{
    static const uint32_t bits[SF_CHANNEL_MAP_MAX] = {
        [SF_CHANNEL_MAP_LEFT] = 0x1,
        [SF_CHANNEL_MAP_FRONT_LEFT] = 0x1,
        [SF_CHANNEL_MAP_RIGHT] = 0x2,
        [SF_CHANNEL_MAP_FRONT_RIGHT] = 0x2,
        [SF_CHANNEL_MAP_MONO] = 0x4,
        [SF_CHANNEL_MAP_CENTER] = 0x4,
        [SF_CHANNEL_MAP_FRONT_CENTER] = 0x4,
        [SF_CHANNEL_MAP_LFE] = 0x8,
        [SF_CHANNEL_MAP_REAR_LEFT] = 0x10,
        [SF_CHANNEL_MAP_REAR_RIGHT] = 0x20,
        [SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER] = 0x40,
        [SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER] = 0x80,
        [SF_CHANNEL_MAP_REAR_CENTER] = 0x100,
        [SF_CHANNEL_MAP_SIDE_LEFT] = 0x200,
        [SF_CHANNEL_MAP_SIDE_RIGHT] = 0x400,
        [SF_CHANNEL_MAP_TOP_CENTER] = 0x800,
        [SF_CHANNEL_MAP_TOP_FRONT_LEFT] = 0x1000,
        [SF_CHANNEL_MAP_TOP_FRONT_CENTER] = 0x2000,
        [SF_CHANNEL_MAP_TOP_FRONT_RIGHT] = 0x4000,
        [SF_CHANNEL_MAP_TOP_REAR_LEFT] = 0x8000,
        [SF_CHANNEL_MAP_TOP_REAR_CENTER] = 0x10000,
        [SF_CHANNEL_MAP_TOP_REAR_RIGHT] = 0x20000,
    };
    int map[SAMPLE_CHANNELS_MAX] = {0};
    uint32_t speakers[SAMPLE_CHANNELS_MAX] = {0};
    if (channels > SAMPLE_CHANNELS_MAX)
        return;
    sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map, channels * (int)sizeof *map);
    for (int channel = 0; channel < channels; channel++)
        speakers[channel] = (unsigned)map[channel] < G_N_ELEMENTS(bits) ? bits[map[channel]] : 0;
    metadata_set_speakers(metadata, speakers, channels);
    if (map[0] == SF_CHANNEL_MAP_AMBISONIC_B_W ||
        sf_command(file, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT)
        metadata->b_format = B_FORMAT_FUMA;
}

// libsndfile shortens a cut file to fit, and says so only in its log, as "data : 900 (should be
// 400)". A program that writes to a pipe states a size near 2 or 4 GiB, which means "unknown".
static bool is_cut(SNDFILE *file)
{
    char log[LOG_BYTES] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    const char *words = " (should be ";
    for (const char *at = log; (at = strstr(at, words)); at++) {
        const char *number = at;
        while (number > log && g_ascii_isdigit(number[-1]))
            number--;
        bool is_size = g_str_has_prefix(MAX(number - 3, log), " : ");
        int64_t stated = strtoll(number, NULL, 10), found = strtoll(at + strlen(words), NULL, 10);
        bool is_unknown = (stated & 0x7F000000) == 0x7F000000;
        if (is_size && !is_unknown && found > 0 && stated - found > PADDING_BYTES_MAX)
            return true;
    }
    return false;
}

// arecord stores 24 bits in the low three bytes of four, and others in the high three, under the
// same header. Only the samples tell which.
static bool is_low_24(Codec *codec, const SF_INFO *header)
{
    SNDFILE *file = ((Pcm *)codec->state)->file;
    enum { BITS_OFFSET = 14, COUNT = 4096 };
    uint8_t format[BITS_OFFSET + 1] = {0};
    read_chunk(codec, "fmt ", format, sizeof format);
    if (format[BITS_OFFSET] != 24)
        return false;
    int samples[COUNT], used_bits = 0;
    for (int i = 0; i < INSPECTED_SAMPLES_MAX / COUNT && !used_bits; i++)
        for (sf_count_t n =
                 sf_readf_int(file, samples, COUNT / header->channels) * header->channels;
             n-- > 0;)
            used_bits |= samples[n];
    sf_seek(file, 0, SEEK_SET);
    return !used_bits || used_bits & 0xFF;
}

// ADPCM comes in whole blocks, and the `fact` chunk says how much of the last one is sound.
static Frame frames_without_padding(Codec *codec, const SF_INFO *header)
{
    enum { BLOCK_FRAMES_MAX = 8192 };
    uint8_t fact[4] = {0};
    read_chunk(codec, "fact", fact, sizeof fact);
    Frame stated = little_endian_32(fact), padding = header->frames - stated;
    return stated > 0 && padding > 0 && padding < MIN(stated, BLOCK_FRAMES_MAX) ? stated
                                                                                : header->frames;
}

// libsndfile takes whatever follows a W64's audio, such as its markers, for more audio.
static Frame frames_in_w64(Codec *codec, const SF_INFO *header)
{
    enum { FRAME_BYTES_OFFSET = 12 };
    uint8_t format[FRAME_BYTES_OFFSET + 4] = {0};
    read_chunk(codec, "fmt ", format, sizeof format);
    int64_t frame_bytes = little_endian_32(format + FRAME_BYTES_OFFSET) & 0xFFFF;
    int64_t bytes = read_w64_chunk(&codec->raw, "data", format, 0);
    return bytes && frame_bytes ? MIN(bytes / frame_bytes, header->frames) : header->frames;
}

static void read_header(Codec *codec, const SF_INFO *header)
{
    Pcm *pcm = codec->state;
    int encoding = header->format & SF_FORMAT_SUBMASK;
    codec->channels = header->channels;
    codec->rate = header->samplerate;
    codec->is_lossy = encoding >= SF_FORMAT_IMA_ADPCM && encoding <= SF_FORMAT_G723_40;
    pcm->container = header->format & SF_FORMAT_TYPEMASK;
    bool is_w64 = pcm->container == SF_FORMAT_W64;
    codec->frames = codec->is_lossy ? frames_without_padding(codec, header)
                    : is_w64        ? frames_in_w64(codec, header)
                                    : header->frames;
    pcm->is_low_24 = encoding == SF_FORMAT_PCM_32 && is_low_24(codec, header);
    if (is_cut(pcm->file))
        codec_note_flaw(codec, FLAW_BREAKS_OFF);
    if (is_w64 || pcm->container == SF_FORMAT_RF64)
        read_sampler_chunk(codec, &codec->metadata);
    else
        read_loop(pcm->file, &codec->metadata);
    read_markers(pcm->file, &codec->metadata);
    read_speakers(pcm->file, &codec->metadata, header->channels);
}

static const char *pcm_open(Codec *codec)
{
    static SF_VIRTUAL_IO io = {
        .get_filelen = io_size, .seek = io_seek, .read = io_read, .tell = io_tell};
    Pcm *pcm = codec->state = g_new0(Pcm, 1);
    SF_INFO header = {0};
    pthread_mutex_lock(&open_lock);
    pcm->is_opening = true;
    pcm->file = sf_open_virtual(&io, SFM_READ, &header, codec);
    pcm->is_opening = false;
    int status = pcm->file ? SF_ERR_NO_ERROR : sf_error(NULL);
    pthread_mutex_unlock(&open_lock);
    if (!pcm->file)
        return sf_error_number(status ? status : SF_ERR_MALFORMED_FILE);
    read_header(codec, &header);
    return NULL;
}

static Frame pcm_read(Codec *codec, Frame count, float *frames)
{
    Pcm *pcm = codec->state;
    Frame got = sf_readf_float(pcm->file, frames, count);
    if (!pcm->is_low_24)
        return MAX(got, 0);
    // The unused byte holds the sign or nothing. In the second case a negative sample reads as 1
    // to 2.
    for (Frame i = 0; i < got * codec->channels; i++)
        frames[i] = frames[i] * 256 - (frames[i] * 256 >= 1 ? 2.0f : 0);
    return MAX(got, 0);
}

static bool pcm_seek(Codec *codec, Frame frame)
{
    return sf_seek(((Pcm *)codec->state)->file, frame, SEEK_SET) == frame;
}

static void pcm_close(Codec *codec)
{
    Pcm *pcm = codec->state;
    g_clear_pointer(&pcm->file, sf_close);
    g_free(pcm);
}

const CodecType PCM_CODEC = {pcm_open, pcm_read, pcm_seek, pcm_close};
