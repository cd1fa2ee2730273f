// Each makes one channel of a sound, at any level. Another call gives another take.
#pragma once

#include "config/synth/clip.h"

// nature.c
Clip rain(void);
Clip wind(void);
Clip leaves(void);
Clip fire(void);
Clip stream(void);
Clip drips(void);
Clip thunder(void);
Clip bird(void);

// town.c
Clip crowd(void);
Clip room(void);
Clip engine_at_1200(void);
Clip engine_at_3000(void);
Clip engine_at_6000(void);
Clip footstep(void);
Clip board_step(void);
Clip shot(void);
Clip shot_echo(void);
Clip line(void);
Clip shout(void);
Clip door(void);
Clip bell(void);

// music.c
Clip radio(void);
Clip sneak(void);
Clip chase(void);
Clip intro(void);
Clip charge(void);
Clip organ(void);
Clip blip(void);
