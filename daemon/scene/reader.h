// Reads a scene: an INI file, or just a folder of sounds. Each step goes on past an error.
#pragma once

#include "daemon/scene/ini.h"

// Reads `faults->path`. NULL if there is any error; the faults then say what they all are.
Scene *scene_read(Faults *faults);
// For finding further faults only: keys may be missing, and names may refer to nothing.
Scene *scene_read_despite_faults(Faults *faults);

// `faults->path` is a copy of what the scene at `present_path` once said. The sections that shape
// an engine are the present one's, so that every version of a scene fits the same engine.
Scene *scene_read_earlier(Faults *faults, const char *present_path);
// Reads what the scene at `faults->path` says or once said. If its folder of sounds has moved
// since, it finds them in `lender`, which may be NULL. A scene that is a folder has no `text`.
Scene *scene_read_text(Faults *faults, const char *text, const Scene *lender);
