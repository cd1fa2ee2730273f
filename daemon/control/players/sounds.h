// Sounds: their files, and which of them a start plays.
#pragma once

#include "daemon/control/things/things.h"

typedef struct {
    Thing thing;
    GQueue instances;   // its players that have not been told to stop
    GPtrArray *samples; // one for each variation, in the sound's own stream mode; or NULL
    bool has_played;
    uint32_t paused_shot; // the slot of its last one-shot to start under a pause, counted from 1
    int last_variation;   // counted from 1
} Sound;

// The samples of a sound's section, for g_ptr_array_unref(). Nothing is read yet. `sound` is
// NULL, or the thing whose values stand in for the section's.
GPtrArray *sound_find_samples(Loader *loader, const Section *section, const Thing *sound);
// After its files, its stream mode or its loop points have changed.
void sound_forget_samples(Thing *sound);
// Pins the sounds that the scene names, and has the rest loaded in the background.
void sounds_load(Tree *tree);
// Adds a text, for g_free(), for up to `most` of the sounds that are named or have been played, and
// that have a file which cannot be. Each is tried again.
void sounds_add_faults(Tree *tree, GPtrArray *faults, guint most);

// The length of its longest file, or 0 if it has none that plays. False until all have been read.
bool sound_measure(Thing *sound, double *seconds);

// Refuses a sound none of whose files can be played. Starts loading it otherwise.
bool sound_check(Thing *sound, GError **error);
// Fills in a player's input or sample, which is retained for the engine. `*variation` counts from
// 1, and is drawn if it is 0.
bool sound_choose(const Thing *player, int *variation, Start *start, GError **error);
// Whether the sample is still one that the player could be given.
bool sound_offers(const Thing *player, const Sample *sample);
