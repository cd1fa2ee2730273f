// Sounds: which file a start plays, and the wait for one that is not yet in memory.
//
// A start never holds up other messages. Its emitter exists at once, as `loading`, and all that
// one batch started begin together when the last of their files has arrived.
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

// As a batch is committed: if one of its starts must wait, they all do.
void sounds_hold_batch(Control *control);

// Calls `action` in a batch of its own once every load asked for so far is done, or now.
void sounds_after_loads(Control *control, void (*action)(Control *, void *), void *data,
                        GDestroyNotify free_data);

// Other work that takes time, such as a reload, holds up those actions until it is released.
typedef struct Load Load;
Load *sounds_hold(Control *control);
void sounds_release(Load *hold);

// Starts loading what sounds_load() will want of a scene, and retains it.
GPtrArray *sounds_load_ahead(Control *control, const Scene *scene);
bool sounds_have_arrived(Control *control, const GPtrArray *samples);

void sounds_service(Control *control);
void sounds_clear(Control *control);
