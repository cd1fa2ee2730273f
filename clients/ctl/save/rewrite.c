#include "clients/ctl/save/rewrite.h"

#include <string.h>

#include "clients/ctl/save/line.h"
#include "protocol/text/ini_line.h"
#include "protocol/text/lines.h"
#include "protocol/text/name.h"

typedef struct {
    char *text, *ending; // the last line may have no ending
    GPtrArray *added;    // lines to follow it, or NULL
} Row;

typedef struct {
    size_t mark_length; // of a byte order mark
    GArray *rows;       // by line number; row 0 is empty
    const char *ending; // for new lines
    bool prefers_db;
} Draft;

static Row *row_at(const Draft *draft, int number)
{
    return &g_array_index(draft->rows, Row, CLAMP(number, 0, (int)draft->rows->len - 1));
}

static void clear_row(gpointer data)
{
    Row *row = data;
    g_free(row->text);
    g_free(row->ending);
    g_clear_pointer(&row->added, g_ptr_array_unref);
}

// The reader's own splitting gives the places, so that both count lines alike.
static void split_rows(Draft *draft, const char *text)
{
    Lines lines = lines_of(g_string_new(text));
    draft->mark_length = lines.next - lines.text->str;
    g_array_append_vals(draft->rows, &(Row){g_strdup(""), g_strdup("")}, 1);
    for (const char *line; (line = lines_next(&lines));) {
        const char *start = text + (line - lines.text->str), *end = start + strcspn(start, "\r\n");
        Row row = {g_strndup(start, end - start),
                   g_strndup(end, text + (lines.next - lines.text->str) - end)};
        g_array_append_val(draft->rows, row);
    }
    lines_close(&lines);
    draft->ending = *row_at(draft, 1)->ending ? row_at(draft, 1)->ending : "\n";
}

static bool has_more_db_than_gain(const Draft *draft)
{
    int lead = 0;
    for (guint i = 0; i < draft->rows->len; i++) {
        Line line;
        if (!line_split(&line, row_at(draft, (int)i)->text))
            continue;
        lead += name_equal(line.key, KEYS[KEY_DB].name) - name_equal(line.key, KEYS[KEY_GAIN].name);
        line_clear(&line);
    }
    return lead >= 0;
}

static void add_after(Row *row, char *line)
{
    if (!row->added)
        row->added = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(row->added, line);
}

static char *header_of(const Change *change)
{
    g_autofree char *name = *change->name ? line_quote(change->name) : NULL;
    return g_strconcat("[", KINDS[change->kind].name, name ? " " : "", name ? name : "", "]", NULL);
}

// Laid out as the nearest key above it is.
static char *compose_after(const Draft *draft, int number, const Change *change)
{
    Line model;
    while (number > 0 && !line_split(&model, row_at(draft, number)->text))
        number--;
    char *line = line_compose(number > 0 ? &model : NULL, change, draft->prefers_db);
    if (number > 0)
        line_clear(&model);
    return line;
}

// Returns the line that it has written.
static const char *write_in_section(const Draft *draft, const Change *change)
{
    Row *row = row_at(draft, change->line);
    Line old;
    if (!line_split(&old, row->text)) {
        char *line = compose_after(draft, change->section_end, change);
        add_after(row_at(draft, change->section_end), line);
        return line;
    }
    g_free(row->text);
    row->text = line_rewrite(&old, change);
    line_clear(&old);
    return row->text;
}

static const char *write_at_end(const Draft *draft, const Change *change, bool opens_section)
{
    int end = (int)draft->rows->len - 1;
    Row *last = row_at(draft, end);
    if (opens_section && (last->added || *last->text))
        add_after(last, g_strdup(""));
    if (opens_section)
        add_after(last, header_of(change));
    char *line = compose_after(draft, end, change);
    add_after(last, line);
    return line;
}

static void note(GPtrArray *report, const Change *change, const char *line)
{
    g_autofree char *header = header_of(change);
    g_autofree char *setting = g_strstrip(g_strndup(line, ini_comment_start(line)));
    g_ptr_array_add(report, g_strconcat(header, " ", setting, NULL));
}

// The mere header [acoustics] turns the rooms on, which saving another of its keys must not do.
static void keep_rooms_off(const Draft *draft, const GArray *changes, const Change *first,
                           GPtrArray *report)
{
    for (guint i = 0; i < changes->len; i++)
        if (g_array_index(changes, Change, i).key == KEY_ACOUSTICS_ENABLED)
            return;
    Change off = *first;
    off.key = KEY_ACOUSTICS_ENABLED;
    off.key_name = KEYS[off.key].name;
    off.value = "no";
    note(report, &off, write_at_end(draft, &off, false));
}

// A file whose last line has no ending still has none.
static char *join_rows(const Draft *draft, const char *text)
{
    GString *out = g_string_new_len(text, (gssize)draft->mark_length);
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = row_at(draft, (int)i);
        const char *ending = *row->ending ? row->ending : draft->ending;
        g_string_append(out, row->text);
        for (guint j = 0; row->added && j < row->added->len; j++)
            g_string_append(g_string_append(out, ending), row->added->pdata[j]);
        g_string_append(out, row->ending);
    }
    return g_string_free(out, FALSE);
}

char *rewrite_scene(const char *text, const GArray *changes, GPtrArray *report)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, clear_row);
    Draft draft = {.rows = rows};
    split_rows(&draft, text);
    draft.prefers_db = has_more_db_than_gain(&draft);
    const Change *all = (const Change *)changes->data, *previous = NULL;
    // New sections come second, since the file's last section may be getting new keys too.
    for (guint i = 0; i < changes->len; i++)
        if (all[i].section_end)
            note(report, &all[i], write_in_section(&draft, &all[i]));
    for (guint i = 0; i < changes->len; i++) {
        if (all[i].section_end)
            continue;
        bool opens_section =
            !previous || previous->kind != all[i].kind || !g_str_equal(previous->name, all[i].name);
        note(report, &all[i], write_at_end(&draft, &all[i], opens_section));
        if (opens_section && all[i].kind == KIND_ACOUSTICS)
            keep_rooms_off(&draft, changes, &all[i], report);
        previous = &all[i];
    }
    return join_rows(&draft, text);
}
