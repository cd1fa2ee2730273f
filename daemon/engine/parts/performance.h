// A performance: all that one emitter plays when that is more than one file read straight through.
//
// It is a tree of *parts*. A leaf is a *note*, which is a playhead on one file. The others hold
// parts, and two sorts of them start more as time goes on. Nothing here is stepped: each next
// event follows from the playheads, so a performance that is not heard is left alone, and
// catches up when it is.
//
// The control thread makes each one, in a single block, and lends it to the engine. Times are
// frames since `origin`, which a pause moves on.
#pragma once

#include "daemon/engine/playhead.h"
#include "daemon/model/command.h"
#include "daemon/model/recipe.h"

typedef struct Engine Engine;
typedef struct Emitter Emitter;
typedef struct Voice Voice;

_Static_assert(RECIPE_GLIDES == GLIDE_REVERB + 1, "a recipe has the glides up to the reverb's");

enum { PARTS_MAX = 256, DEPTH_MAX = 4 * (NESTING_MAX + 2) };

typedef enum {
    FORM_NONE, // a free place
    FORM_NOTE,
    FORM_GROUP,    // holds its layers, or the one sound that it has picked
    FORM_PLAYLIST, // while it loops, starts a lap at each exit
    FORM_REPEAT,   // starts a lap at each interval
    FORM_COUNT
} Form;

// A dump has these as they are, so each keeps its value.
enum {
    PART_IS_BODY = 1,      // it is of its holder's sound, whose values must not count twice
    PART_IS_TAIL = 2,      // the stop of its holders does not reach it
    PART_TAKES_LOOP = 4,   // it loops if the whole does
    PART_IS_CURRENT = 8,   // it is of its holder's latest lap
    PART_LEADS = 16,       // it is its holder's longest layer, or no layer at all
    PART_IS_JOINED = 32,   // it goes on from another sound
    PART_IS_OVER = 64,     // it starts no more laps
    PART_IS_STOPPED = 128, // and has played its tail
    PART_IS_LOOPING = 256, // only in a copy: its playhead does
    PART_IS_OFFSET = 512,  // a note that begins part-way through its file
    PART_KEPT_FLAGS = 1023,
    PART_HAS_BEGUN = 1024, // a note that may have voices
    PART_IS_FRESH = 2048,  // and that has yet to be offered any
    PART_IS_ROOT = PART_TAKES_LOOP | PART_IS_CURRENT | PART_LEADS,
};

typedef struct SoundPart {
    Playhead playhead;
    Sample *sample; // retained; NULL but for a note on a file
    Voice *voice;   // the first of a note's, one for each output that mixes it
    uint8_t form, depth;
    uint16_t flags, file;
    int16_t holder, children;
    bool has_tint;
    float tint[RECIPE_GLIDES]; // see colour.h
    Frame tinted_at;
    uint32_t sound;
    Dice dice;         // a playlist's and a repeat's are those of the next lap
    float gain, pitch; // drawn
    double began;      // what its attack counts from
    double entered;    // the entry of its latest lap
    double exit;       // the latest exit of those of its current parts that have ended
    double marked;     // a note's markers have been sent up to here; a playlist's round began here
    int32_t early;     // with `travel`, how long before its lead output the nearest hears a note
    double released, ends; // infinite until a stop
    Glide fade;
} SoundPart;

// The keys that the emitter has of its own, in place of its sound's. The first are by GlideTarget.
enum {
    OWNS_CURVES = 1 << RECIPE_GLIDES,
    OWNS_LOOP = OWNS_CURVES << 1,
    OWNS_DB = OWNS_CURVES << 2,
    OWNS_PITCH = OWNS_CURVES << 3,
    OWNS_INTERVAL = OWNS_CURVES << 4,
};

// What the engine is to do with a performance when the emitter already plays.
typedef enum {
    PURPOSE_REFIT,   // take its terms and its room
    PURPOSE_QUEUE,   // and add its follower
    PURPOSE_NEXT,    // and put its follower in place of all others
    PURPOSE_RESTORE, // play it in place of what was playing
} Purpose;

// What the control thread decides.
typedef struct {
    int part_room, follower_room;
    unsigned owns;
    Chances chances; // those that it owns
    bool sends_markers;
    uint16_t file; // that the emitter plays, if it has had no performance so far
    Purpose purpose;
} Terms;

// What each tick reads comes first.
typedef struct Performance {
    Engine *engine;
    Emitter *emitter;
    Frame origin;
    Frame due;                            // of the next event, or FRAME_NEVER
    Frame planned_at, woken_at, wakes_at; // by the engine's clock
    int timer;                            // its place among the timers, or NO_SLOT
    int follower_count;
    int used;       // places up to the last part
    int first_note; // this and the next three are as of the last plan
    bool has_end, has_markers, is_steady;
    bool is_asleep, lacks_voices; // as of the last tick
    bool is_behind, is_unbound, must_adopt;

    Terms terms;
    Frame time;         // of the latest event
    Frame behind_since; // where the present catching up began
    Frame skipped_to;   // what lies before this was skipped, and not played
    float pitch;        // the emitter's, as it fell asleep
    float pitch_lag;    // from the emitter's to that, while it catches up

    int live; // parts
    int root; // the one that is the emitter's present sound, or NO_SLOT
    Follower present;
    double exit; // the root's, once that has ended
    double skip; // frames by which its start is to be moved on, or NaN for the emitter's offset
    bool is_skipping; // while such a start is being made

    int first_follower;
    double asked;        // since when that one has waited
    double earliest;     // that leaves room for what comes before its entry; NaN until it is known
    double joint, until; // where its entry lands, and from when the root starts no laps
    bool is_committed;   // it has been started, and the joint is still to come
    int incoming;        // its part then, or NO_SLOT
    uint32_t beats_edition;

    SoundPart parts[]; // and after those, the followers
} Performance;

static inline size_t performance_size(const Terms *terms)
{
    return sizeof(Performance) + terms->part_room * sizeof(SoundPart) +
           terms->follower_room * sizeof(Follower);
}

// An empty one, for g_free().
Performance *performance_new(const Terms *terms);
// Gives `to`, which must have the room, all but the terms of `from`.
void performance_copy(Performance *to, const Performance *from);

// Has it planned anew.
static inline void performance_change(Performance *performance)
{
    performance->due = INT64_MIN;
}

// The first of them.
static inline Follower *performance_followers(const Performance *performance)
{
    return (Follower *)(performance->parts + performance->terms.part_room) +
           performance->first_follower;
}

static inline SoundPart *performance_part(const Performance *performance, int index)
{
    return index == NO_SLOT ? NULL : (SoundPart *)&performance->parts[index];
}

static inline int part_index(const Performance *performance, const SoundPart *part)
{
    return part ? (int)(part - performance->parts) : NO_SLOT;
}

static inline SoundPart *part_holder(const Performance *performance, const SoundPart *part)
{
    return performance_part(performance, part->holder);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_PART(part, performance)                            \
    for (SoundPart *part = (SoundPart *)(performance)->parts;       \
         part < (performance)->parts + (performance)->used; part++) \
        if (part->form != FORM_NONE)
// For a tick, when the plan is up to date.
#define FOR_EACH_NOTE(note, performance)                                     \
    for (SoundPart *note = (performance)->parts + (performance)->first_note; \
         note < (performance)->parts + (performance)->used; note++)          \
        if (note->form == FORM_NOTE)
// NOLINTEND(bugprone-macro-parentheses)
