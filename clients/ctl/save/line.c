#include "clients/ctl/save/line.h"

#include <math.h>
#include <string.h>

#include "protocol/schema/parser.h"
#include "protocol/text/ini_line.h"
#include "protocol/text/lines.h"

static const double SILENT_DB = -96;

static const char *skip_spaces(const char *text, const char *end)
{
    for (;;) {
        if (text < end && g_ascii_isspace(*text))
            text++;
        else if (text < end && g_str_has_prefix(text, NO_BREAK_SPACE))
            text += strlen(NO_BREAK_SPACE);
        else
            return text;
    }
}

// Where the spaces before `end` begin.
static const char *trim_spaces(const char *text, const char *end)
{
    const char *trimmed = text;
    for (const char *c = text; (c = skip_spaces(c, end)) < end;)
        trimmed = ++c;
    return trimmed;
}

bool line_split(Line *line, const char *text)
{
    const char *comment = text + ini_comment_start(text);
    const char *key = skip_spaces(text, comment), *sign = text + strcspn(text, INI_EQUALS);
    if (sign >= comment || *key == '[')
        return false;
    const char *equals = trim_spaces(key, sign), *value = skip_spaces(sign + 1, comment);
    const char *gap = trim_spaces(value, comment);
    *line = (Line){g_strndup(text, key - text),       g_strndup(key, equals - key),
                   g_strndup(equals, value - equals), g_strndup(value, gap - value),
                   g_strndup(gap, comment - gap),     g_strdup(comment)};
    return true;
}

void line_clear(Line *line)
{
    char *parts[] = {line->indent, line->key, line->equals, line->value, line->gap, line->comment};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
}

char *line_quote(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    bool is_whole = *text && !text[ini_comment_start(text)] &&
                    g_str_equal(ini_unquote(copy), text) && !strstr(text, NO_BREAK_SPACE);
    return is_whole ? g_strdup(text) : g_strconcat("\"", text, "\"", NULL);
}

// NULL for a gain beyond the range of `db`.
static char *spell_as_db(const char *gain)
{
    double db = fmax(SILENT_DB, 20 * log10(g_ascii_strtod(gain, NULL)));
    char buffer[ATOM_TEXT_SIZE];
    db = round(db * 1e5) / 1e5;
    return db <= KEYS[KEY_DB].max ? g_strdup(atom_to_text(&DOUBLE_ATOM(db), buffer)) : NULL;
}

static char *spell_boolean(const char *old, const char *value)
{
    static const char *const pairs[][2] = {{"false", "true"}, {"off", "on"}, {"0", "1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (name_equal(old, pairs[i][0]) || name_equal(old, pairs[i][1]))
            return g_strdup(pairs[i][g_str_equal(value, "yes")]);
    return g_strdup(value);
}

// Items and what lies between them, turn about.
static GStrv split_list(const char *text)
{
    return g_regex_split_simple("([" SEPARATORS "]+)", text, G_REGEX_RAW, 0);
}

static bool is_same_item(const char *a, const char *b)
{
    double first, second;
    return text_to_number(a, &first) && text_to_number(b, &second) ? first == second
                                                                   : name_equal(a, b);
}

// A list of the same length keeps its spacing, and its spelling of the items that are unchanged.
// Another has commas between as many items as the old one had.
static char *spell_list(const char *old, const char *value, bool has_own_commas)
{
    g_auto(GStrv) before = split_list(old), after = split_list(value);
    guint count = g_strv_length(after), group = 1;
    bool is_alike = g_strv_length(before) == count;
    while (group < g_strv_length(before) && !strchr(before[group], ','))
        group += 2;
    bool is_grouped = group < g_strv_length(before) && !has_own_commas;
    for (guint i = 1; is_alike && has_own_commas && i < count; i += 2)
        is_alike = !strchr(before[i], ',') == !strchr(after[i], ',');
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        if (is_alike && (i % 2 || is_same_item(before[i], after[i])))
            g_string_append(out, before[i]);
        else
            g_string_append(out, is_grouped && i % (group + 1) == group ? before[group] : after[i]);
    }
    return g_string_free(out, FALSE);
}

static char *spell_like(const char *old, const Change *change, const char *value)
{
    g_autofree char *copy = g_strdup(old);
    const char *bare = ini_unquote(copy);
    ValueType type = KEYS[change->key].type;
    bool is_list = type == TYPE_NUMBERS || type == TYPE_NAMES || type == TYPE_POINTS;
    // Stray separators at an end are no pattern to follow.
    bool is_tidy = *bare && !strchr(SEPARATORS, *bare) &&
                   !strchr(SEPARATORS, bare[strlen(bare) - 1]) && !strstr(bare, NO_BREAK_SPACE);
    g_autofree char *spelled = type == TYPE_BOOLEAN ? spell_boolean(bare, value)
                               : is_list && is_tidy ? spell_list(bare, value, strchr(value, ','))
                                                    : g_strdup(value);
    bool keeps_quotes = bare != copy && *old == '"' && !strchr(spelled, '"');
    return keeps_quotes ? g_strconcat("\"", spelled, "\"", NULL) : line_quote(spelled);
}

// A comment that was lined up with others stays in its column, if there is room.
static char *gap_after(const Line *old, const char *key, const char *value)
{
    size_t width = strlen(old->gap);
    if (!*old->comment || width < 2 || strspn(old->gap, " ") < width)
        return g_strdup(*old->comment && !width ? " " : old->gap);
    glong growth = g_utf8_strlen(key, -1) + g_utf8_strlen(value, -1) - g_utf8_strlen(old->key, -1) -
                   g_utf8_strlen(old->value, -1);
    return g_strnfill(MAX((glong)width - growth, 1), ' ');
}

char *line_rewrite(const Line *old, const Change *change)
{
    bool is_in_db = change->key == KEY_GAIN && name_equal(old->key, KEYS[KEY_DB].name);
    g_autofree char *db = is_in_db ? spell_as_db(change->value) : NULL;
    bool keeps_key = db || name_equal(old->key, change->key_name);
    const char *key = keeps_key ? old->key : change->key_name;
    g_autofree char *value = keeps_key ? spell_like(old->value, change, db ? db : change->value)
                                       : line_quote(change->value);
    g_autofree char *gap = gap_after(old, key, value);
    return g_strconcat(old->indent, key, old->equals, value, gap, old->comment, NULL);
}

char *line_compose(const Line *model, const Change *change, bool prefers_db)
{
    g_autofree char *db = change->key == KEY_GAIN && prefers_db ? spell_as_db(change->value) : NULL;
    g_autofree char *value = line_quote(db ? db : change->value);
    return g_strconcat(model ? model->indent : "", db ? KEYS[KEY_DB].name : change->key_name,
                       model ? model->equals : " = ", value, NULL);
}
