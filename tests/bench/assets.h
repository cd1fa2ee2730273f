// The files that the benchmarks play, in a folder that lasts until the program exits.
//
//   loop0 to loop63   about four seconds each of quiet mono noise
//   pair0 to pair63   about two seconds, in stereo
//   tiny0 to tiny63   50 frames
//   field             an eighth of a second, in 16 channels
//   shot              20 ms
//   hall              an impulse response of 3 s, in stereo
#pragma once

void assets_open(void);
const char *assets_path(const char *name);

int assets_loop_frames(int loop);
const float *assets_loop(int loop);

// A million triangles: 200 m square of rough ground, and 2,500 trees.
void assets_write_forest(const char *name);
