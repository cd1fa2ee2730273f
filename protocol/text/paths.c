#include "protocol/text/paths.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { LINKS_MAX = 40 }; // as in the kernel

// Up to the extension. The dot that begins a hidden file's name begins none.
static int stem_length(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path));
}

char *path_numbered(const char *path, int number)
{
    int stem = stem_length(path);
    return number == 1 ? g_strdup(path)
                       : g_strdup_printf("%.*s-%d%s", stem, path, number, path + stem);
}

char *path_of_part(const char *score_path, int number)
{
    int stem = stem_length(score_path);
    return number == 1
               ? g_strdup(score_path)
               : g_strdup_printf("%.*s.part-%d%s", stem, score_path, number, score_path + stem);
}

char *path_of_inputs(const char *score_path, int first)
{
    g_autofree char *path = g_strdup_printf("%.*s.inputs.wav", stem_length(score_path), score_path);
    return path_numbered(path, first + 1);
}

char *path_of_scene(const char *score_path, int number)
{
    return g_strdup_printf("%.*s.scene-%d.ini", stem_length(score_path), score_path, number);
}

// NULL if it is no link.
static char *follow_link(const char *path)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    if (!target || g_path_is_absolute(target))
        return g_steal_pointer(&target);
    // Any ".." is left to the kernel, since the folder may be a link too.
    g_autofree char *folder = g_path_get_dirname(path);
    return g_build_filename(folder, target, NULL);
}

char *path_resolved(const char *path)
{
    g_autofree char *final = g_strdup(path);
    char *next;
    for (int hops = 0; hops < LINKS_MAX && (next = follow_link(final)); hops++) {
        g_free(final);
        final = next;
    }
    g_autofree char *folder = g_path_get_dirname(final);
    g_autofree char *name = g_path_get_basename(final);
    char real[PATH_MAX];
    return g_build_filename(realpath(folder, real) ? real : folder, name, NULL);
}

bool paths_are_same(const char *first, const char *second)
{
    g_autofree char *a = path_resolved(first);
    g_autofree char *b = path_resolved(second);
    return g_str_equal(a, b);
}
