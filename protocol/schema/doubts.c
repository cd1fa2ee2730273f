#include "protocol/schema/doubts.h"

#include <string.h>

#include "protocol/schema/request.h"

// As in "1,5 0 2": a lone comma between two digits, where spaces part the other numbers.
static bool may_have_decimal_comma(const char *text)
{
    return strchr(text, ',') && !strchr(text, '.') &&
           g_regex_match_simple("(^|\\s)-?\\d+,\\d+\\s+[-\\d]|\\d\\s+-?\\d+,\\d+(\\s|$)", text,
                                G_REGEX_RAW, 0);
}

const char *doubt_text(KeyId id, const char *text)
{
    const Key *key = &KEYS[id];
    bool has_numbers = key->type == TYPE_NUMBERS || key->type == TYPE_POINTS;
    // A list's points may well be written as 0,0 10,0 10,10.
    bool is_few = key->type == TYPE_SPAWN || (key->type == TYPE_NUMBERS && key->most > 1 &&
                                              !g_str_has_suffix(key->arguments, "..."));
    if (is_few && may_have_decimal_comma(text))
        return "a comma parts two numbers; write a decimal with a point, as in 0.5";
    if (g_str_is_ascii(text))
        return NULL;
    if (has_numbers && (strstr(text, "\u2212") || strstr(text, "\u2013")))
        return "this has a word processor's dash; type the minus sign again as -";
    if (key->rule != RULE_LABEL && strstr(text, "\u201C"))
        return "curly quotes count as part of a name; type them again as \"";
    return NULL;
}

const char *doubt_message(const Message *message)
{
    bool has_comma = false;
    for (int i = 0; i < message->count; i++)
        has_comma |= strchr(message->atoms[i].text, ',') != NULL;
    if (!has_comma)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < message->count; i++)
        g_string_append_printf(text, " %s", message->atoms[i].text);
    Request request;
    bool is_valid = request_parse(&request, message, FROM_MESSAGE, NULL);
    const char *advice = is_valid && request.setting ? doubt_text(request.key, text->str) : NULL;
    request_clear(&request);
    return advice;
}
