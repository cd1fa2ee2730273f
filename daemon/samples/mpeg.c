#include "daemon/samples/mpeg.h"

#include <mpg123.h>

// It plays on past a damaged stretch up to this long.
enum { DAMAGE_BYTES_MAX = 64 << 10 };

static ssize_t io_read(void *file, void *bytes, size_t count)
{
    return raw_file_read(file, bytes, (int64_t)count);
}

static off_t io_seek(void *file, off_t offset, int whence)
{
    return raw_file_seek(file, offset, whence);
}

// Without the file's size, libmpg123 cannot guess.
static Frame stated_frames(Mpeg *mpeg, const RawFile *file)
{
    mpg123_set_filesize(mpeg, -1);
    Frame frames = mpg123_length(mpeg);
    mpg123_set_filesize(mpeg, file->size);
    return frames < 0 ? SF_COUNT_MAX : frames;
}

Mpeg *mpeg_open(RawFile *file, SF_INFO *header)
{
    Mpeg *mpeg = mpg123_new(NULL, NULL);
    if (!mpeg)
        return NULL;
    // With the last of these, the sound ends where its format changes.
    mpg123_param(mpeg, MPG123_FLAGS,
                 MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_NO_FRANKENSTEIN, 0);
    mpg123_param(mpeg, MPG123_RESYNC_LIMIT, DAMAGE_BYTES_MAX, 0);
    mpg123_replace_reader_handle(mpeg, io_read, io_seek, NULL);
    long rate;
    int channels, encoding;
    file->offset = 0;
    if (mpg123_open_handle(mpeg, file) != MPG123_OK ||
        mpg123_getformat(mpeg, &rate, &channels, &encoding) != MPG123_OK ||
        encoding != MPG123_ENC_FLOAT_32) {
        mpeg_close(mpeg);
        return NULL;
    }
    *header = (SF_INFO){.frames = stated_frames(mpeg, file),
                        .samplerate = (int)rate,
                        .channels = channels,
                        .format = SF_FORMAT_MPEG};
    return mpeg;
}

void mpeg_close(Mpeg *mpeg)
{
    mpg123_delete(mpeg);
}

Frame mpeg_count_frames(Mpeg *mpeg)
{
    return mpg123_scan(mpeg) == MPG123_OK ? mpg123_length(mpeg) : SF_COUNT_MAX;
}

size_t mpeg_read(Mpeg *mpeg, float *samples, size_t count)
{
    size_t bytes = 0;
    mpg123_read(mpeg, (void *)samples, count * sizeof *samples, &bytes);
    return bytes / sizeof *samples;
}

bool mpeg_seek(Mpeg *mpeg, Frame frame)
{
    return mpg123_seek(mpeg, frame, SEEK_SET) == frame;
}
