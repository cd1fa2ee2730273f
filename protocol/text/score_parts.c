#include "protocol/text/score_parts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/text/paths.h"

enum { PIECES_IN_WHOLE = 16, TAIL_BYTES = 256 << 10 };

static int64_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) ? -1 : status.st_size;
}

// NULL, with errno, if it cannot be read.
static GString *read_at(const char *path, int64_t offset, size_t size)
{
    g_autoptr(GString) text = g_string_sized_new(size);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    ssize_t got = pread(fd, text->str, size, offset);
    close(fd);
    return got < 0 ? NULL : g_string_set_size(g_steal_pointer(&text), got);
}

// Only what the server wrote is sure to be in order of time.
static bool comes_in_pieces(const ScoreParts *parts)
{
    g_autoptr(GString) start = size_of(parts->path) > parts->whole_max
                                   ? read_at(parts->path, 0, strlen(SCORE_HEADER))
                                   : NULL;
    return start && g_str_equal(start->str, SCORE_HEADER);
}

static bool read_part(ScoreParts *parts, GError **error)
{
    int lines_before = parts->offset ? parts->score.file.number : 0;
    score_close(&parts->score);
    if (!parts->offset && !comes_in_pieces(parts))
        return score_open(&parts->score, parts->path, error);
    size_t size = parts->whole_max / PIECES_IN_WHOLE;
    GString *text = read_at(parts->path, parts->offset, size);
    if (!text)
        return refuse(error, "%s: cannot read it: %s", parts->path, g_strerror(errno));
    bool is_last = text->len < size;
    const char *last_break = memrchr(text->str, '\n', text->len);
    if (!is_last && last_break)
        g_string_truncate(text, last_break + 1 - text->str);
    parts->offset = is_last ? 0 : parts->offset + (int64_t)text->len;
    return score_take_lines(&parts->score, (Lines){text, text->str, lines_before}, parts->path,
                            error);
}

bool score_parts_open(ScoreParts *parts, const char *path, int64_t whole_max, GError **error)
{
    *parts = (ScoreParts){
        .path = g_strdup(path), .first_path = path, .number = 1, .whole_max = whole_max};
    return read_part(parts, error);
}

static bool has_part(const ScoreParts *parts, int number)
{
    g_autofree char *path = path_of_part(parts->first_path, number);
    return size_of(path) >= 0;
}

bool score_parts_next(ScoreParts *parts, GError **error)
{
    if (parts->offset)
        return read_part(parts, error);
    // A part that is missing before another is an error.
    if (!has_part(parts, parts->number + 1) && !has_part(parts, parts->number + 2))
        return false;
    g_free(parts->path);
    parts->path = path_of_part(parts->first_path, ++parts->number);
    return read_part(parts, error);
}

void score_parts_close(ScoreParts *parts)
{
    score_close(&parts->score);
    g_clear_pointer(&parts->path, g_free);
}

static double last_time(const Score *score)
{
    guint count = score->lines->len;
    return count ? g_array_index(score->lines, ScoreLine, count - 1).seconds : 0;
}

double score_parts_seconds(const ScoreParts *parts)
{
    int last = parts->number;
    while (has_part(parts, last + 1))
        last++;
    g_autofree char *path = path_of_part(parts->first_path, last);
    GString *tail = last == parts->number && !parts->offset
                        ? NULL
                        : read_at(path, MAX(size_of(path) - TAIL_BYTES, 0), TAIL_BYTES);
    Score end;
    if (!tail ||
        !score_take_lines(&end, (Lines){tail, tail->str + strcspn(tail->str, "\n")}, path, NULL))
        return last_time(&parts->score);
    double seconds = MAX(last_time(&end), last_time(&parts->score));
    score_close(&end);
    return seconds;
}
