#include "protocol/text/name.h"

#include <string.h>

#include "protocol/osc/pattern.h"
#include "protocol/unicode.h"

bool name_check(const char *name, bool is_path, GError **error)
{
    size_t length = strlen(name);
    if (length == 0)
        return refuse(error, "the name is empty");
    if (length > NAME_LENGTH_MAX)
        return refuse(error, "a name may have at most %d bytes", NAME_LENGTH_MAX);
    for (const char *c = name; *c; c++) {
        if (g_ascii_iscntrl(*c))
            return refuse(error, "a name may not hold a control character");
        if (!is_path && (*c == '/' || is_wildcard(*c)))
            return refuse(error,
                          "the name \"%s\" may not hold '%c', which has a meaning in addresses",
                          name, *c);
    }
    return true;
}

void name_normalise(char *name)
{
    char *digits = name + (*name == '-');
    char *point = digits;
    while (g_ascii_isdigit(*point))
        point++;
    if (point > digits && *point == '.' && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
}

static inline unsigned char fold(char c)
{
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

char *name_fold(const char *name)
{
    g_autofree char *composed = unicode_compose(name);
    return g_ascii_strdown(composed ? composed : name, -1);
}

// How many bytes they share. The terminators count too.
static size_t shared_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] == b[length] && a[length])
        length++;
    while (fold(a[length]) == fold(b[length]) && a[length++])
        continue;
    return length;
}

static bool is_whole(const char *name, size_t length)
{
    return length > 0 && !name[length - 1];
}

bool name_equal(const char *a, const char *b)
{
    size_t length = shared_length(a, b);
    if (is_whole(a, length))
        return true;
    // Two spellings of one name part at a byte that is not ASCII.
    if (!((a[length] | b[length]) & 0x80))
        return false;
    g_autofree char *composed_a = unicode_compose(a), *composed_b = unicode_compose(b);
    a = composed_a ? composed_a : a;
    return is_whole(a, shared_length(a, composed_b ? composed_b : b));
}

guint64 name_hash(const char *name)
{
    g_autofree char *composed = unicode_compose(name);
    guint64 hash = 14695981039346656037U; // FNV-1a
    for (const char *c = composed ? composed : name; *c; c++)
        hash = (hash ^ fold(*c)) * 1099511628211U;
    return hash;
}

guint name_hash_func(gconstpointer name)
{
    return (guint)name_hash(name);
}

gboolean name_equal_func(gconstpointer a, gconstpointer b)
{
    return name_equal(a, b);
}

GHashTable *name_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(name_hash_func, name_equal_func, NULL, free_value);
}

// Insertions, deletions, changes and swaps of neighbours. Gives up once past `limit`.
static int edit_distance(const char *a, int a_length, const char *b, int b_length, int limit)
{
    int rows[3][NAME_LENGTH_MAX + 1];
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        int least = row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int cost = above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            cost = MIN(cost, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                cost = MIN(cost, two_above[j - 2] + 1);
            row[j] = cost;
            least = MIN(least, cost);
        }
        if (least > limit)
            return least;
    }
    return rows[a_length % 3][b_length];
}

Nearest nearest_begin(const char *typed)
{
    int length = (int)strnlen(typed, NAME_LENGTH_MAX);
    return (Nearest){.typed = typed, .distance = CLAMP((length + 1) / 3, 1, 4) + 1};
}

// "grass1" for "steps/grass1", or "rain.wav" for "rain".
static bool is_same_file(const char *typed, const char *candidate, int length)
{
    const char *base = strrchr(candidate, '/');
    return (base && name_equal(base + 1, typed)) ||
           (!g_ascii_strncasecmp(typed, candidate, length) && typed[length] == '.');
}

void nearest_consider(Nearest *nearest, const char *candidate)
{
    int typed_length = (int)strnlen(nearest->typed, NAME_LENGTH_MAX);
    int length = (int)strnlen(candidate, NAME_LENGTH_MAX);
    int distance = ABS(typed_length - length);
    if (is_same_file(nearest->typed, candidate, length))
        distance = 0;
    else if (distance <= nearest->distance)
        distance =
            edit_distance(nearest->typed, typed_length, candidate, length, nearest->distance);
    // Ties go to the first in the alphabet, so that the answer does not depend on a table's order.
    if (distance < nearest->distance ||
        (distance == nearest->distance && nearest->best && strcmp(candidate, nearest->best) < 0)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

void nearest_consider_keys(Nearest *nearest, GHashTable *names)
{
    GHashTableIter iter;
    gpointer name;
    g_hash_table_iter_init(&iter, names);
    for (int i = 0; i < NEAREST_CANDIDATES_MAX && g_hash_table_iter_next(&iter, &name, NULL); i++)
        nearest_consider(nearest, name);
}

bool nearest_refuse(const Nearest *nearest, const char *what, const char *advice, GError **error)
{
    if (nearest->best)
        return refuse(error, "unknown %s \"%.255s\"; did you mean \"%s\"?", what, nearest->typed,
                      nearest->best);
    return refuse(error, "unknown %s \"%.255s\"; %s", what, nearest->typed, advice);
}
