// Scores: text with one message a line, `SECONDS ADDRESS ARG...`.
#pragma once

#include "protocol/osc/message.h"
#include "protocol/text/lines.h"

// The first line of a score that earfield writes. One without it is taken as version 1.
#define SCORE_HEADER "# earfield score "
// The last line of a dump, which shows that it is whole.
#define SCORE_TRAILER "# end\n"
enum { SCORE_VERSION = 1, SCORE_MEGABYTES_MAX = 1024 };

typedef struct {
    double seconds;
    int number;
    char *text; // all of the line, if it does not begin with a time; else the rest
    bool has_time;
} ScoreLine;

typedef struct {
    Lines file;
    GArray *lines; // of ScoreLine, in order of time and then of place; no blanks or comments
    GArray *atoms;
} Score;

// Refuses only a file that cannot be read at all. A bad line is found when it is parsed.
bool score_open(Score *score, const char *path, GError **error);
// The same for a text that is in memory already.
bool score_take_lines(Score *score, Lines file, const char *path, GError **error);
void score_close(Score *score);

// Parses a line, once. The message lasts until the next call.
bool score_parse(Score *score, ScoreLine *line, Message *message, GError **error);

// Splits `ADDRESS ARG...` in place. Every argument becomes a text atom, kept in `atoms`.
bool score_split_message(char *text, GArray *atoms, Message *message, GError **error);

// These append text that reads back as the same atoms, and that never spans two lines.
void score_append_atom(GString *out, const Atom *atom);
void score_append_message(GString *out, const Message *message);
void score_append_line(GString *out, double seconds, const Message *message);
