// A draft: the next scene, as it is read and all that it needs is loaded. What plays is left alone.
#pragma once

#include "daemon/control/level/meshes.h"
#include "daemon/control/reload/engines.h"
#include "daemon/control/reload/watch.h"

// A scene and what it plays with, all of which is slow to free.
typedef struct {
    Scene *scene;
    EngineKit kit;
    Loader *loader;
    Watch *watch; // of that loader
    Rack *rack;
} Holdings;

void holdings_clear(void *data);
Loader *holdings_new_loader(const Tree *tree, const Scene *scene, int rate);
bool holdings_load_first_rack(Tree *tree, GError **error);

typedef struct {
    Tree *tree;
    int rate;
    bool is_asked;   // by a message or a signal, so the scene's file is read
    bool is_refresh; // it reads the same text, for files that were missing, are new or have changed
    const Scene *playing;
    const Rack *playing_rack;
    char *copy;         // see reloads_read_from()
    GPtrArray *awaited; // names of sounds that stay in the scene without a file
    Holdings next;      // the engine and the loader are NULL unless new ones are needed
    GStrv faults;
    Meshes *meshes;
    GPtrArray *changed_files, *samples;
    guint sections_asked, samples_arrived;
    GError *error; // which refuses it
} Draft;

// A rate of 0 is the one that plays when it begins.
Draft draft_new(Tree *tree, int rate);
// Returns what is left to free.
Holdings draft_clear(Draft *draft);

// Its steps, in order. The two that take `void *` are jobs, for any thread.
void draft_begin(Draft *draft, bool is_asked, const char *copy);
void draft_read(void *data);
// Logs its faults. False if it is refused, or is a refresh that found nothing new.
bool draft_review(Draft *draft);
// Call it until it is true.
bool draft_load_sounds(Draft *draft);
void draft_build_engine(void *data);

// The one that has its sounds.
Loader *draft_loader(const Draft *draft);
