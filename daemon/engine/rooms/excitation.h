// An excitation: what one voice gives to its output's rooms. It is the voice's sound in mono,
// through its own filters, sent to its reflections and to a chamber.
#pragma once

#include "daemon/engine/rooms/chambers.h"
#include "daemon/engine/rooms/reflections.h"
#include "daemon/engine/voice.h"

struct Excitation {
    alignas(CACHE_LINE) float history[ECHO_HISTORY];
    Excitation *next, *previous; // among those in use, or the free
    Voice *voice;
    RoomSounding room;
    uint32_t run; // its emitter's
    uint32_t response_number;
    bool must_choose; // a chamber, for a new response
    bool is_moving;   // its gains or filters must be aimed anew in the next segment
    bool is_lowpassed, is_highpassed;
    int chamber;
    float gain;                   // that it was last aimed at
    float tail_gain, wanted_gain; // the first slides to the second
    Tail tail;
    float shares[CHAMBERS]; // of the tail's power; they slide to the one chamber
    Spline sends[CHAMBERS];
    Lowpass lowpass;
    Highpass highpass;
    Reflections reflections;
};

// Call whenever a voice has been heard anew, if it has an excitation or `room` has a level, and
// before its paths are aimed. A voice
// that `is_abrupt` starts on this very frame.
void excitation_follow(Output *output, Voice *voice, const RoomSounding *room, bool is_abrupt);
void excitation_free(Output *output, Excitation *excitation);

// Begins a segment. It frees one that has fallen silent.
void excitation_tick(Output *output, Excitation *excitation);
