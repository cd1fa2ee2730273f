#include "clients/ctl/web/stream.h"

#include <string.h>

#include "clients/ctl/audio.h"

enum { BLOCK_SIZE = 1 << 16 };

static ssize_t read_audio(void *context, G_GNUC_UNUSED uint64_t position, char *out, size_t room)
{
    Audio *audio = context;
    if (!audio_await(audio, NULL))
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = MIN(room, audio->bytes->len);
    memcpy(out, audio->bytes->data, size);
    g_byte_array_remove_range(audio->bytes, 0, (guint)size);
    return (ssize_t)size;
}

static void free_audio(void *audio)
{
    audio_close(audio);
    g_free(audio);
}

Outcome serve_audio(const Call *call)
{
    const char *output = MHD_lookup_connection_value(call->http, MHD_GET_ARGUMENT_KIND, "output");
    g_autoptr(GError) error = NULL;
    Audio *audio = g_new(Audio, 1);
    if (!audio_open(audio, call->site->target, output, &error)) {
        free_audio(audio);
        return error->domain == SERVER_REFUSAL
                   ? answer_text(call, MHD_HTTP_CONFLICT, error->message)
                   : answer_unreachable(call, error);
    }
    return answer(call, MHD_HTTP_OK, "audio/wav",
                  MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_audio, audio,
                                                    free_audio));
}
