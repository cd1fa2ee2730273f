#include "daemon/host/files/disk.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "daemon/base/log.h"

int disk_append(int fd, GString *text)
{
    while (text->len) {
        ssize_t written = write(fd, text->str, text->len);
        if (written < 0 && errno != EINTR)
            return errno;
        g_string_erase(text, 0, MAX(written, 0));
    }
    return 0;
}

int disk_write(int fd, GString *text)
{
    int failure = disk_append(fd, text);
    // A pipe or a terminal has no disk to wait for.
    return !failure && fdatasync(fd) && errno != EINVAL ? errno : failure;
}

// The writers' threads keep this, by the address of each one's `last_failure`.
static GHashTable *faults_by_writer;
static pthread_mutex_t faults_lock = PTHREAD_MUTEX_INITIALIZER;

static void note_fault(int *writer, const char *path, int failure)
{
    pthread_mutex_lock(&faults_lock);
    if (!faults_by_writer)
        faults_by_writer = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (failure)
        g_hash_table_insert(faults_by_writer, writer,
                            g_strdup_printf("cannot write %s: %s", path, g_strerror(failure)));
    else
        g_hash_table_remove(faults_by_writer, writer);
    pthread_mutex_unlock(&faults_lock);
}

static void add_fault(G_GNUC_UNUSED gpointer writer, gpointer text, gpointer faults)
{
    g_ptr_array_add(faults, g_strdup(text));
}

void disk_add_faults(GPtrArray *faults)
{
    pthread_mutex_lock(&faults_lock);
    if (faults_by_writer)
        g_hash_table_foreach(faults_by_writer, add_fault, faults);
    pthread_mutex_unlock(&faults_lock);
}

void disk_report(const char *path, int failure, int *last_failure)
{
    note_fault(last_failure, path, failure);
    if (failure) {
        log_limited(LOG_DISK, "cannot write %s: %s; the sound goes on, and this is tried again",
                    path, g_strerror(failure));
    } else if (*last_failure) {
        log_forget(LOG_DISK);
        log_limited(LOG_DISK, "%s is being written again", path);
    }
    *last_failure = failure;
}
