#include "daemon/host/offline/destination.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return !stat(first, &a) && !stat(second, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool destination_open(Destination *destination, const char *path, const char *scene_path,
                      const char *score_path, GError **error)
{
    *destination = (Destination){0};
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        if (is_same_file(path, scene_path) || is_same_file(path, score_path))
            return refuse(error, "%s is the scene or the score; give -o another name", path);
        destination->final = realpath(path, NULL);
    }
    destination->path =
        destination->final ? g_strconcat(destination->final, ".part", NULL) : g_strdup(path);
    return true;
}

static bool has_played(const Control *control, const char *path)
{
    const GPtrArray *sounds = control_scene(control)->sections[KIND_SOUND];
    for (guint i = 0; i < sounds->len; i++) {
        const Section *sound = sounds->pdata[i];
        for (guint j = 0; control_has_played(control, sound) && j < sound->settings->len; j++) {
            const Setting *file = sound->settings->pdata[j];
            if (file->key == KEY_FILE && is_same_file(file->words[0], path))
                return true;
        }
    }
    return false;
}

static bool replace(const Destination *destination, const Control *control, GError **error)
{
    if (!control)
        return remove(destination->path) == 0;
    if (has_played(control, destination->final))
        return refuse(error, "%s is a sound that the score plays, so the render is left in %s",
                      destination->final, destination->path);
    return rename(destination->path, destination->final) == 0 ||
           refuse(error, "%s: cannot replace it: %s", destination->final, g_strerror(errno));
}

bool destination_close(Destination *destination, const Control *control, GError **error)
{
    bool is_done = !destination->final || replace(destination, control, error);
    g_free(destination->path);
    free(destination->final);
    return is_done && control;
}
