// Any bytes as a scene file.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "daemon/scene/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    // This key would send the search for sound files to any folder of the machine.
    g_autofree char *lower = g_ascii_strdown((const char *)bytes, (gssize)size);
    if (strstr(lower, "sounds"))
        return -1;
    static char *path;
    if (!path) {
        g_autofree char *folder = g_dir_make_tmp("earfield-XXXXXX", NULL);
        path = g_build_filename(folder, "scene.ini", NULL);
    }
    FILE *file = fopen(path, "wbe");
    fwrite(bytes, 1, size, file);
    fclose(file);

    Faults faults;
    faults_init(&faults, path);
    g_autoptr(Scene) scene = scene_read(&faults);
    g_auto(GStrv) lines = faults_list(&faults);
    g_assert(scene || lines[0]);
    faults_clear(&faults);
    return 0;
}
