#include "daemon/host/files/companions.h"

#include <glib.h>
#include <string.h>

static int stem_length(const char *path)
{
    const char *point = strrchr(path, '.');
    return point && !strchr(point, '/') ? (int)(point - path) : (int)strlen(path);
}

char *companion_inputs(const char *score_path)
{
    return g_strdup_printf("%.*s.inputs.wav", stem_length(score_path), score_path);
}

char *companion_scene(const char *score_path, int number)
{
    return g_strdup_printf("%.*s.scene-%d.ini", stem_length(score_path), score_path, number);
}
