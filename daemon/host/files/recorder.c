#include "daemon/host/files/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/base/job.h"
#include "daemon/base/log.h"
#include "daemon/host/files/disk.h"
#include "protocol/text/paths.h"
#include "protocol/text/score.h"

enum {
    WRITE_MICROSECONDS = 20000,
    // Each wait for the disk writes several blocks, however few bytes are new.
    SYNC_MICROSECONDS = 30000000,
    BACKLOG_MAX = 32 << 20,
};

struct Recorder {
    char *path;
    int64_t part_bytes;
    GString *gathered;
    GQueue old_scenes; // their texts
    Tape *tape;
    int64_t lost, due_at;

    Job writer; // the rest is the writer's while that runs
    int fd, part;
    int64_t sync_at;
    GString *unwritten;
    GQueue unwritten_scenes;
    int scenes_written;
    int failure;
};

// A pipe or a device holds no earlier recording.
static int create(const char *path)
{
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    return open(path, O_WRONLY | O_CLOEXEC | (is_special ? O_NONBLOCK : O_CREAT | O_EXCL), 0666);
}

Recorder *recorder_open(const char *path, int64_t part_bytes, GError **error)
{
    for (int number = 1;; number++) {
        g_autofree char *numbered = path_numbered(path, number);
        g_autofree char *inputs = path_of_inputs(numbered, 0);
        g_autofree char *scene = path_of_scene(numbered, 1);
        g_autofree char *part = path_of_part(numbered, 2);
        if (g_file_test(part, G_FILE_TEST_EXISTS) || g_file_test(inputs, G_FILE_TEST_EXISTS) ||
            g_file_test(scene, G_FILE_TEST_EXISTS))
            continue;
        int fd = create(numbered);
        if (fd < 0 && errno == EEXIST)
            continue;
        if (fd < 0)
            return refuse_null(error, "cannot record to %s: %s", numbered, g_strerror(errno));
        if (number > 1)
            log_line("%s exists, so this recording is %s", path, numbered);
        Recorder *recorder = g_new(Recorder, 1);
        *recorder = (Recorder){
            g_steal_pointer(&numbered),     part_bytes, g_string_new(NULL), .fd = fd, .part = 1,
            .unwritten = g_string_new(NULL)};
        g_string_printf(recorder->gathered, SCORE_HEADER "%d\n", SCORE_VERSION);
        return recorder;
    }
}

void recorder_add(Recorder *recorder, double seconds, const Message *message)
{
    if (recorder->gathered->len < BACKLOG_MAX)
        score_append_line(recorder->gathered, seconds, message);
    else
        recorder->lost++;
}

void recorder_add_edit(Recorder *recorder, double seconds, const char *address,
                       const char *old_text)
{
    g_queue_push_tail(&recorder->old_scenes, g_strdup(old_text));
    score_append_line(recorder->gathered, seconds, &(Message){.address = address});
}

void recorder_note_rate(Recorder *recorder, int rate)
{
    g_string_append_printf(recorder->gathered, "# played at --rate %d\n", rate);
}

Tape *recorder_tape(Recorder *recorder, int rate, int inputs)
{
    if (recorder->tape && tape_rate(recorder->tape) != rate) {
        log_line("the rate has changed, so the live inputs are no longer recorded");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    if (g_file_test(recorder->path, G_FILE_TEST_IS_REGULAR) &&
        !tape_widen(&recorder->tape, recorder->path, rate, inputs, &error))
        log_line("%s", error->message);
    return recorder->tape;
}

static void write_scene(Recorder *recorder, const char *text)
{
    g_autofree char *path = path_of_scene(recorder->path, ++recorder->scenes_written);
    g_autoptr(GError) error = NULL;
    if (g_file_test(recorder->path, G_FILE_TEST_IS_REGULAR) &&
        !g_file_set_contents(path, text, -1, &error))
        log_limited(LOG_DISK, "the scene before that edit is not recorded: %s", error->message);
}

// If that cannot be made, the present part goes on.
static void begin_next_part(Recorder *recorder)
{
    g_autofree char *path = path_of_part(recorder->path, recorder->part + 1);
    int fd = g_file_test(recorder->path, G_FILE_TEST_IS_REGULAR) ? create(path) : -1;
    if (fd < 0)
        return;
    fdatasync(recorder->fd);
    close(recorder->fd);
    recorder->fd = fd;
    g_autofree char *header =
        g_strdup_printf(SCORE_HEADER "%d\n# part %d\n", SCORE_VERSION, ++recorder->part);
    g_string_prepend(recorder->unwritten, header);
}

static void write_lines(void *data)
{
    Recorder *recorder = data;
    for (char *text; (text = g_queue_pop_head(&recorder->unwritten_scenes)); g_free(text))
        write_scene(recorder, text);
    // After a failure the file may end within a line.
    if (!recorder->failure && recorder->unwritten->len &&
        lseek(recorder->fd, 0, SEEK_CUR) >= recorder->part_bytes)
        begin_next_part(recorder);
    int64_t now = g_get_monotonic_time();
    bool syncs = now >= recorder->sync_at;
    if (syncs)
        recorder->sync_at = now + SYNC_MICROSECONDS;
    int failure = (syncs ? disk_write : disk_append)(recorder->fd, recorder->unwritten);
    disk_report(recorder->path, failure, &recorder->failure);
}

static void pass_to_writer(Recorder *recorder)
{
    if (recorder->lost)
        g_string_append_printf(recorder->gathered,
                               "# %" G_GINT64_FORMAT " messages are missing here\n",
                               recorder->lost);
    recorder->lost = 0;
    for (char *text; (text = g_queue_pop_head(&recorder->old_scenes));)
        g_queue_push_tail(&recorder->unwritten_scenes, text);
    g_string_append_len(recorder->unwritten, recorder->gathered->str,
                        (gssize)recorder->gathered->len);
    g_string_truncate(recorder->gathered, 0);
}

void recorder_service(Recorder *recorder)
{
    tape_service(recorder->tape);
    int64_t now = g_get_monotonic_time();
    if (now < recorder->due_at || !job_is_done(&recorder->writer))
        return;
    recorder->due_at = now + WRITE_MICROSECONDS;
    if (recorder->unwritten->len == 0)
        pass_to_writer(recorder);
    if (recorder->unwritten->len)
        job_start(&recorder->writer, write_lines, recorder, true);
}

void recorder_close(Recorder *recorder)
{
    g_clear_pointer(&recorder->tape, tape_close);
    job_join(&recorder->writer);
    pass_to_writer(recorder);
    recorder->sync_at = 0;
    write_lines(recorder);
    close(recorder->fd);
    g_string_free(recorder->gathered, TRUE);
    g_string_free(recorder->unwritten, TRUE);
    g_free(recorder->path);
    g_free(recorder);
}
