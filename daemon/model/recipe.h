// A recipe: a sound as the engine reads it, so that the engine can start the sound's parts by
// itself. Only containers, their parts and the sounds that follow one another have recipes.
#pragma once

#include "daemon/model/dice.h"
#include "daemon/model/sample.h"
#include "daemon/model/traits.h"

// A part's own values are the first of an emitter's glides.
enum { RECIPE_GLIDES = 5 };

// No lap or repeat is shorter.
#define LAP_SECONDS_MIN 0.005

// The ranges that starts draw from. The interval is in frames, and 0 if the sound does not repeat.
typedef struct {
    double db[2], pitch[2], interval[2];
} Chances;

// One of a sound's files or sounds.
typedef struct {
    Sample *sample; // retained; NULL for a sound, a live input, or a file that cannot be played
    uint32_t sound;
    bool is_playable;
} Ingredient;

typedef struct {
    Frame frame;
    int file; // whose cue point it is, or NO_SLOT for a marker of the sound's
    char *name;
} RecipeMarker;

// Times are in frames of the sound.
typedef struct Recipe {
    Glide glides[RECIPE_GLIDES];
    CurveList curves;
    Chances chances;
    double offset[2];
    Order order;
    int32_t param, tail; // the slots of its switch and its tail, or NO_SLOT
    int32_t input;       // from 0, or NO_SLOT
    Frame entry, exit;   // 0 if it has none of its own
    bool holds_sounds, is_looping;
    bool has_laps; // it loops by starting again, and not by reading its file round

    // These speak of all that it holds.
    double lead;   // the most that comes before an entry
    double length; // the longest that one start sounds
    int longest;   // the ingredient with the most from its entry to its exit
    bool has_markers, is_loading;

    RecipeMarker *markers; // in order of time
    int marker_count, count;
    Ingredient ingredients[];
} Recipe;

// A sound that is to follow what an emitter plays.
typedef struct {
    uint32_t sound, run; // the latter comes back in the event that says that it has begun
    Dice dice;
    Joint joint;
} Follower;

// The first marker at or after `frame` that holds for the file, or NULL.
const RecipeMarker *recipe_find_marker(const Recipe *recipe, int file, Frame frame);

// `recipe` may be NULL.
void recipe_free(Recipe *recipe);
