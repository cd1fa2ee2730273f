// One table of figures, in Markdown.
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name; // for the command line
    const char *title, *about;
    const char *columns; // with " | " between
    bool has_begun;
} Table;

// The tables and rows that the command line names. None means all.
void tables_choose(const char *const *names);

// Whether the row is to be measured; `row` may be NULL. The first that is prints the heading.
bool table_wants(Table *table, const char *row);
