// The paths of the files that the server writes. The caller frees each.
#pragma once

#include <stdbool.h>

// `path` itself for 1, and else as in show-2.score.
char *path_numbered(const char *path, int number);
// A recording's file of that number: itself for 1, and else as in show.part-2.score.
char *path_of_part(const char *score_path, int number);
// A recording's live inputs: show.inputs.wav for show.score, and show.inputs-3.wav for those from
// the third on, if they were added later. `first` counts from 0.
char *path_of_inputs(const char *score_path, int first);
// A recording's scene as it was until the reload of that number, from 1: show.scene-1.ini.
char *path_of_scene(const char *score_path, int number);

// With every link followed, though the file need not exist.
char *path_resolved(const char *path);
// Whether both would name one file, which need not exist yet.
bool paths_are_same(const char *first, const char *second);
