#include "protocol/osc/pattern.h"

#include <string.h>

#include "protocol/unicode.h"

// Every length of the text that the pattern so far could have used up, in rising order.
typedef struct {
    int count;
    short lengths[PATTERN_LENGTH_MAX + 1];
} Reach;

bool pattern_has_wildcard(const char *text)
{
    while (*text && !is_wildcard(*text))
        text++;
    return *text;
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

// Moves past one character. A byte that is not UTF-8 is a character by itself.
static gunichar take_from(const char **text)
{
    unsigned char first = **text;
    gunichar c = first < 0x80 ? first : g_utf8_get_char_validated(*text, -1);
    bool is_valid = first >= 0x80 && g_unichar_validate(c);
    *text = is_valid ? g_utf8_next_char(*text) : *text + 1;
    return is_valid ? c : first;
}

static gunichar to_lower(gunichar c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

// A range is in ASCII's order, so folding its ends would change what lies between them. That is
// done only to make sense of one like a-Z.
static bool is_in_range(gunichar low, gunichar high, gunichar c)
{
    if (low > high) {
        low = to_lower(low);
        high = to_lower(high);
    }
    gunichar lower = to_lower(c), upper = lower >= 'a' && lower <= 'z' ? lower - 'a' + 'A' : c;
    return (lower >= low && lower <= high) || (upper >= low && upper <= high);
}

static bool is_in_set(const char *first, const char *end, gunichar c)
{
    bool is_negated = *first == '!';
    for (const char *member = first + is_negated; member < end;) {
        gunichar low = take_from(&member), high = low;
        if (member + 1 < end && *member == '-') {
            member++;
            high = take_from(&member);
        }
        if (is_in_range(low, high, c))
            return !is_negated;
    }
    return is_negated;
}

// The bytes of `text` that the token takes, or 0. A plain one is a byte, and a wildcard a
// character.
static int length_taken(const char *token, const char *end, const char *text)
{
    if (*token != '?' && *token != '[')
        return *token == *text || g_ascii_tolower(*token) == g_ascii_tolower(*text);
    const char *next = text;
    gunichar c = take_from(&next);
    return c && c != '/' && (*token == '?' || is_in_set(token + 1, end, c)) ? (int)(next - text)
                                                                            : 0;
}

static void take_character(Reach *reach, const char *token, const char *end, const char *text)
{
    int kept = 0;
    for (int i = 0; i < reach->count; i++) {
        int taken = length_taken(token, end, text + reach->lengths[i]);
        if (taken)
            reach->lengths[kept++] = (short)(reach->lengths[i] + taken);
    }
    reach->count = kept;
}

// With no '/' in a wildcard, all lengths lie in one part of the text, and the shortest says all.
static void take_any(Reach *reach, const char *text)
{
    const char *rest = text + reach->lengths[0];
    for (reach->count = 1; *rest && *rest != '/'; reach->count++) {
        take_from(&rest);
        reach->lengths[reach->count] = (short)(rest - text);
    }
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

static bool match(const char *pattern, const char *text, bool may_be_folder)
{
    g_autofree char *composed_pattern = unicode_compose(pattern), *composed = unicode_compose(text);
    text = composed ? composed : text;
    int length = longest_match(composed_pattern ? composed_pattern : pattern, text);
    if (!may_be_folder)
        return length >= 0 && !text[length];
    return length > 0 && (!text[length] || text[length] == '/' || text[length - 1] == '/');
}

bool pattern_matches(const char *pattern, const char *text)
{
    return match(pattern, text, false);
}

bool pattern_covers(const char *pattern, const char *address)
{
    return match(pattern, address, true);
}
