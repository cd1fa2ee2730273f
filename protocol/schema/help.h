// Help and the reference page, written from the schema.
#pragma once

#include <stdio.h>

#include "protocol/schema/schema.h"

// Every address, in brief.
void help_print_summary(FILE *out);

// One kind's keys in full, or with "reference" all of them as Markdown.
bool help_print_topic(FILE *out, const char *topic, GError **error);
