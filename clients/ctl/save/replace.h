// Replacing a file, so that a crash at any moment leaves either the old one or the new.
#pragma once

#include <sys/stat.h>

#include "protocol/error.h"

// The new file gets the owner and the permissions of `model`.
bool replace_file(const char *path, const char *text, const struct stat *model, GError **error);
