#include "protocol/osc/pattern.h"

#include <string.h>

// Every length of the text that the pattern so far could have used up, in rising order.
typedef struct {
    int count;
    short lengths[PATTERN_LENGTH_MAX + 1];
} Progress;

bool pattern_has_wildcard(const char *text)
{
    return strpbrk(text, "*?[]{}") != NULL;
}

static const char *token_end(const char *token)
{
    if (*token != '[' && *token != '{')
        return token;
    return strchr(token, *token == '[' ? ']' : '}');
}

bool pattern_check(const char *pattern, GError **error)
{
    if (strlen(pattern) > PATTERN_LENGTH_MAX)
        return refuse(error, "a pattern may have at most %d bytes", PATTERN_LENGTH_MAX);
    for (const char *token = pattern; *token; token = token_end(token) + 1)
        if (!token_end(token))
            return refuse(error, "the pattern \"%s\" does not close its '%c'", pattern, *token);
    return true;
}

// A range is in ASCII's order, so folding its ends would change what lies between them. That is
// done only to make sense of one like a-Z.
static bool is_in_range(char low, char high, char c)
{
    if (low > high) {
        low = g_ascii_tolower(low);
        high = g_ascii_tolower(high);
    }
    char lower = g_ascii_tolower(c), upper = g_ascii_toupper(c);
    return (lower >= low && lower <= high) || (upper >= low && upper <= high);
}

static bool is_in_set(const char *first, const char *end, char c)
{
    bool is_negated = *first == '!';
    for (const char *member = first + is_negated; member < end; member++) {
        char low = *member;
        if (member + 2 < end && member[1] == '-')
            member += 2;
        if (is_in_range(low, *member, c))
            return !is_negated;
    }
    return is_negated;
}

static bool accepts(const char *token, const char *end, char c)
{
    if (*token == '?' || *token == '[')
        return c && c != '/' && (*token == '?' || is_in_set(token + 1, end, c));
    return *token == c || g_ascii_tolower(*token) == g_ascii_tolower(c);
}

static void take_character(Progress *progress, const char *token, const char *end, const char *text)
{
    int kept = 0;
    for (int i = 0; i < progress->count; i++)
        if (accepts(token, end, text[progress->lengths[i]]))
            progress->lengths[kept++] = progress->lengths[i] + 1;
    progress->count = kept;
}

// With no '/' in a wildcard, all lengths lie in one part of the text, and the shortest says all.
static void take_any(Progress *progress, const char *text)
{
    int length = progress->lengths[0];
    progress->count = 1;
    while (text[length] && text[length] != '/')
        progress->lengths[progress->count++] = ++length;
}

static void take_choice(Progress *progress, const char *token, const char *end, const char *text)
{
    bool is_reached[PATTERN_LENGTH_MAX + 1] = {0};
    int longest = 0;
    for (const char *choice = token + 1; choice <= end;) {
        int length = (int)strcspn(choice, ",}");
        for (int i = 0; i < progress->count && !memchr(choice, '/', length); i++) {
            int start = progress->lengths[i];
            if (!g_ascii_strncasecmp(text + start, choice, length)) {
                is_reached[start + length] = true;
                longest = MAX(longest, start + length);
            }
        }
        choice += length + 1;
    }
    progress->count = 0;
    for (int length = 0; length <= longest; length++)
        if (is_reached[length])
            progress->lengths[progress->count++] = length;
}

// The longest start of `text` that the pattern matches, or -1.
static int longest_match(const char *pattern, const char *text)
{
    Progress progress;
    progress.count = strnlen(text, PATTERN_LENGTH_MAX + 1) <= PATTERN_LENGTH_MAX;
    progress.lengths[0] = 0;
    for (const char *token = pattern; *token && progress.count; token++) {
        const char *end = token_end(token);
        if (*token == '*')
            take_any(&progress, text);
        else if (*token == '{')
            take_choice(&progress, token, end, text);
        else
            take_character(&progress, token, end, text);
        token = end;
    }
    return progress.count ? progress.lengths[progress.count - 1] : -1;
}

bool pattern_matches(const char *pattern, const char *text)
{
    int length = longest_match(pattern, text);
    return length >= 0 && !text[length];
}

bool pattern_covers(const char *pattern, const char *address)
{
    int length = longest_match(pattern, address);
    return length > 0 && (!address[length] || address[length] == '/' || address[length - 1] == '/');
}
