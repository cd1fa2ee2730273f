// The lines of a dump, kept as messages. They are quick to gather at one moment, and are spelt out
// later, in slices.
#pragma once

#include "daemon/control/things/things.h"

struct DumpLines {
    Tree *tree;
    Frame frame;   // that the dump speaks of
    GQueue ready;  // of Message
    GQueue ending; // the lines that must come after the players: what names one, and the schedule
    GArray *atoms; // of the line being made
    GStringChunk *lists;
};

void dump_add(DumpLines *lines, Atom atom);
void dump_add_value(DumpLines *lines, const Setting *setting);
// Makes a line of the atoms added so far. A NULL or nameless `thing` is addressed at the root.
void dump_line(DumpLines *lines, const Thing *thing, KeyId key);

// What messages have set, a line each.
void dump_settings(DumpLines *lines, const Thing *thing);
// A line with the time that the timer has left, if it is set.
void dump_timer(DumpLines *lines, const Thing *thing, const Timer *timer, KeyId key);

Atom dump_seconds(double seconds);
Atom dump_frames(const DumpLines *lines, Frame frames);
Atom dump_time_until(const DumpLines *lines, Frame frame);
