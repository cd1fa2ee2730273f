// Sounds: their files, and which of them a start plays.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/dice.h"

// See measures.h. Times are in frames, at the sound's own pitch.
typedef struct {
    double entry;   // its own, held within its length
    double lead;    // the most that comes before an entry
    double span;    // the most from an entry to its exit
    double length;  // the longest that one start sounds
    double seconds; // the same with no pitch at all
    int longest;    // the file or sound with that span
    int room;       // for the parts of one start
    bool is_playable, is_loading, is_endless, has_markers, has_tail;
    uint64_t loop_files; // a hash of the files that its loop would read round and round
} Measures;

typedef struct {
    Thing thing;
    GQueue instances;   // its players that have not been told to stop
    GPtrArray *samples; // one for each variation, in the sound's own stream mode; or NULL
    bool has_played;
    uint32_t paused_shot; // the slot of its last one-shot to start under a pause, counted from 1
    int last_variation;   // counted from 1
    Dice dice;            // of its next start, unless that picks a file at random
    bool has_dice;

    Measures measures;
    uint32_t measured_in; // that edition of the sounds
    uint32_t lent_to;     // the engine that has its recipe, counted from 1
    int holds;            // on that
    bool is_kept;         // whether it is held or not
} Sound;

// The samples of a sound's section, for g_ptr_array_unref(). Nothing is read yet. `sound` is
// NULL, or the thing whose values stand in for the section's.
GPtrArray *sound_find_samples(Loader *loader, const Section *section, const Thing *sound);
GPtrArray *sound_samples(Thing *thing);
// loader_require() for one of those, which notes a fault for /server/health.
LoadState sound_require(const Thing *sound, Sample *sample);
// Whether the sample, which may be NULL, is loaded and has any.
bool sound_has_cue_points(const Thing *sound, const Sample *sample);
// The dice of its next start. If it `counts`, the one after that has others.
Dice sound_roll_dice(Thing *thing, bool counts);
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
// Whether the sample is still one that the player could be given, whether streamed or not.
bool sound_offers(const Thing *player, const Sample *sample);
