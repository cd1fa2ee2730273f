// Reads a scene: an INI file, or just a folder of sounds.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/scene/faults.h"

// Reads `faults->path`. NULL if there is any error; the faults then say what they all are.
Scene *scene_read(Faults *faults);
// For finding further faults only: keys may be missing, and names may refer to nothing.
Scene *scene_read_despite_faults(Faults *faults);

// `faults->path` is a copy of what the scene at `present_path` once said. The sections that shape
// an engine are the present one's, so that every version of a scene fits the same engine.
Scene *scene_read_earlier(Faults *faults, const char *present_path);
// The same, with nothing of the present one but its folder.
Scene *scene_read_stand_in(Faults *faults, const char *present_path);

// The steps of those. Each goes on past an error.
bool scene_parse_ini(Scene *scene, const char *path, Faults *faults); // false if it is unreadable
void scene_find_files(Scene *scene, const char *folder, Faults *faults);
void scene_check(Scene *scene, Faults *faults);
void scene_check_cues(Scene *scene, Faults *faults);
void scene_advise(const Scene *scene, Faults *faults);

// These report a name that refers to nothing, and mark what it refers to as used.
bool scene_check_name(Scene *scene, Kind kind, const char *name, int line, Faults *faults);
void scene_check_names(Scene *scene, const Setting *setting, int line, Faults *faults);
