// Sounds: their files, and which of them a start plays.
#pragma once

#include "daemon/control/batch.h"

typedef struct {
    Thing thing;
    GQueue instances;   // the players of it that have not been stopped, oldest first
    GPtrArray *samples; // one for each variation, in the sound's own stream mode; or NULL
    bool has_played;
    int last_variation; // counted from 1
} Sound;

// Pins the sounds that the scene names, and has the rest loaded in the background.
void sounds_load(Control *control);
// After its files or its stream mode have changed.
void sound_forget_samples(Sound *sound);

// Refuses a sound none of whose files can be played. Starts loading it otherwise.
bool sound_check(Control *control, Sound *sound, GError **error);

// Fills in the sample or the input, for `player`. The sample is retained for the engine.
// `wanted` is a variation, from 1, or 0 to draw one.
bool sound_choose(Control *control, const Thing *player, int wanted, Start *start, GError **error);

// Whether the sample is still one that the player could be given.
bool sound_offers(Control *control, const Thing *player, const Sample *sample);

// Starts loading what sounds_load() will want of a scene, and retains it.
GPtrArray *sounds_load_ahead(Control *control, const Scene *scene);
bool sounds_have_arrived(Control *control, const GPtrArray *samples);

void sounds_clear(Control *control);
