// A score of any length, a part at a time: the file that was named, and then the further parts of a
// recording. A recording in one file that is too large to read whole comes in parts too.
#pragma once

#include "protocol/text/score.h"

typedef struct {
    Score score; // the present part
    char *path;  // of its file
    const char *first_path;
    int number;        // of that file, from 1
    int64_t offset;    // at which the next part begins, if it is in the same file
    int64_t whole_max; // the largest recording that is read whole, in bytes
} ScoreParts;

// Reads the first part. It needs score_parts_close() whether or not it is refused.
bool score_parts_open(ScoreParts *parts, const char *path, int64_t whole_max, GError **error);
// False after the last, or with an error.
bool score_parts_next(ScoreParts *parts, GError **error);
void score_parts_close(ScoreParts *parts);

// The time of the last line of all, as far as that can be told without reading them.
double score_parts_seconds(const ScoreParts *parts);
