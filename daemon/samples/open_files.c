#include "daemon/samples/open_files.h"

typedef enum { TASK_NONE, TASK_OPEN, TASK_COPY, TASK_CLOSE } Task;

typedef struct {
    SoundFile *sound_file;
    FileVersion version;
    int readers;
    bool is_open, is_expected, has_failed, blocks_writer;
    Task task; // that a thread is doing now
} OpenFile;

static void open_file_free(void *data)
{
    OpenFile *file = data;
    if (file->is_open)
        file_version_close(&file->version);
    atomic_fetch_sub(&file->sound_file->sample.stream_holds, 1);
    g_free(file);
}

void open_files_init(OpenFiles *files)
{
    *files = (OpenFiles){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                         g_hash_table_new_full(NULL, NULL, NULL, open_file_free)};
}

void open_files_clear(OpenFiles *files)
{
    g_hash_table_unref(files->by_sound_file);
}

// These are called with the lock held.

static OpenFile *find_or_add(OpenFiles *files, SoundFile *sound_file)
{
    OpenFile *file = g_hash_table_lookup(files->by_sound_file, sound_file);
    if (!file) {
        file = g_new0(OpenFile, 1);
        file->sound_file = sound_file;
        atomic_fetch_add(&sound_file->sample.stream_holds, 1);
        g_hash_table_insert(files->by_sound_file, sound_file, file);
    }
    return file;
}

static bool open_version(OpenFile *file, bool takes_lease, GError **error)
{
    const SoundFile *sound_file = file->sound_file;
    if (!file_version_reopen(&file->version, sound_file->path, sound_file->stamp, error)) {
        file_version_close(&file->version);
        return false;
    }
    if (takes_lease)
        file_version_lease(&file->version);
    return true;
}

static void do_task(OpenFiles *files, OpenFile *file, Task task, GError **error)
{
    bool takes_lease = files->takes_leases, is_open = task == TASK_COPY;
    file->task = task;
    pthread_mutex_unlock(&files->lock);
    if (task == TASK_OPEN)
        is_open = open_version(file, takes_lease, error);
    else if (task == TASK_COPY)
        file_version_copy_aside(&file->version);
    else
        file_version_close(&file->version);
    pthread_mutex_lock(&files->lock);
    files->open_count += is_open - file->is_open;
    file->is_open = is_open;
    file->is_expected = file->has_failed = file->blocks_writer = false;
    file->task = TASK_NONE;
    pthread_cond_broadcast(&files->has_settled);
}

static Task task_for(const OpenFiles *files, const OpenFile *file)
{
    bool is_used = atomic_load(&file->sound_file->sample.users) > 0;
    if (file->task)
        return TASK_NONE;
    if (!file->is_open)
        return file->is_expected && is_used && files->open_count < STREAM_FILES_MAX ? TASK_OPEN
                                                                                    : TASK_NONE;
    if (!file->readers && (!is_used || file->has_failed || files->open_count > STREAM_FILES_MAX))
        return TASK_CLOSE;
    return file->blocks_writer ? TASK_COPY : TASK_NONE;
}

// Forgets, on its way, the files that are closed and wanted by no one.
static OpenFile *find_work(OpenFiles *files, bool looks_for_writers)
{
    OpenFile *found = NULL, *file;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, files->by_sound_file);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&file)) {
        if (looks_for_writers && file->is_open && !file->task)
            file->blocks_writer = file_version_blocks_writer(&file->version);
        if (task_for(files, file))
            found = file;
        else if (!file->is_open && !file->task && !file->readers)
            g_hash_table_iter_remove(&iter);
    }
    return found;
}

// The interface.

void open_files_expect(OpenFiles *files, SoundFile *sound_file)
{
    pthread_mutex_lock(&files->lock);
    find_or_add(files, sound_file)->is_expected = true;
    pthread_mutex_unlock(&files->lock);
}

const FileVersion *open_files_acquire(OpenFiles *files, SoundFile *sound_file, GError **error)
{
    pthread_mutex_lock(&files->lock);
    OpenFile *file = find_or_add(files, sound_file);
    file->readers++;
    while (file->task == TASK_OPEN || file->task == TASK_CLOSE)
        pthread_cond_wait(&files->has_settled, &files->lock);
    if (!file->is_open)
        do_task(files, file, TASK_OPEN, error);
    const FileVersion *version = file->is_open ? &file->version : NULL;
    file->readers -= !version;
    pthread_mutex_unlock(&files->lock);
    return version;
}

void open_files_release(OpenFiles *files, SoundFile *sound_file, bool has_failed)
{
    pthread_mutex_lock(&files->lock);
    OpenFile *file = find_or_add(files, sound_file);
    file->readers--;
    file->has_failed |= has_failed;
    pthread_mutex_unlock(&files->lock);
}

bool open_files_have_work(OpenFiles *files)
{
    pthread_mutex_lock(&files->lock);
    bool has_work = find_work(files, true);
    pthread_mutex_unlock(&files->lock);
    return has_work;
}

bool open_files_work(OpenFiles *files)
{
    pthread_mutex_lock(&files->lock);
    OpenFile *file = find_work(files, false);
    if (file)
        do_task(files, file, task_for(files, file), NULL);
    pthread_mutex_unlock(&files->lock);
    return file != NULL;
}
