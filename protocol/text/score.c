#include "protocol/text/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/text/printable.h"

static const double SECONDS_MAX = 1e9;
static const char SPACES[] = " \t\f\v";

static char *skip_to_token(char *text)
{
    text += strspn(text, SPACES);
    return *text == '#' || *text == ';' ? text + strlen(text) : text;
}

static bool take_quoted(char **cursor, GError **error)
{
    char *out = *cursor, *in = out + 1;
    for (; *in != '"'; in++) {
        if (!*in)
            return refuse(error, "a double quote is not closed");
        if (in[0] == '\\' && (in[1] == '"' || in[1] == '\\'))
            in++;
        *out++ = *in;
    }
    *out = '\0';
    *cursor = in + 1;
    return true;
}

// Ends the token at `*cursor` in place, and moves on to the next.
static bool take_token(char **cursor, GError **error)
{
    if (**cursor == '"') {
        if (!take_quoted(cursor, error))
            return false;
    } else {
        *cursor += strcspn(*cursor, SPACES);
        if (**cursor)
            *(*cursor)++ = '\0';
    }
    *cursor = skip_to_token(*cursor);
    return true;
}

bool score_split_message(char *text, GArray *atoms, Message *message, GError **error)
{
    char *cursor = skip_to_token(text);
    *message = (Message){.address = cursor};
    if (!*cursor)
        return refuse(error, "there is no address, such as /play");
    if (!take_token(&cursor, error))
        return false;
    g_array_set_size(atoms, 0);
    while (*cursor) {
        g_array_append_vals(atoms, &TEXT_ATOM(cursor), 1);
        if (!take_token(&cursor, error))
            return false;
    }
    message->count = (int)atoms->len;
    message->atoms = (Atom *)atoms->data;
    return true;
}

// A line without a time stays beside the one before it.
static ScoreLine read_time(char *text, int number, double previous)
{
    char *end;
    double seconds = g_ascii_strtod(text, &end);
    if (end == text || !strchr(SPACES, *end) || !(seconds >= 0 && seconds <= SECONDS_MAX))
        return (ScoreLine){previous, number, text, false};
    return (ScoreLine){seconds, number, end, true};
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    double first = ((const ScoreLine *)a)->seconds, second = ((const ScoreLine *)b)->seconds;
    return (first > second) - (first < second);
}

bool score_open(Score *score, const char *path, GError **error)
{
    *score = (Score){0};
    Lines file;
    return lines_open(&file, path, SCORE_MEGABYTES_MAX, error) &&
           score_take_lines(score, file, path, error);
}

bool score_take_lines(Score *score, Lines file, const char *path, GError **error)
{
    *score = (Score){.file = file};
    const char *first = score->file.next;
    if (g_str_has_prefix(first, SCORE_HEADER) &&
        strtol(first + strlen(SCORE_HEADER), NULL, 10) > SCORE_VERSION) {
        lines_close(&score->file);
        return refuse(error, "%s:1: a later earfield wrote this score; this one reads version %d",
                      path, SCORE_VERSION);
    }
    score->lines = g_array_new(FALSE, FALSE, sizeof(ScoreLine));
    score->atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    ScoreLine line = {0};
    for (char *text; (text = lines_next(&score->file));) {
        text = skip_to_token(text);
        if (*text) {
            line = read_time(text, score->file.number, line.seconds);
            g_array_append_val(score->lines, line);
        }
    }
    g_array_sort(score->lines, compare_times); // stable
    return true;
}

void score_close(Score *score)
{
    lines_close(&score->file);
    g_clear_pointer(&score->lines, g_array_unref);
    g_clear_pointer(&score->atoms, g_array_unref);
}

bool score_parse(Score *score, ScoreLine *line, Message *message, GError **error)
{
    if (line->has_time)
        return score_split_message(line->text, score->atoms, message, error);
    return refuse(error, "a line begins with its time, from 0 to %.0f seconds, not with \"%.*s\"",
                  SECONDS_MAX, (int)MIN(strcspn(line->text, SPACES), 60), line->text);
}

static bool needs_quotes(const char *text)
{
    for (const char *c = text; *c; c++)
        if (*c == ' ' || *c == '"' || control_length(c) ||
            (c[0] == NO_BREAK_SPACE[0] && c[1] == NO_BREAK_SPACE[1]))
            return true;
    return !*text || *text == '#' || *text == ';';
}

void score_append_atom(GString *out, const Atom *atom)
{
    char buffer[ATOM_TEXT_SIZE];
    const char *text = atom_to_text(atom, buffer);
    if (!needs_quotes(text)) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *c = text, *control_end = c; *c; c++) {
        control_end = MAX(control_end, c + control_length(c));
        if (*c == '"' || *c == '\\')
            g_string_append_c(out, '\\');
        // Control characters are valid in no name, and between the items of a list mean a space.
        g_string_append_c(out, c < control_end ? ' ' : *c);
    }
    g_string_append_c(out, '"');
}

void score_append_message(GString *out, const Message *message)
{
    score_append_atom(out, &TEXT_ATOM(message->address));
    for (int i = 0; i < message->count; i++) {
        g_string_append_c(out, ' ');
        score_append_atom(out, &message->atoms[i]);
    }
}

void score_append_line(GString *out, double seconds, const Message *message)
{
    // A microsecond names one frame at any rate.
    score_append_atom(out, &DOUBLE_ATOM(round(seconds * 1e6) / 1e6));
    g_string_append_c(out, ' ');
    score_append_message(out, message);
    g_string_append_c(out, '\n');
}
