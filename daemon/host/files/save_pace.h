// When the state is next written: soon after a message, and otherwise as seldom as a memory card
// likes. Times are monotonic microseconds.
//
// A parameter, a place or a lease that is sent again and again is a *stream*, as from a sensor.
// Its messages do not count, but for the last, once the stream has stopped.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    SAVE_SOON = 500000, // half of the second that a message may be unsaved; the disk has the rest
    SAVE_IDLE = 30000000,
};

typedef struct {
    GHashTable *streams; // by address
    bool has_news;
    gint64 saved_at, looked_at, idle_for;
} SavePace;

void save_pace_init(SavePace *pace);
void save_pace_clear(SavePace *pace);

// A message that has changed something.
void save_pace_note(SavePace *pace, const char *address, gint64 now);
// Any other reason to save soon.
void save_pace_hurry(SavePace *pace);

// If it is true, the caller begins a dump.
bool save_pace_take_turn(SavePace *pace, gint64 now);
// The size of the dump, which spaces out the saves of a large state.
void save_pace_note_size(SavePace *pace, size_t bytes);
