#include "daemon/acoustics/obj.h"

#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF", SPACES[] = " \t";

typedef struct {
    const char *next, *end;
    int line;
} Reader;

// One line, or several that backslashes join. A comment's backslash is of a Windows path.
static void read_statement(Reader *reader, GString *statement)
{
    g_string_truncate(statement, 0);
    while (reader->next < reader->end) {
        const char *start = reader->next, *stop = start;
        while (stop < reader->end && *stop != '\n' && *stop != '\r')
            stop++;
        reader->next = stop + (stop < reader->end);
        reader->next += reader->next < reader->end && *stop == '\r' && *reader->next == '\n';
        reader->line++;
        g_string_append_len(statement, start, stop - start);
        if (stop == start || stop[-1] != '\\' || strchr(statement->str, '#'))
            return;
        statement->str[statement->len - 1] = ' ';
    }
}

// What follows the third number is a colour, or a weight that only curves use.
static bool append_vertex(GString *out, char *numbers)
{
    g_string_append_c(out, 'v');
    for (int axis = 0; axis < 3; axis++) {
        numbers += strspn(numbers, SPACES);
        size_t length = strcspn(numbers, " \t#");
        // Old Windows programs write what is not a number as 1.#IND or 1.#QNAN.
        if (length && g_str_has_prefix(numbers + length - 1, ".#")) {
            g_string_append(out, " nan");
            numbers += strcspn(numbers, SPACES);
            continue;
        }
        // Some exporters write their locale's decimal comma.
        for (char *comma; (comma = memchr(numbers, ',', length));)
            *comma = '.';
        char *end;
        g_ascii_strtod(numbers, &end);
        // Assimp's own examples put an exponent's sign first, as in 3.1+e2.
        if (end > numbers && (*end == '+' || *end == '-') && g_ascii_tolower(end[1]) == 'e') {
            end[1] = end[0];
            end[0] = 'e';
            g_ascii_strtod(numbers, &end);
        }
        if (length == 0 || end != numbers + length)
            return false;
        g_string_append(out, *numbers == '.' ? " 0" : " ");
        g_string_append_len(out, numbers, (gssize)length);
        numbers = end;
    }
    g_string_append_c(out, '\n');
    return true;
}

// Each corner's first index is its vertex. The others are a texture's and a normal's.
static void append_face(GString *out, const char *corners)
{
    g_string_append_c(out, 'f');
    for (corners += strspn(corners, SPACES); *corners && *corners != '#';) {
        g_string_append_len(g_string_append_c(out, ' '), corners,
                            (gssize)strcspn(corners, " \t#/"));
        corners += strcspn(corners, " \t#");
        corners += strspn(corners, SPACES);
    }
    g_string_append_c(out, '\n');
}

static bool append_statement(GString *out, char *statement)
{
    char *keyword = statement + strspn(statement, SPACES);
    char *rest = keyword + strcspn(keyword, SPACES);
    if (*rest)
        *rest++ = '\0';
    if (g_str_equal(keyword, "v"))
        return append_vertex(out, rest);
    if (g_str_equal(keyword, "f"))
        append_face(out, rest);
    else if (g_strv_contains((const char *[]){"o", "g", "usemtl", NULL}, keyword))
        g_string_append_printf(out, "%s %s\n", keyword, rest);
    return true;
}

GString *obj_respell(const char *text, size_t size, GError **error)
{
    Reader reader = {text, text + size};
    if (size >= strlen(BYTE_ORDER_MARK) && !memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        reader.next += strlen(BYTE_ORDER_MARK);
    g_autoptr(GString) out = g_string_new("\n");
    g_autoptr(GString) statement = g_string_new(NULL);
    while (reader.next < reader.end) {
        read_statement(&reader, statement);
        if (!append_statement(out, statement->str))
            return refuse_null(error, "line %d: a vertex needs three numbers", reader.line);
    }
    if (strstr(out->str, "\nf "))
        return g_steal_pointer(&out);
    return refuse_null(error, "the mesh has no triangles");
}
