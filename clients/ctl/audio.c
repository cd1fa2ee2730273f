#include "clients/ctl/audio.h"

#include <string.h>

#include "clients/ctl/snapshot.h"
#include "protocol/text/name.h"

enum { RATE, CHANNELS, SKIPPED, SAMPLES, ATOMS };
enum { FADE_FRAMES = 256, WAIT_MS = 100 };

static void append_number(GByteArray *out, guint32 number, guint size)
{
    guint32 little = GUINT32_TO_LE(number);
    g_byte_array_append(out, (const guint8 *)&little, size);
}

static void append_tag(GByteArray *out, const char *tag)
{
    g_byte_array_append(out, (const guint8 *)tag, (guint)strlen(tag));
}

// libsndfile cannot write WAV to a pipe. Sizes of all ones are how FFmpeg says "until the end".
static void append_header(GByteArray *out, guint32 rate, guint32 channels)
{
    enum { FORMAT_SIZE = 16, IEEE_FLOAT = 3, BITS = 32 };
    append_tag(out, "RIFF");
    append_number(out, G_MAXUINT32, 4);
    append_tag(out, "WAVEfmt ");
    append_number(out, FORMAT_SIZE, 4);
    append_number(out, IEEE_FLOAT, 2);
    append_number(out, channels, 2);
    append_number(out, rate, 4);
    append_number(out, rate * channels * sizeof(float), 4);
    append_number(out, channels * sizeof(float), 2);
    append_number(out, BITS, 2);
    append_tag(out, "data");
    append_number(out, G_MAXUINT32, 4);
}

static void fade_in(Audio *audio, guint32 *samples, size_t frames)
{
    for (; frames > 0 && audio->faded_frames < FADE_FRAMES; frames--, audio->faded_frames++) {
        for (int channel = 0; channel < audio->channels; channel++, samples++) {
            union {
                guint32 bits;
                float value;
            } sample = {GUINT32_FROM_LE(*samples)};
            sample.value *= (float)audio->faded_frames / FADE_FRAMES;
            *samples = GUINT32_TO_LE(sample.bits);
        }
    }
}

static void take_reply(void *context, const Message *reply)
{
    Audio *audio = context;
    if (reply->count != ATOMS || audio->ending)
        return;
    int rate = (int)reply_number(reply, RATE), channels = (int)reply_number(reply, CHANNELS);
    if (channels <= 0)
        return (void)refuse(&audio->ending, "the output has left the scene");
    if (audio->rate && (rate != audio->rate || channels != audio->channels))
        return (void)refuse(&audio->ending,
                            "the output now has %d channels at %d Hz, and a WAV cannot change; "
                            "listen again",
                            channels, rate);
    if (!audio->rate)
        append_header(audio->bytes, audio->rate = rate, audio->channels = channels);
    if (reply_number(reply, SKIPPED) > 0)
        audio->faded_frames = 0;
    audio->skipped += (int64_t)reply_number(reply, SKIPPED);
    gsize size;
    g_autofree void *samples = g_base64_decode(reply_text(reply, SAMPLES), &size);
    fade_in(audio, samples, size / sizeof(float) / channels);
    g_byte_array_append(audio->bytes, samples, (guint)size);
}

bool audio_open(Audio *audio, const Target *target, const char *output, GError **error)
{
    *audio = (Audio){.target = *target, .bytes = g_byte_array_new()};
    if (output && !name_check(output, false, error))
        return false;
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, KIND_OUTPUT, output, KEY_LISTEN_TO);
    audio->connection = connection_open(target, error);
    return audio->connection &&
           connection_request(audio->connection, &MESSAGE(address->str, INTEGER_ATOM(1)),
                              take_reply, audio, error);
}

bool audio_await(Audio *audio, GError **error)
{
    int64_t deadline = g_get_monotonic_time() + (int64_t)(audio->target.patience * G_USEC_PER_SEC);
    while (audio->bytes->len == 0 && !audio->ending) {
        if (g_get_monotonic_time() > deadline)
            return refuse(error, "no audio from %s in %g s", audio->target.address,
                          audio->target.patience);
        if (!connection_poll(audio->connection, WAIT_MS, take_reply, audio, error))
            return false;
    }
    return audio->bytes->len > 0 || refuse(error, "%s", audio->ending->message);
}

void audio_close(Audio *audio)
{
    g_clear_pointer(&audio->connection, connection_close);
    g_byte_array_unref(audio->bytes);
    g_clear_error(&audio->ending);
}
