// Reading JSON's values, and writing a scene's.
#pragma once

#include <jansson.h>

#include "protocol/error.h"

// Each leaves the default alone if the key is absent.
bool read_number(const json_t *object, const char *key, double *number, GError **error);
bool read_flag(const json_t *object, const char *key, bool *flag, GError **error);

void append_numbers(GString *scene, const char *key, const double *numbers, int count);
