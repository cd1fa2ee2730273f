#include "protocol/osc/pattern.h"

#include <string.h>

// Every length of the text that the pattern so far could have used up, in rising order.
typedef struct {
    int count;
    short lengths[PATTERN_LENGTH_MAX + 1];
} Reach;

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
    if (strstr(pattern, "//"))
        return refuse(error, "OSC 1.1's \"//\" is not read; give each part, as in /emitter/*/gain");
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

static void take_character(Reach *reach, const char *token, const char *end, const char *text)
{
    int kept = 0;
    for (int i = 0; i < reach->count; i++)
        if (accepts(token, end, text[reach->lengths[i]]))
            reach->lengths[kept++] = reach->lengths[i] + 1;
    reach->count = kept;
}

// With no '/' in a wildcard, all lengths lie in one part of the text, and the shortest says all.
static void take_any(Reach *reach, const char *text)
{
    int length = reach->lengths[0];
    reach->count = 1;
    while (text[length] && text[length] != '/')
        reach->lengths[reach->count++] = ++length;
}

static void take_choice(Reach *reach, const char *token, const char *end, const char *text)
{
    bool is_reached[PATTERN_LENGTH_MAX + 1] = {0};
    int longest = 0;
    for (const char *choice = token + 1; choice <= end;) {
        int length = (int)strcspn(choice, ",}");
        for (int i = 0; i < reach->count && !memchr(choice, '/', length); i++) {
            int start = reach->lengths[i];
            if (!g_ascii_strncasecmp(text + start, choice, length)) {
                is_reached[start + length] = true;
                longest = MAX(longest, start + length);
            }
        }
        choice += length + 1;
    }
    reach->count = 0;
    for (int length = 0; length <= longest; length++)
        if (is_reached[length])
            reach->lengths[reach->count++] = length;
}

// The longest start of `text` that the pattern matches, or -1.
static int longest_match(const char *pattern, const char *text)
{
    Reach reach;
    reach.count = strnlen(text, PATTERN_LENGTH_MAX + 1) <= PATTERN_LENGTH_MAX;
    reach.lengths[0] = 0;
    for (const char *token = pattern; *token && reach.count; token++) {
        const char *end = token_end(token);
        if (*token == '*')
            take_any(&reach, text);
        else if (*token == '{')
            take_choice(&reach, token, end, text);
        else
            take_character(&reach, token, end, text);
        token = end;
    }
    return reach.count ? reach.lengths[reach.count - 1] : -1;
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
