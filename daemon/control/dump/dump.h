// The state as a score, which restores it when applied to the freshly loaded scene. Only what
// differs from the scene is written, and each sound's place.
#pragma once

#include "daemon/control/things/things.h"

// Takes whole lines, a slice at a time.
typedef void DumpSink(void *context, const char *lines, bool is_last);
// Whether a line would be admitted. What is scheduled may name what an edit has taken away.
typedef bool DumpFilter(Tree *tree, const Message *line);

bool dump_check(const Tree *tree, int count, GError **error);
// Without a sink, each line is a reply to the peer whose message is being dispatched.
void dump_begin(Tree *tree, DumpFilter *filter, DumpSink *sink, void *context);
