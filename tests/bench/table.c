#include "tests/bench/table.h"

#include <glib.h>
#include <stdio.h>

static const char *const *chosen;

void tables_choose(const char *const *names)
{
    chosen = names;
}

static void print_heading(const Table *table)
{
    printf("\n### %s\n\n%s\n\n| %s |\n|---|", table->title, table->about, table->columns);
    for (const char *bar = table->columns; (bar = strchr(bar, '|')); bar++)
        printf("--:|");
    putchar('\n');
}

bool table_wants(Table *table, const char *row)
{
    if (chosen[0] && !g_strv_contains(chosen, table->name) &&
        !(row && g_strv_contains(chosen, row)))
        return false;
    if (!table->has_begun)
        print_heading(table);
    table->has_begun = true;
    return true;
}
