#include "daemon/scene/import/import.h"

#include <errno.h>
#include <string.h>

#include "daemon/scene/import/brakeza.h"
#include "daemon/scene/import/iem.h"
#include "daemon/scene/import/spatgris.h"
#include "protocol/text/lines.h"
#include "protocol/text/printable.h"

enum { MEGABYTES_MAX = 256 };

static bool convert_text(const char *path, const char *text, GString *scene, GError **error)
{
    char first = text[strspn(text, " \t\r\n")];
    if (!first)
        return refuse(error, "%s is empty; export it again", path);
    bool is_xml = first == '<';
    json_error_t fault;
    json_auto_t *root = is_xml ? NULL : json_loads(text, JSON_DECODE_INT_AS_REAL, &fault);
    if (!is_xml && !root)
        return refuse(error, "%s:%d:%d: this is not JSON: %s", path, fault.line, fault.column,
                      fault.text);
    bool is_done = is_xml              ? spatgris_import(text, scene, error)
                   : iem_is_file(root) ? iem_import(root, scene, error)
                                       : brakeza_import(root, scene, error);
    if (!is_done)
        g_prefix_error(error, "%s: ", path);
    return is_done;
}

bool import_file(const char *path, FILE *out, GError **error)
{
    g_autoptr(GString) scene = g_string_new(NULL);
    Lines file;
    bool is_done = lines_open(&file, path, MEGABYTES_MAX, error) &&
                   convert_text(path, file.next, scene, error);
    lines_close(&file);
    if (!is_done) {
        if (error && *error)
            make_printable((*error)->message);
        return false;
    }
    return (fputs(scene->str, out) >= 0 && !fflush(out)) ||
           refuse(error, "cannot write the scene: %s", g_strerror(errno));
}
