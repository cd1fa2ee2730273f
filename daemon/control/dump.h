// The state as a score. Only what differs from the scene is written, and each sound's place.
#pragma once

#include "daemon/control/things.h"

// For /server/dump.
bool dump_check(const Control *control, int count, GError **error);
void dump_to_peer(Control *control);

void dump_service(Control *control);
void dump_clear(Control *control);

// The lines, in dump_lines.c.

typedef struct {
    Control *control;
    Frame frame;   // that the dump speaks of
    uint32_t runs; // the count of starts by then
    GString *text, *address;
    GArray *atoms;       // of the line being written
    GStringChunk *lists; // that atoms point into
} Scribe;

// Their order in a dump: a player must find its tags paused and its scatter stopped. The ending
// has what must find its player: the schedule, and the ambiences that gate scatters.
void scribe_things(Scribe *scribe);
void scribe_player(Scribe *scribe, uint32_t slot, const Bookmark *mark);
void scribe_ending(Scribe *scribe);

// A microsecond names one frame at any rate.
static inline Atom dump_seconds(double seconds)
{
    return DOUBLE_ATOM(round(seconds * 1e6) / 1e6);
}

Atom dump_frames(const Control *control, Frame frames);
