// Giving a crowd its glide. To visit them all at once would make the period late. But a glide is a
// function of time, so each emitter can take it when it is next looked at, and nothing is heard of
// the delay. The rest take it over the following ticks.
#pragma once

#include "daemon/engine/emitter.h"
#include "daemon/model/crowd_glide.h"

typedef struct {
    CrowdGlide *glide; // NULL once all have it
    Frame began;
    uint32_t next_word;
} Crowd;

void crowd_borrow(Engine *engine, CrowdGlide *glide);
void crowd_tick(Engine *engine);
// Use crowd_catch_up().
void crowd_give(Engine *engine, Emitter *emitter);
