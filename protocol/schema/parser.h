// Where the validator stands in a value's atoms, and what reading any type of value needs.
#pragma once

#include "protocol/schema/setting.h"
#include "protocol/text/name.h"

#define WHITE_SPACE " \t\r\n"
#define SEPARATORS "," WHITE_SPACE // but a comma in braces is part of a pattern

typedef struct {
    KeyId id;
    const Key *key;
    ValueSource source;
    const Atom *next, *end;
    GError **error;
} Parser;

// The next item of a list in one text, as a copy in `item`. False after the last.
bool parser_next_item(const char **text, char item[NAME_LENGTH_MAX + 2]);
bool parser_find_choice(const char *const *choices, const char *word, int *index, GError **error);
