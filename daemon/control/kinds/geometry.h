// The scene's meshes, and their way from the disk to the tracer.
#pragma once

#include "daemon/base/file_stamp.h"
#include "daemon/control/things/things.h"

typedef struct {
    Thing thing;
    bool is_loaded;
    int number;      // the tracer's
    FileStamp stamp; // of its file, from just before that was read
} Geometry;

extern const KindRow GEOMETRY_ROW;

typedef struct Meshes Meshes;

// Notes which meshes are loaded, for a thread that must not look at the tree.
Meshes *meshes_new(const Tree *tree);
void meshes_free(Meshes *meshes);
// Loads a scene's new and changed meshes. Any thread may call this. With `is_forgiving`, one that
// fails is only logged.
bool meshes_load(Meshes *meshes, const Scene *scene, bool is_forgiving, GError **error);
bool meshes_have_news(const Meshes *meshes);
// Gives them to the tracer, once that scene is bound. True if it has made a new tracer.
bool meshes_adopt(Tree *tree, Meshes *meshes);

// The rays no longer set their parameters, until the next report.
void geometry_forget_params(Thing *thing, Frame frames);
