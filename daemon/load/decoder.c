#include "daemon/load/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sndfile.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/model/sample.h"

enum {
    RATE_MIN = 1000,
    RATE_MAX = 768000,
    SKIP_SAMPLES = 4096,
    // After a seek a lossy decoder is wrong for a while: Vorbis lacks its overlap, MP3 its bit
    // reservoir and Opus its predictors. This many frames later they all have settled.
    LOSSY_RUN_UP = 32768,
    VORBIS_PAGE_FRAMES_MAX = 255 * 2048,
    VORBIS_CHANNELS_MAX = 8,
    KEPT_SAMPLES_MAX = 2 << 20,
};

// +40 dBFS. Anything louder is damage, not audio.
static const float LOUDEST = 100;

struct Decoder {
    char *path;
    int descriptor;
    sf_count_t size, offset; // in bytes
    int read_error;          // an errno
    bool is_opening;

    SNDFILE *file;
    SF_INFO header;
    Frame frames, position;
    float *kept; // all of a short file, once decoded
    bool has_bad_values;
    bool is_underestimated;
};

// libsndfile keeps the reason for a failed open in a global.
static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;

static sf_count_t io_size(void *data)
{
    return ((Decoder *)data)->size;
}

static sf_count_t io_tell(void *data)
{
    return ((Decoder *)data)->offset;
}

static sf_count_t io_seek(sf_count_t offset, int whence, void *data)
{
    Decoder *decoder = data;
    sf_count_t base = whence == SEEK_END ? decoder->size : whence == SEEK_CUR ? decoder->offset : 0;
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0)
        return -1;
    return decoder->offset = offset;
}

static sf_count_t read_bytes(Decoder *decoder, char *bytes, sf_count_t count)
{
    sf_count_t done = 0;
    while (done < count && decoder->offset < decoder->size) {
        ssize_t got = pread(decoder->descriptor, bytes + done, count - done, decoder->offset);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            decoder->read_error = errno;
        if (got <= 0)
            break;
        done += got;
        decoder->offset += got;
    }
    return done;
}

// Lets go of the lock while it waits for the disk, so that a slow file holds up no other.
static sf_count_t io_read(void *bytes, sf_count_t count, void *data)
{
    Decoder *decoder = data;
    if (!decoder->is_opening)
        return read_bytes(decoder, bytes, count);
    pthread_mutex_unlock(&open_lock);
    sf_count_t done = read_bytes(decoder, bytes, count);
    pthread_mutex_lock(&open_lock);
    return done;
}

// Starts again from the file's first byte. Returns libsndfile's error number.
static int restart(Decoder *decoder, SF_INFO *header)
{
    static SF_VIRTUAL_IO io = {
        .get_filelen = io_size, .seek = io_seek, .read = io_read, .tell = io_tell};
    g_clear_pointer(&decoder->file, sf_close);
    decoder->offset = decoder->position = 0;

    pthread_mutex_lock(&open_lock);
    decoder->is_opening = true;
    decoder->file = sf_open_virtual(&io, SFM_READ, header, decoder);
    decoder->is_opening = false;
    int status = decoder->file ? SF_ERR_NO_ERROR : sf_error(NULL);
    pthread_mutex_unlock(&open_lock);
    return status;
}

static void rewind_file(Decoder *decoder)
{
    SF_INFO header = {0};
    restart(decoder, &header);
    // The file may have been overwritten, and buffers are sized for the channels it had.
    if (header.channels != decoder->header.channels)
        g_clear_pointer(&decoder->file, sf_close);
}

static bool refuse(const Decoder *decoder, const char *reason, GError **error)
{
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE, "%s: %s", decoder->path, reason);
    return false;
}

static bool refuse_errno(const Decoder *decoder, int number, GError **error)
{
    if (number == ENOENT || number == ENOTDIR || number == ELOOP || number == ENAMETOOLONG)
        return refuse(decoder, "no such file; check the path", error);
    if (number == EACCES || number == EPERM)
        return refuse(decoder, "permission denied; let the server's user read it", error);
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_SYSTEM,
                "%s: cannot be read (%s); check the disk and the server's limits", decoder->path,
                g_strerror(number));
    return false;
}

static bool open_descriptor(Decoder *decoder, GError **error)
{
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    decoder->descriptor = open(decoder->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (decoder->descriptor < 0 || fstat(decoder->descriptor, &status))
        return refuse_errno(decoder, errno, error);
    if (S_ISDIR(status.st_mode))
        return refuse(decoder, "is a folder; name a sound file in it", error);
    if (!S_ISREG(status.st_mode))
        return refuse(decoder, "is a pipe or a device; save the sound as a file", error);
    if (status.st_size == 0)
        return refuse(decoder, "is empty; copy or export it again", error);
    decoder->size = status.st_size;
    return true;
}

static bool read_header(Decoder *decoder, GError **error)
{
    const SF_INFO *header = &decoder->header;
    int status = restart(decoder, &decoder->header);
    if (!decoder_check(decoder, error))
        return false;

    g_autofree char *reason = NULL;
    if (!decoder->file)
        reason = g_strdup_printf("cannot be decoded (%s); export it as WAV, FLAC, Ogg or MP3",
                                 sf_error_number(status));
    else if (header->channels > SAMPLE_CHANNELS_MAX)
        reason = g_strdup_printf("has %d channels; split it into files of at most %d",
                                 header->channels, SAMPLE_CHANNELS_MAX);
    else if (header->samplerate < RATE_MIN || header->samplerate > RATE_MAX)
        reason = g_strdup_printf("has a rate of %d Hz; convert it to between %d and %d",
                                 header->samplerate, RATE_MIN, RATE_MAX);
    decoder->frames = header->frames;
    return !reason || refuse(decoder, reason, error);
}

Decoder *decoder_open(const char *path, GError **error)
{
    Decoder *decoder = g_new0(Decoder, 1);
    decoder->path = g_strdup(path);
    if (open_descriptor(decoder, error) && read_header(decoder, error))
        return decoder;
    decoder_close(decoder);
    return NULL;
}

void decoder_close(Decoder *decoder)
{
    g_clear_pointer(&decoder->file, sf_close);
    if (decoder->descriptor >= 0)
        close(decoder->descriptor);
    g_free(decoder->kept);
    g_free(decoder->path);
    g_free(decoder);
}

static bool states_length(const Decoder *decoder)
{
    return decoder->header.frames > 0 && decoder->header.frames < SF_COUNT_MAX;
}

SoundInfo decoder_info(const Decoder *decoder)
{
    const SF_INFO *header = &decoder->header;
    double seconds = states_length(decoder) ? (double)header->frames / header->samplerate : 0;
    return (SoundInfo){header->channels, header->samplerate, seconds};
}

static bool is_format(const Decoder *decoder, int container)
{
    return (decoder->header.format & SF_FORMAT_TYPEMASK) == container;
}

static bool is_vorbis(const Decoder *decoder)
{
    return (decoder->header.format & SF_FORMAT_SUBMASK) == SF_FORMAT_VORBIS;
}

static Frame decode(Decoder *decoder, Frame count, float *frames)
{
    Frame got = decoder->file ? sf_readf_float(decoder->file, frames, count) : 0;
    got = MAX(got, 0);
    decoder->position += got;
    // libsndfile guesses the length of an MP3 that does not state it, and stops at its guess.
    if (is_format(decoder, SF_FORMAT_MPEG) && decoder->position == decoder->header.frames)
        decoder->is_underestimated = decoder->offset < decoder->size * 9 / 10 - 4096;
    return got;
}

static bool skip_to(Decoder *decoder, Frame target)
{
    float discarded[SKIP_SAMPLES];
    Frame most = SKIP_SAMPLES / decoder->header.channels;
    while (decoder->position < target)
        if (!decode(decoder, MIN(most, target - decoder->position), discarded))
            return false;
    return true;
}

// The latest frame to seek to, if decoding on from there is to be exact by `target`.
static Frame safe_landing(const Decoder *decoder, Frame target)
{
    if (!is_format(decoder, SF_FORMAT_OGG) && !is_format(decoder, SF_FORMAT_MPEG))
        return target - 1; // decoding one frame proves that the seek worked
    // A seek into the last page of a Vorbis file is off by the frames trimmed from its end.
    if (is_vorbis(decoder))
        target = MIN(target, decoder->header.frames - VORBIS_PAGE_FRAMES_MAX);
    return target - LOSSY_RUN_UP;
}

static bool seek(Decoder *decoder, Frame landing)
{
    // A short hop forward in a Vorbis file lands in the wrong place, unless it is from the start.
    if (!decoder->file || (is_vorbis(decoder) && sf_seek(decoder->file, 0, SEEK_SET) != 0))
        return false;
    decoder->position = landing;
    return sf_seek(decoder->file, landing, SEEK_SET) == landing;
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
    rewind_file(decoder);
    skip_to(decoder, target);
}

void decoder_measure(Decoder *decoder)
{
    Frame too_long = (Frame)SOUND_HOURS_MAX * 3600 * decoder->header.samplerate + 1;
    if (states_length(decoder))
        move_to(decoder, MIN(decoder->header.frames, too_long));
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
    SF_INSTRUMENT instrument = {0};
    if (decoder->file &&
        sf_command(decoder->file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) &&
        instrument.loop_count > 0 && instrument.loops[0].mode != SF_LOOP_NONE) {
        Span loop = {instrument.loops[0].start, MIN(instrument.loops[0].end, decoder->frames)};
        if (loop.start < loop.end)
            return loop;
    }
    return (Span){0, decoder->frames};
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

// Vorbis and Opus put the centre second and the LFE last.
static void reorder_ogg_channels(float *frames, Frame count, int channels)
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

// Reads what the file has of `span`, and returns the number of frames.
static Frame decode_span(Decoder *decoder, Span span, float *frames)
{
    move_to(decoder, span.start);
    Frame got =
        decoder->position == span.start ? decode(decoder, span.end - span.start, frames) : 0;
    if (decoder->position < span.end)
        decoder->frames = decoder->position;

    silence_bad_values(decoder, frames, got * decoder->header.channels);
    if (is_format(decoder, SF_FORMAT_OGG))
        reorder_ogg_channels(frames, got, decoder->header.channels);
    return got;
}

bool decoder_keep_if_short(Decoder *decoder)
{
    int channels = decoder->header.channels;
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
    int channels = decoder->header.channels;
    Frame count = span.end - span.start;
    memcpy(frames, decoder->kept + span.start * channels, count * channels * sizeof(float));
    return count;
}

void decoder_read(Decoder *decoder, Frame first, Frame count, float *frames)
{
    int channels = decoder->header.channels;
    Span inside = {MAX(first, 0), MIN(first + count, decoder->frames)};
    Frame done = MIN(inside.start - first, count);
    memset(frames, 0, done * channels * sizeof(float));
    if (inside.start < inside.end)
        done += read_span(decoder, inside, frames + done * channels);
    memset(frames + done * channels, 0, (count - done) * channels * sizeof(float));
}

bool decoder_check(const Decoder *decoder, GError **error)
{
    return !decoder->read_error || refuse_errno(decoder, decoder->read_error, error);
}

char *decoder_describe_flaw(const Decoder *decoder)
{
    double seconds = (double)decoder->frames / decoder->header.samplerate;
    // An estimated length is a little off even when nothing is wrong.
    if (seconds < decoder_info(decoder).seconds * 0.99)
        return g_strdup_printf("%s: breaks off after %.2f of %.2f seconds; copy or export it again",
                               decoder->path, seconds, decoder_info(decoder).seconds);
    if (decoder->is_underestimated)
        return g_strdup_printf("%s: does not state its length, so only %.2f seconds of it play; "
                               "encode it again with a Xing header, or as FLAC or Ogg",
                               decoder->path, seconds);
    if (decoder->has_bad_values)
        return g_strdup_printf("%s: has values that are not numbers or are above +40 dBFS, which "
                               "play as silence; export it again",
                               decoder->path);
    return NULL;
}
