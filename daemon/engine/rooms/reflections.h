// A voice's first reflections. The tracer says which mirrors show it; their delays, gains and
// directions follow from where it and its listener are in each segment.
#pragma once

#include "daemon/engine/rooms/echoes.h"
#include "daemon/engine/rooms/room_hearing.h"

// Two more than there are mirrors, so that one can fade in while another fades out.
enum { REFLECTIONS_MAX = MIRRORS_MAX + 2 };

typedef struct {
    Mirror mirror;
    const Listener *listener;
    bool is_shown;  // else it is fading out
    uint8_t bands;  // a bit for each of `echoes` that sounds in this segment
    float presence; // from 0 to 1
    float wanted;   // the delay that it should have had in the last segment
    float speed;    // frames of delay in a segment
    Echo echoes[BANDS];
} Reflection;

typedef struct {
    int count;
    Reflection each[REFLECTIONS_MAX];
} Reflections;

// Fades in the response's mirrors, and fades out any others. If the voice `is_new`, they need no
// fade. False if one has to wait for a place.
bool reflections_show(Reflections *reflections, const RoomSounding *room, bool is_new);

// Begins a segment, or starts them `at_once`. False if the next segment would be the same.
bool reflections_aim(Reflections *reflections, const Output *output, const RoomSounding *room,
                     float gain, bool at_once);

// `in` has ECHO_HISTORY frames before it.
void reflections_add(const Reflections *reflections, Echoes *echoes, const float *in, Block block);
