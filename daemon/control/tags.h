// Tags: fades, crossfades, pauses and leases over many emitters.
#pragma once

#include "daemon/control/schedule.h"

typedef struct {
    Thing thing;
    GQueue members; // the players that are live
    bool is_crossfading;
    Timer faded, lease;
} Tag;

typedef enum { TAG_IDLE, TAG_IN, TAG_OUT, TAG_CROSSFADE } TagState;

// For fade, gain and db.
void tag_fade(Control *control, Tag *tag, const Setting *fade);
void tag_crossfade(Control *control, Tag *out, Tag *in, const Setting *crossfade);
// For a fade that was taken up part-way through.
void tag_note_fade(Control *control, Tag *tag, bool is_crossfade);
TagState tag_state(const Control *control, const Tag *tag);

// `frames` is as for COMMAND_STOP.
void tag_stop(Control *control, Tag *tag, Frame frames, EndReason reason);
void tag_send_pause(Control *control, Tag *tag);
void tag_lease(Control *control, Tag *tag, double seconds);
