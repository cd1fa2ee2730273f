#include "daemon/host/files/tape.h"

#include <errno.h>
#include <fcntl.h>
#include <sndfile.h>
#include <string.h>

#include "daemon/base/job.h"
#include "daemon/base/log.h"
#include "daemon/base/queue.h"
#include "daemon/host/files/disk.h"
#include "protocol/text/paths.h"

enum { CHUNK_FRAMES = 64, QUEUE_SECONDS = 8, WRITE_MICROSECONDS = 250000 };

typedef struct {
    Frame first;
    Frame frames;
    float audio[]; // interleaved
} Chunk;

struct Tape {
    char *path;
    int rate, first_input, channels;
    Tape *_Atomic next; // the file of the inputs after these
    Queue chunks;
    int64_t due_at;

    Job writer; // the rest is the writer's while that runs
    SNDFILE *file;
    Frame written;
    int failure;
};

static Tape *create(const char *path, int rate, int first_input, int channels, GError **error)
{
    SF_INFO info = {
        .samplerate = rate, .channels = channels, .format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT};
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    SNDFILE *file = fd < 0 ? NULL : sf_open_fd(fd, SFM_WRITE, &info, true);
    if (!file)
        return refuse_null(error, "cannot record the inputs to %s: %s", path, g_strerror(errno));
    sf_command(file, SFC_RF64_AUTO_DOWNGRADE, NULL, SF_TRUE);
    Tape *tape = g_aligned_alloc0(1, sizeof(Tape), CACHE_LINE);
    *tape = (Tape){g_strdup(path), rate, first_input, channels, .file = file};
    if (queue_init(&tape->chunks, sizeof(Chunk) + sizeof(float) * CHUNK_FRAMES * channels,
                   QUEUE_SECONDS * rate / CHUNK_FRAMES))
        return tape;
    tape_close(tape);
    return refuse_null(error, "there is not enough memory to record the inputs");
}

bool tape_widen(Tape **tape, const char *score_path, int rate, int inputs, GError **error)
{
    Tape *last = *tape;
    while (last && last->next)
        last = last->next;
    int first = last ? last->first_input + last->channels : 0;
    if (inputs <= first)
        return true;
    g_autofree char *path = path_of_inputs(score_path, first);
    Tape *added = create(path, rate, first, inputs - first, error);
    if (!added)
        return false;
    log_line("recording the live inputs to %s", path);
    if (last)
        last->next = added;
    else
        *tape = added;
    return true;
}

int tape_rate(const Tape *tape)
{
    return tape->rate;
}

static void capture(Tape *tape, Frame first, const float *const *inputs, int count, int frames)
{
    Chunk *chunk;
    for (int done = 0; done < frames && (chunk = queue_stage(&tape->chunks));
         done += CHUNK_FRAMES) {
        *chunk = (Chunk){first + done, MIN(frames - done, CHUNK_FRAMES)};
        for (int channel = 0; channel < tape->channels; channel++)
            for (int i = 0; i < chunk->frames; i++)
                chunk->audio[i * tape->channels + channel] =
                    channel < count ? inputs[channel][done + i] : 0;
    }
    queue_publish(&tape->chunks);
}

void tape_capture(Tape *tape, Frame first, const float *const *inputs, int count,
                  int frames) REALTIME
{
    for (; tape && tape->first_input < count; tape = tape->next)
        capture(tape, first, inputs + tape->first_input, count - tape->first_input, frames);
}

// A seek past the end leaves silence, without the time that hours of it would take to write.
static bool write_chunk(Tape *tape, const Chunk *chunk)
{
    if (tape->written < chunk->first) {
        if (sf_seek(tape->file, chunk->first, SEEK_SET) < 0)
            return false;
        tape->written = chunk->first;
    }
    Frame repeated = MIN(tape->written - chunk->first, chunk->frames);
    Frame frames = chunk->frames - repeated;
    sf_count_t written =
        sf_writef_float(tape->file, chunk->audio + repeated * tape->channels, frames);
    tape->written += written;
    return written == frames;
}

// The header is kept true, so that the file plays after a power cut.
static void write_chunks(void *data)
{
    Tape *tape = data;
    int failure = 0;
    for (const Chunk *chunk; (chunk = queue_front(&tape->chunks)); queue_pop(&tape->chunks))
        if (!failure && !write_chunk(tape, chunk))
            failure = errno ? errno : EIO;
    sf_command(tape->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    disk_report(tape->path, failure, &tape->failure);
}

void tape_service(Tape *tape)
{
    int64_t now = g_get_monotonic_time();
    for (; tape; tape = tape->next) {
        if (now < tape->due_at || !job_is_done(&tape->writer))
            continue;
        tape->due_at = now + WRITE_MICROSECONDS;
        job_start(&tape->writer, write_chunks, tape, true);
    }
}

void tape_close(Tape *tape)
{
    if (tape->next)
        tape_close(tape->next);
    job_join(&tape->writer);
    write_chunks(tape);
    sf_close(tape->file);
    queue_clear(&tape->chunks);
    g_free(tape->path);
    g_aligned_free(tape);
}
