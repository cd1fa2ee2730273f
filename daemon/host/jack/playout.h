// Who renders: the audio thread while JACK runs, and else the control thread, into nothing, so that
// the scene keeps time. The engine changes hands through one atomic, which holds even against a
// frozen server that calls again much later. Every gap ends in a fade.
//
// A new engine takes over with no gap, by a *relay*: the audio thread plays the old one on, runs
// the new one unheard until their clocks agree, and then crossfades to it.
#pragma once

#include <time.h>

#include "daemon/host/fades/crossfade.h"
#include "daemon/host/files/tape.h"
#include "daemon/host/jack/deck.h"
#include "daemon/host/jack/governor.h"
#include "daemon/host/jack/tap.h"

typedef enum { RELAY_NONE, RELAY_AWAITS_PORTS, RELAY_HAS_PORTS } Relay;

// It begins as zeros, with the control thread holding it.
typedef struct {
    _Atomic int holder;
    _Atomic int64_t epoch;   // the monotonic time, in microseconds, of the engine's frame 0
    _Atomic float fade_step; // for each frame; below 0 on the way out
    _Atomic float fade;      // from 0, which is silence, to 1
    Tap tap;
    Tape *_Atomic tape; // that takes the inputs, or NULL

    _Atomic Relay relay;
    Deck deck;             // the latest; the audio thread reads it only during a relay
    Crossfade crossfade;   // the audio thread's during a relay
    double catch_up_speed; // likewise

    // These belong to the holder.
    Deck heard; // the same as `deck`, but during a relay
    Spare spare;
    Frame tape_origin; // the tape's frame at the engine's frame 0

    int64_t steady_epoch, steadied_at;
    int64_t fade_deadline;

    Governor governor;
    struct {
        clockid_t clock; // of the processor time of the thread that rendered
        double spent;
        Frame frame;
    } counted; // where the governor's count stands
} Playout;

// For the audio thread. Writes silence unless it has been lent an engine of the format of one of
// the `count` sets of buffers. `time` is when the period began, or 0 if that is not known.
void playout_render(Playout *playout, const Buffers *sets, int count, int frames,
                    int64_t time) REALTIME;

// The rest is for the control thread.

bool playout_is_lent(const Playout *playout);
void playout_lend(Playout *playout);
// Call often while it is lent, with the audio thread's clock, to shed voices under overload.
void playout_watch_load(Playout *playout, clockid_t clock);
// Whether the audio thread has the time to render two engines.
bool playout_can_relay(const Playout *playout);
// While it is lent. The new engine's clock must count the same frames as the old one's, which must
// be kept until `relay` is RELAY_NONE again.
void playout_begin_relay(Playout *playout, Deck deck);
// Says that the new engine's ports are there and connected.
void playout_allow_crossfade(Playout *playout);
// At once, but for the period being rendered. It cuts a relay short.
void playout_take_back(Playout *playout);
// The same after a fade, unless the audio thread has stopped. Call it until it is true.
bool playout_fade_out(Playout *playout, double seconds);

// These two need it not to be lent. The engine's time goes on from now.
void playout_load(Playout *playout, Deck deck, bool is_from_the_top);
void playout_keep_time(Playout *playout);

// The engine's frame that sounds now, with its fraction.
double playout_frame_now(Playout *playout);
