// The files that lie beside a recording. The caller frees each path.
#pragma once

// The live inputs: show.inputs.wav for show.score.
char *companion_inputs(const char *score_path);
// The scene as it was until the reload of that number, from 1: show.scene-1.ini.
char *companion_scene(const char *score_path, int number);
