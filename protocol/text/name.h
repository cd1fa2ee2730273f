// The names of things. They keep their spelling, and compare without regard to ASCII case, or to
// whether an accented letter is one character or, as macOS stores it, a letter and an accent.
#pragma once

#include "protocol/error.h"

enum { NAME_LENGTH_MAX = 255 };

// Refuses a name that could not be part of an address. A sound's name is a path, and is freer.
bool name_check(const char *name, bool is_path, GError **error);

// Makes "7.0" into "7", in place: clients that have only floats number their things so.
void name_normalise(char *name);

// ASCII in lower case and accents composed, for a search within names. The caller frees it.
char *name_fold(const char *name);

bool name_equal(const char *a, const char *b);
guint64 name_hash(const char *name);

// The same two, as GLib's containers want them.
guint name_hash_func(gconstpointer name);
gboolean name_equal_func(gconstpointer a, gconstpointer b);

// A table keyed by names, which it does not own.
GHashTable *name_table_new(GDestroyNotify free_value);

// The search for what a mistyped name was meant to be.
typedef struct {
    const char *typed;
    const char *best;
    int distance;
} Nearest;

Nearest nearest_begin(const char *typed);
void nearest_consider(Nearest *nearest, const char *candidate);
void nearest_consider_keys(Nearest *nearest, GHashTable *names);

// Refuses with `unknown WHAT "typed"`, and the nearest name if there is one, else the advice.
bool nearest_refuse(const Nearest *nearest, const char *what, const char *advice, GError **error);

// The most keys that are considered: enough for any folder of sounds. There may be more emitters.
enum { NEAREST_CANDIDATES_MAX = 20000 };
