// listen: an output, as WAV on standard output.

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "clients/ctl/audio.h"
#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"

// A reader that has had enough is the usual way to end, and no failure.
static bool copy_out(Audio *audio, GError **error)
{
    bool has_warned = false;
    while (audio_await(audio, error)) {
        ssize_t size = write(STDOUT_FILENO, audio->bytes->data, audio->bytes->len);
        if (size < 0 && errno != EINTR)
            return errno == EPIPE || refuse(error, "cannot write the audio: %s", g_strerror(errno));
        g_byte_array_remove_range(audio->bytes, 0, (guint)MAX(size, 0));
        if (audio->skipped && !has_warned)
            print_line(stderr, "earfieldctl: the reader is too slow, so some audio is left out");
        has_warned = audio->skipped;
    }
    return false;
}

bool command_listen(const Target *target, char **arguments, GError **error)
{
    if (isatty(STDOUT_FILENO))
        return refuse_usage(error, "listen writes WAV; send it to a file, or to a player as in "
                                   "`earfieldctl listen | aplay`");
    signal(SIGPIPE, SIG_IGN);
    Audio audio;
    bool is_done = audio_open(&audio, target, arguments[0], error) && copy_out(&audio, error);
    audio_close(&audio);
    return is_done;
}
