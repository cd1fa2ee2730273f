#include "daemon/samples/decoder.h"

#include <math.h>
#include <string.h>

enum {
    SKIP_SAMPLES = 4096,
    // After a seek a lossy decoder is wrong for a while: Vorbis lacks its overlap, MP3 its bit
    // reservoir and Opus its predictors. This many frames later they all have settled.
    LOSSY_RUN_UP = 32768,
    VORBIS_PAGE_FRAMES_MAX = 255 * 2048,
    KEPT_SAMPLES_MAX = 2 << 20,
};

// +40 dBFS. Anything louder is damage, not audio.
static const float LOUDEST = 100;

struct Decoder {
    Codec codec;
    Frame frames, position;
    float *kept; // all of a short file, once decoded
    bool has_bad_values;
    bool is_understated;
};

Decoder *decoder_open(const char *path, GError **error)
{
    Decoder *decoder = g_new0(Decoder, 1);
    if (!codec_open(&decoder->codec, path, error)) {
        decoder_close(decoder);
        return NULL;
    }
    decoder->frames = decoder->codec.header.frames;
    return decoder;
}

void decoder_close(Decoder *decoder)
{
    codec_close(&decoder->codec);
    g_free(decoder->kept);
    g_free(decoder);
}

static bool states_length(const Decoder *decoder)
{
    return decoder->codec.header.frames > 0 && decoder->codec.header.frames < SF_COUNT_MAX;
}

SoundInfo decoder_info(const Decoder *decoder)
{
    const SF_INFO *header = &decoder->codec.header;
    double seconds = states_length(decoder) ? (double)header->frames / header->samplerate : 0;
    return (SoundInfo){header->channels, header->samplerate, seconds};
}

static Frame decode(Decoder *decoder, Frame count, float *frames)
{
    Codec *codec = &decoder->codec;
    Frame got = codec_read(codec, count, frames);
    decoder->position += got;
    // Of MP3 files joined end to end, the first one's header or format may end the sound.
    if (codec_is_format(codec, SF_FORMAT_MPEG) && decoder->position == codec->header.frames)
        decoder->is_understated = codec->raw.offset < codec->raw.size * 9 / 10 - 4096;
    return got;
}

static bool skip_to(Decoder *decoder, Frame target)
{
    float discarded[SKIP_SAMPLES];
    Frame most = SKIP_SAMPLES / decoder->codec.header.channels;
    while (decoder->position < target)
        if (!decode(decoder, MIN(most, target - decoder->position), discarded))
            return false;
    return true;
}

// The latest frame to seek to, if decoding on from there is to be exact by `target`.
static Frame safe_landing(const Decoder *decoder, Frame target)
{
    if (!codec_is_format(&decoder->codec, SF_FORMAT_OGG) &&
        !codec_is_format(&decoder->codec, SF_FORMAT_MPEG))
        return target - 1; // decoding one frame proves that the seek worked
    // A seek into the last page of a Vorbis file is off by the frames trimmed from its end.
    if (codec_is_vorbis(&decoder->codec))
        target = MIN(target, decoder->codec.header.frames - VORBIS_PAGE_FRAMES_MAX);
    return target - LOSSY_RUN_UP;
}

static bool seek(Decoder *decoder, Frame landing)
{
    // A short hop forward in a Vorbis file lands in the wrong place, unless it is from the start.
    if (codec_is_vorbis(&decoder->codec) && !codec_seek(&decoder->codec, 0))
        return false;
    decoder->position = landing;
    return codec_seek(&decoder->codec, landing);
}

// False if it takes a fresh decoder: near the beginning, or where seeking fails.
static bool jump_to(Decoder *decoder, Frame target)
{
    Frame landing = safe_landing(decoder, target);
    bool is_near = decoder->position >= landing && decoder->position <= target;
    return (is_near || (landing > 0 && seek(decoder, landing))) && skip_to(decoder, target);
}

// Stops short of `target` only at the file's true end.
static void move_to(Decoder *decoder, Frame target)
{
    if (jump_to(decoder, target))
        return;
    codec_rewind(&decoder->codec);
    decoder->position = 0;
    skip_to(decoder, target);
}

void decoder_measure(Decoder *decoder)
{
    Frame too_long = (Frame)SOUND_HOURS_MAX * 3600 * decoder->codec.header.samplerate + 1;
    codec_find_length(&decoder->codec);
    if (states_length(decoder))
        move_to(decoder, MIN(decoder->codec.header.frames, too_long));
    else
        skip_to(decoder, too_long);
    decoder->frames = decoder->position;
}

void decoder_assume_frames(Decoder *decoder, Frame frames)
{
    decoder->frames = frames;
}

Frame decoder_frames(const Decoder *decoder)
{
    return decoder->frames;
}

Span decoder_loop(const Decoder *decoder)
{
    Span loop = {decoder->codec.loop.start, MIN(decoder->codec.loop.end, decoder->frames)};
    return loop.start < loop.end ? loop : (Span){0, decoder->frames};
}

static void silence_bad_values(Decoder *decoder, float *samples, Frame count)
{
    for (Frame i = 0; i < count; i++) {
        if (!(fabsf(samples[i]) <= LOUDEST)) {
            samples[i] = 0;
            decoder->has_bad_values = true;
        }
    }
}

// Reads what the file has of `span`, and returns the number of frames.
static Frame decode_span(Decoder *decoder, Span span, float *frames)
{
    move_to(decoder, span.start);
    Frame got =
        decoder->position == span.start ? decode(decoder, span.end - span.start, frames) : 0;
    if (decoder->position < span.end)
        decoder->frames = decoder->position;

    silence_bad_values(decoder, frames, got * decoder->codec.header.channels);
    return got;
}

bool decoder_keep_if_short(Decoder *decoder)
{
    int channels = decoder->codec.header.channels;
    codec_find_length(&decoder->codec);
    decoder->frames = decoder->codec.header.frames;
    if (!states_length(decoder) || decoder->frames > KEPT_SAMPLES_MAX / channels)
        return false;
    decoder->kept = g_try_malloc_n(decoder->frames, channels * sizeof(float));
    if (decoder->kept)
        decode_span(decoder, (Span){0, decoder->frames}, decoder->kept);
    return decoder->kept != NULL;
}

static Frame read_span(Decoder *decoder, Span span, float *frames)
{
    if (!decoder->kept)
        return decode_span(decoder, span, frames);
    int channels = decoder->codec.header.channels;
    Frame count = span.end - span.start;
    memcpy(frames, decoder->kept + span.start * channels, count * channels * sizeof(float));
    return count;
}

void decoder_read(Decoder *decoder, Frame first, Frame count, float *frames)
{
    int channels = decoder->codec.header.channels;
    Span inside = {MAX(first, 0), MIN(first + count, decoder->frames)};
    Frame done = MIN(inside.start - first, count);
    memset(frames, 0, done * channels * sizeof(float));
    if (inside.start < inside.end)
        done += read_span(decoder, inside, frames + done * channels);
    memset(frames + done * channels, 0, (count - done) * channels * sizeof(float));
}

bool decoder_check(const Decoder *decoder, GError **error)
{
    return raw_file_check(&decoder->codec.raw, error);
}

char *decoder_describe_flaw(const Decoder *decoder)
{
    double seconds = (double)decoder->frames / decoder->codec.header.samplerate;
    // The last block of a compressed file may be short even when nothing is wrong.
    if (seconds < decoder_info(decoder).seconds * 0.99)
        return g_strdup_printf("%s: breaks off after %.2f of %.2f seconds; copy or export it again",
                               decoder->codec.raw.path, seconds, decoder_info(decoder).seconds);
    if (decoder->is_understated)
        return g_strdup_printf("%s: goes on after the %.2f seconds that play, as joined files do; "
                               "encode it again",
                               decoder->codec.raw.path, seconds);
    if (decoder->has_bad_values)
        return g_strdup_printf("%s: has values that are not numbers or are above +40 dBFS, which "
                               "play as silence; export it again",
                               decoder->codec.raw.path);
    return NULL;
}
