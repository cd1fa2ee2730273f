// Respells an OBJ file for Assimp, which silently skips a line that is indented, and a vertex with
// a number like `.5` or with extra numbers. Every later face then joins the wrong vertices.
#pragma once

#include "protocol/error.h"

// The same objects, materials' names, vertices and faces. NULL if there is no face, or a vertex is
// not three numbers.
GString *obj_respell(const char *text, size_t size, GError **error);
