// Everything that is wrong with a scene, gathered so that it can be told at once.
#pragma once

#include "daemon/model/scene.h"

typedef struct {
    const char *path;
    GArray *entries;
    int errors, warnings;
    // A running server plays what it can, so a missing sound or mesh is only a warning. An edit of
    // `playing`, if that is set, is forgiven only those that it names already.
    bool is_forgiving;
    const Scene *playing;
} Faults;

void faults_init(Faults *faults, const char *path);
void faults_clear(Faults *faults);

// Line 0 stands for the scene as a whole. An error refuses the scene; a warning does not.
void faults_error(Faults *faults, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);
void faults_warn(Faults *faults, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Reports that a section lacks the file at `path`, or with NULL that a sound has none. True if that
// is forgiven, and counted in the scene.
bool faults_absence(Faults *faults, Scene *scene, const Section *section, const char *path,
                    int line, const char *text);

// Adds `*error` after "what: ", and clears it.
void faults_take(Faults *faults, int line, const char *what, GError **error);

// Past this many errors, more would not be read, and looking for them takes time.
static inline bool faults_are_many(const Faults *faults)
{
    return faults->errors >= 500;
}

// Each as `file:line: cause`, in order of line. The caller frees them.
GStrv faults_list(Faults *faults);
