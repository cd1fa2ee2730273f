#include "daemon/host/files/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/base/job.h"
#include "daemon/base/log.h"
#include "daemon/host/files/disk.h"
#include "daemon/host/files/save_pace.h"
#include "daemon/scene/reader.h"
#include "protocol/text/paths.h"

struct StateFile {
    char *path, *draft_path, *scene_path, *folder;
    GString *text; // this and the next two are the writer's while that runs
    Scene *scene;  // that the dump is of
    bool is_scene_saved;
    Job writer;
    int failure;
    Control *control;
    bool is_dumping, is_last;
    SavePace pace;
};

static bool read_dump(const char *path, Score *score, GError **error)
{
    Lines lines;
    if (!lines_open(&lines, path, SCORE_MEGABYTES_MAX, error))
        return false;
    g_autofree char *text = g_strchomp(g_strdup(lines.next));
    g_autofree char *trailer = g_strchomp(g_strdup(SCORE_TRAILER));
    bool has_header = g_str_has_prefix(text, SCORE_HEADER);
    if (has_header && g_str_has_suffix(text, trailer))
        return score_take_lines(score, lines, path, error);
    lines_close(&lines);
    return has_header
               ? refuse(error, "%s: it is cut short, as its last line is not \"%s\"", path, trailer)
               : refuse(error, "%s:1: it does not begin with \"%s%d\"", path, SCORE_HEADER,
                        SCORE_VERSION);
}

static bool set_aside(const char *path, const char *cause, GError **error)
{
    g_autofree char *first = g_strconcat(path, ".damaged", NULL);
    for (int number = 1;; number++) {
        g_autofree char *aside = path_numbered(first, number);
        if (g_file_test(aside, G_FILE_TEST_EXISTS))
            continue;
        if (rename(path, aside))
            return refuse(error, "%s; and it cannot be set aside: %s", cause, g_strerror(errno));
        log_line("%s; it is now %s, and the scene starts from the top", cause, aside);
        return true;
    }
}

static char *scene_path_of(const char *path)
{
    g_autofree char *final = path_resolved(path);
    return g_strconcat(final, ".scene", NULL);
}

Scene *state_file_scene(const char *path, const char *scene_path, const Scene *present)
{
    g_autofree char *copy = scene_path_of(path);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(copy, &text, NULL, NULL) ||
        (present && !g_strcmp0(text, present->text)))
        return NULL;
    Faults faults;
    faults_init(&faults, scene_path);
    faults.is_forgiving = true;
    g_autoptr(Scene) scene = scene_read_text(&faults, text, present);
    faults_clear(&faults);
    return scene && !scene_is_blank(scene) ? g_steal_pointer(&scene) : NULL;
}

StateFile *state_file_open(const char *path, Score *score, GError **error)
{
    *score = (Score){0};
    struct stat status;
    // A file that cannot be read is not damaged, and must be neither set aside nor replaced.
    bool exists = access(path, R_OK) == 0 && stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return refuse_null(error, "%s: cannot read it: %s", path, g_strerror(errno));
    if (exists && !S_ISREG(status.st_mode))
        return refuse_null(error, "%s: --state takes an ordinary file, which it replaces", path);
    // Renaming over a link would replace the link.
    g_autofree char *final = path_resolved(path);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return state_file_open(final, score, error);
    g_autoptr(GError) damage = NULL;
    if (exists && !read_dump(path, score, &damage) && !set_aside(path, damage->message, error))
        return NULL;
    StateFile *file = g_new(StateFile, 1);
    *file = (StateFile){g_strdup(path), g_strconcat(path, ".new", NULL), scene_path_of(path),
                        g_path_get_dirname(path), .text = g_string_new(NULL)};
    save_pace_init(&file->pace);
    return file;
}

void state_file_close(StateFile *file)
{
    job_join(&file->writer);
    g_string_free(file->text, TRUE);
    save_pace_clear(&file->pace);
    g_free(file->path);
    g_free(file->draft_path);
    g_free(file->scene_path);
    g_free(file->folder);
    g_clear_pointer(&file->scene, scene_free);
    g_free(file);
}

// Until its folder is on disk, a power cut can undo a rename.
static void sync_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

// GLib's own atomic write uses a new name each time, and each kill -9 could leave one behind.
static int replace(const StateFile *file, GString *text, const char *path)
{
    int fd = open(file->draft_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0)
        return errno;
    int failure = disk_write(fd, text);
    if (close(fd) && !failure)
        failure = errno;
    if (!failure && rename(file->draft_path, path))
        failure = errno;
    if (failure)
        unlink(file->draft_path);
    else
        sync_folder(file->folder);
    return failure;
}

static void note_scene(StateFile *file, const Scene *scene)
{
    if (scene == file->scene)
        return;
    g_clear_pointer(&file->scene, scene_free);
    file->scene = scene_ref(scene);
    file->is_scene_saved = false;
}

static void write_text(void *data)
{
    StateFile *file = data;
    int failure = replace(file, file->text, file->path);
    if (!failure && !file->is_scene_saved) {
        g_autoptr(GString) text = g_string_new(file->scene->text);
        failure = replace(file, text, file->scene_path);
        file->is_scene_saved = !failure;
    }
    disk_report(file->path, failure, &file->failure);
}

static void gather(void *context, const char *lines, bool is_last)
{
    StateFile *file = context;
    g_string_append(file->text, lines);
    file->is_dumping = !is_last;
    if (is_last)
        save_pace_note_size(&file->pace, file->text->len);
    // A dump that an edit has interrupted fits neither scene.
    if (is_last && control_scene(file->control) == file->scene)
        job_start(&file->writer, write_text, file, true);
}

void state_file_note(StateFile *file, const char *address)
{
    save_pace_note(&file->pace, address, g_get_monotonic_time());
}

static void begin_dump(StateFile *file, Control *control)
{
    file->is_dumping = true;
    file->control = control;
    g_string_truncate(file->text, 0);
    note_scene(file, control_scene(control));
    control_dump(control, gather, file);
}

void state_file_service(StateFile *file, Control *control)
{
    if (file->is_dumping || !job_is_done(&file->writer))
        return;
    if (file->failure || file->scene != control_scene(control))
        save_pace_hurry(&file->pace);
    if (save_pace_take_turn(&file->pace, g_get_monotonic_time()))
        begin_dump(file, control);
}

bool state_file_save_last(StateFile *file, Control *control)
{
    if (!file->is_dumping && !file->is_last) {
        job_join(&file->writer);
        file->is_last = true;
        begin_dump(file, control);
    }
    return !file->is_dumping;
}
