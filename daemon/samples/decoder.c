#include "daemon/samples/decoder.h"

#include <math.h>
#include <string.h>

#include "daemon/samples/codecs/formats.h"

enum {
    RATE_MIN = 1000,
    RATE_MAX = 768000,
    SKIP_SAMPLES = 4096,
    HOP_FRAMES_MAX = 4096, // decoding so many is quicker than a seek
    KEPT_SAMPLES_MAX = 2 << 20,
};

// +40 dBFS. Anything louder is damage, not audio.
static const float LOUDEST = 100;

struct Decoder {
    Codec codec;
    bool is_broken; // a rewind has failed
    Frame frames, position;
    float *kept; // all of a short file, once decoded
};

static bool check_header(const Codec *codec, const char *failure, GError **error)
{
    g_autofree char *reason = NULL;
    if (failure)
        reason = g_strdup_printf("cannot be decoded (%s); export it as WAV, FLAC or Ogg Vorbis",
                                 failure);
    else if (codec->channels < 1 || codec->channels > SAMPLE_CHANNELS_MAX)
        reason = g_strdup_printf("has %d channels; split it into files of at most %d",
                                 codec->channels, SAMPLE_CHANNELS_MAX);
    else if (codec->rate < RATE_MIN || codec->rate > RATE_MAX)
        reason = g_strdup_printf("has a rate of %d Hz; convert it to between %d and %d",
                                 codec->rate, RATE_MIN, RATE_MAX);
    return !reason || file_version_refuse(codec->raw.version, reason, error);
}

Decoder *decoder_open(const FileVersion *version, GBytes *index, GError **error)
{
    Decoder *decoder = g_new0(Decoder, 1);
    Codec *codec = &decoder->codec;
    *codec = (Codec){.raw = raw_file_of(version), .index = index ? g_bytes_ref(index) : NULL};
    format_identify(codec);
    const char *failure = codec->type->open(codec);
    if (!decoder_check(decoder, error) || !check_header(codec, failure, error)) {
        decoder_close(decoder);
        return NULL;
    }
    decoder->frames = codec->frames;
    return decoder;
}

void decoder_close(Decoder *decoder)
{
    decoder->codec.type->close(&decoder->codec);
    metadata_clear(&decoder->codec.metadata);
    g_bytes_unref(decoder->codec.index);
    g_free(decoder->kept);
    g_free(decoder);
}

static bool states_length(const Decoder *decoder)
{
    return decoder->codec.frames > 0 && decoder->codec.frames < INT64_MAX;
}

SoundInfo decoder_info(const Decoder *decoder)
{
    const Codec *codec = &decoder->codec;
    double seconds = states_length(decoder) ? (double)codec->frames / codec->rate : 0;
    return (SoundInfo){codec->channels, codec->rate, seconds, codec->is_lossy};
}

const Metadata *decoder_metadata(const Decoder *decoder)
{
    return &decoder->codec.metadata;
}

GBytes *decoder_index(const Decoder *decoder)
{
    return decoder->codec.index ? g_bytes_ref(decoder->codec.index) : NULL;
}

static Frame decode(Decoder *decoder, Frame count, float *frames)
{
    Codec *codec = &decoder->codec;
    Frame done = 0;
    for (Frame got = !decoder->is_broken; got > 0 && done < count; done += got)
        got = codec->type->read(codec, count - done, frames + done * codec->channels);
    decoder->position += done;
    return done;
}

static bool skip_to(Decoder *decoder, Frame target)
{
    float discarded[SKIP_SAMPLES];
    Frame most = SKIP_SAMPLES / decoder->codec.channels;
    while (decoder->position < target)
        if (!decode(decoder, MIN(most, target - decoder->position), discarded))
            return false;
    return true;
}

// False if it takes a new codec: at the beginning, or where seeking fails.
static bool jump_to(Decoder *decoder, Frame target)
{
    if (target < decoder->position || target > decoder->position + HOP_FRAMES_MAX) {
        decoder->position = target - 1; // decoding one frame proves that the seek worked
        if (target == 0 || decoder->is_broken ||
            !decoder->codec.type->seek(&decoder->codec, decoder->position))
            return false;
    }
    return skip_to(decoder, target);
}

// A library may keep the codec's address, so the new one takes the old one's place.
static void rewind_codec(Decoder *decoder)
{
    Codec *codec = &decoder->codec;
    codec->type->close(codec);
    Codec old = *codec;
    *codec = (Codec){old.type, old.raw, old.container, old.index};
    codec->raw.offset = decoder->position = 0;
    // The file may have been overwritten, and buffers are sized for the channels that it had.
    decoder->is_broken = codec->type->open(codec) || codec->channels != old.channels;
    metadata_clear(&codec->metadata);
    old.raw = codec->raw;
    old.state = codec->state;
    *codec = old;
}

// Stops short of `target` only at the file's true end.
static void move_to(Decoder *decoder, Frame target)
{
    if (jump_to(decoder, target))
        return;
    rewind_codec(decoder);
    skip_to(decoder, target);
}

void decoder_measure(Decoder *decoder)
{
    Frame too_long = (Frame)SOUND_HOURS_MAX * 3600 * decoder->codec.rate + 1;
    if (states_length(decoder))
        move_to(decoder, MIN(decoder->codec.frames, too_long));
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

Loop decoder_loop(const Decoder *decoder)
{
    const Metadata *metadata = &decoder->codec.metadata;
    Loop loop = metadata->loop;
    if (metadata->loop_length)
        loop.span.end = loop.span.start + metadata->loop_length;
    loop.span.end = loop.span.end ? MIN(loop.span.end, decoder->frames) : decoder->frames;
    return loop.span.start < loop.span.end ? loop : (Loop){{0, decoder->frames}, LOOP_FORWARD};
}

static void reorder_channels(const Codec *codec, float *frames, Frame count)
{
    int channels = codec->channels;
    for (float *frame = frames; frame < frames + count * channels; frame += channels) {
        float original[SAMPLE_CHANNELS_MAX];
        memcpy(original, frame, channels * sizeof(float));
        for (int channel = 0; channel < channels; channel++)
            frame[channel] = original[codec->metadata.sources[channel]];
    }
}

static void silence_bad_values(Decoder *decoder, float *samples, Frame count)
{
    for (Frame i = 0; i < count; i++) {
        if (!(fabsf(samples[i]) <= LOUDEST)) {
            samples[i] = 0;
            codec_note_flaw(&decoder->codec, FLAW_BAD_VALUES);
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

    if (decoder->codec.metadata.is_reordered)
        reorder_channels(&decoder->codec, frames, got);
    silence_bad_values(decoder, frames, got * decoder->codec.channels);
    return got;
}

bool decoder_keep_if_short(Decoder *decoder)
{
    int channels = decoder->codec.channels;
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
    int channels = decoder->codec.channels;
    Frame count = span.end - span.start;
    memcpy(frames, decoder->kept + span.start * channels, count * channels * sizeof(float));
    return count;
}

void decoder_read(Decoder *decoder, Frame first, Frame count, float *frames)
{
    int channels = decoder->codec.channels;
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

static Flaw flaw_of(const Decoder *decoder)
{
    const Codec *codec = &decoder->codec;
    bool is_short = states_length(decoder) && decoder->frames < codec->frames;
    return is_short && codec->flaw < FLAW_DAMAGED ? FLAW_BREAKS_OFF : codec->flaw;
}

bool decoder_has_lost_audio(const Decoder *decoder)
{
    return flaw_of(decoder) == FLAW_DAMAGED || flaw_of(decoder) == FLAW_BREAKS_OFF;
}

char *decoder_describe_flaw(const Decoder *decoder)
{
    const Codec *codec = &decoder->codec;
    const char *path = codec->raw.version->path;
    double seconds = (double)decoder->frames / codec->rate;
    switch (flaw_of(decoder)) {
    case FLAW_BAD_VALUES:
        return g_strdup_printf("%s: has values that are not numbers or are above +40 dBFS, which "
                               "play as silence; export it again",
                               path);
    case FLAW_DAMAGED:
        return g_strdup_printf("%s: is damaged, and part of it is lost; copy or export it again",
                               path);
    case FLAW_BREAKS_OFF:
        return g_strdup_printf("%s: breaks off after %.2f seconds; copy or export it again", path,
                               seconds);
    case FLAW_GOES_ON:
        return g_strdup_printf("%s: goes on after the %.2f seconds that play, as a second file or "
                               "with another rate or other channels; encode it again",
                               path, seconds);
    default:
        return NULL;
    }
}
