// The validator's insides, for its own files alone. setting.h has its interface.
#pragma once

#include "protocol/schema/setting.h"
#include "protocol/text/name.h"

#define SEPARATORS ", \t\r\n"

typedef struct {
    KeyId id;
    const Key *key;
    Source source;
    const Atom *next, *end;
    GError **error;
} Parser;

// The next item of a list in one text, as a copy in `item`. False after the last.
bool parser_next_item(const char **text, char item[NAME_LENGTH_MAX + 2]);
bool parser_find_choice(const char *const *choices, const char *word, int *index, GError **error);

// In validate_numbers.c.

bool parser_check_finite(double number, GError **error);
// Clamps it or refuses it, as the source has it.
bool parser_fit_range(const Parser *parser, double *number);
Setting *parser_take_numbers(Parser *parser);
Setting *parser_take_points(Parser *parser);
