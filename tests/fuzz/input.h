// A fuzzer's input, as the file or the scene that a parser wants.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "daemon/scene/reader.h"

// Always the same path, in a folder of its own.
static inline const char *input_as_file(const uint8_t *bytes, size_t size)
{
    static char *path;
    if (!path) {
        g_autofree char *folder = g_dir_make_tmp("earfield-XXXXXX", NULL);
        path = g_build_filename(folder, "input", NULL);
    }
    remove(path);
    FILE *file = fopen(path, "wbe");
    fwrite(bytes, 1, size, file);
    fclose(file);
    return path;
}

// The server's `sounds` would send the search for sound files to any folder of the machine.
static inline bool may_name_a_folder(const uint8_t *bytes, size_t size)
{
    g_autofree char *lower = g_ascii_strdown((const char *)bytes, (gssize)size);
    return strstr(lower, "server") && strstr(lower, "sounds");
}

// NULL if it has an error, which must then be told.
static inline Scene *input_as_scene(const uint8_t *bytes, size_t size)
{
    Faults faults;
    faults_init(&faults, input_as_file(bytes, size));
    Scene *scene = scene_read(&faults);
    g_auto(GStrv) lines = faults_list(&faults);
    g_assert(scene || lines[0]);
    faults_clear(&faults);
    return scene;
}
