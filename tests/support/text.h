// cmocka, and what tests of text and refusals share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "protocol/error.h"

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

void assert_contains(const char *text, const char *part);

// Checks that there is an error whose text holds `part`, and clears it.
void assert_refusal(GError **error, const char *part);

// The path of a new file with that text, for remove_text_file().
char *write_text_file(const char *text);
void remove_text_file(char *path);
