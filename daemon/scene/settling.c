#include "daemon/scene/settling.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "daemon/base/file_stamp.h"
#include "daemon/scene/reader.h"

enum { QUIET_MICROSECONDS = 200000, PATIENCE_SECONDS = 5 };

// The kernel refuses a read lease on a file that is open for writing. It tells only the file's
// owner, so for anyone else the time since the last change must do.
static bool has_writer(const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    fcntl(fd, F_SETSIG, SIGURG); // a writer who came meanwhile would raise SIGIO, which kills
    bool is_refused = fcntl(fd, F_SETLEASE, F_RDLCK) && errno == EAGAIN;
    close(fd);
    return is_refused;
}

// A change in the future, by a file server's clock, counts as one made just now.
static void await_quiet(FileStamp stamp)
{
    gint64 age = (gint64)(file_stamp_age(stamp) * G_USEC_PER_SEC);
    if (age < QUIET_MICROSECONDS)
        g_usleep(QUIET_MICROSECONDS - MAX(age, 0));
}

Scene *scene_read_settled(Faults *faults)
{
    const char *path = faults->path;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return scene_read(faults);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    for (; g_get_monotonic_time() < deadline; g_usleep(QUIET_MICROSECONDS / 10)) {
        FileStamp stamp = file_stamp(path);
        await_quiet(stamp);
        if (has_writer(path) || file_has_changed(path, stamp))
            continue;
        g_autoptr(Scene) scene = scene_read(faults);
        if (!file_has_changed(path, stamp))
            return g_steal_pointer(&scene);
        g_array_set_size(faults->entries, 0);
        faults->errors = faults->warnings = 0;
    }
    faults_error(faults, 0, "it is still being written after %d s; reload when it has been saved",
                 PATIENCE_SECONDS);
    return NULL;
}
