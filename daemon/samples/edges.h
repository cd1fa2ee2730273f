// Prepares the two ends of a file for a change of rate, so that files that were cut from one
// recording still fit end to end afterwards.
//
// Beyond an end the converter would see silence, and ring at the step. Here it sees the sound go
// on, as a predictor expects it to. And a file seldom lasts a whole number of the new frames, so
// its last few milliseconds are stretched by the fraction that is over. The stretch lies within
// ratio_reach() of the end, where a loop reads its seam instead.
#pragma once

#include "daemon/samples/converter.h"

typedef struct Edges Edges;

// A source that keeps its rate, or whose `frames` are too few to learn from, is read as it is.
Edges *edges_new(Ratio ratio, int channels, Frame frames, SourceReader *read, void *source);
// It takes the Edges.
void edges_free(void *data);

// Reads the source with its ends so prepared, given the Edges.
SourceReader edges_read;
