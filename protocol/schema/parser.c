#include "protocol/schema/parser.h"

#include <string.h>

bool parser_find_choice(const char *const *choices, const char *word, int *index, GError **error)
{
    for (*index = 0; choices[*index]; ++*index)
        if (name_equal(choices[*index], word))
            return true;
    Nearest nearest = nearest_begin(word);
    for (int i = 0; choices[i]; i++)
        nearest_consider(&nearest, choices[i]);
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    g_autofree char *advice = g_strconcat("use one of ", list, NULL);
    return nearest_refuse(&nearest, "keyword", advice, error);
}

bool parser_next_item(const char **text, char item[NAME_LENGTH_MAX + 2])
{
    *text += strspn(*text, SEPARATORS);
    size_t length = 0;
    for (bool is_in_braces = false;
         (*text)[length] && !strchr(is_in_braces ? WHITE_SPACE : SEPARATORS, (*text)[length]);
         length++)
        is_in_braces = (*text)[length] == '{' || (is_in_braces && (*text)[length] != '}');
    size_t kept = MIN(length, NAME_LENGTH_MAX + 1);
    memcpy(item, *text, kept);
    item[kept] = '\0';
    *text += length;
    return length > 0;
}
