// The tree of named things.
//
// Each thing remembers all that the engine has been told of it. So the control thread answers most
// queries itself, and can give the whole tree to a new engine.
#pragma once

#include "daemon/control/peers/subscriptions.h"
#include "daemon/control/things/row.h"
#include "daemon/control/time/tasks.h"
#include "daemon/dsp/meters/meter.h"
#include "daemon/model/journey.h"
#include "daemon/samples/loader.h"
#include "daemon/scene/rack.h"

typedef struct Tree Tree;

struct Thing {
    Tree *tree;
    const KindRow *row;
    Kind kind;
    uint32_t slot;
    uint32_t engine_slot; // what commands call it
    bool is_dirty;        // its traits are out of date
    bool is_dormant;      // the engine is told of no change, as for a player that has ended
    bool is_new;          // the edit or reset under way has yet to start it
    bool is_made;         // by a message, though its kind is not implicit; a reset ends it
    bool is_held;         // it is paused, so its glides stand at `held_at`
    Frame held_at;
    char *name;             // NULL where the kind has none, and for what /play starts
    const Section *section; // NULL if messages made it, or if an edit has taken it away
    const Section *earlier; // differs from that only during an edit
    Thing *sound;           // a player's or a scatter's, whose values it inherits
    GPtrArray *settings;    // set by messages; NULL until one is
    KeyFilter given;        // passes the keys of those and of its section
    GArray *glides;         // of KeyGlide; NULL until there is one
    GQueue members; // a sound's, a tag's or a scatter's live players; a cue's scheduled messages
    struct {
        const Journey *journey; // NULL unless it moves by itself, or last did
        double pace;            // of a position's glide, in units a second
    } travel;
    Frame used_at;
    uint64_t named_in; // it is not forgotten during the last dispatch that named it
    int answers;       // nor while the engine owes any about it
};

typedef struct {
    const KindRow *row;
    GHashTable *by_name;
    GHashTable *users;  // by name too, or NULL. See users.h
    GPtrArray *by_slot; // with gaps
    GArray *free_slots;
    int capacity;
    Frame next_sweep;
} Registry;

// The commands that will reach the engine together. See batch.h.
typedef struct {
    GArray *commands;
    GPtrArray *dirty;
    bool must_wait; // one of its starts needs a file that has not arrived
    uint64_t count; // of batches so far
} Batch;

struct Tree {
    Timeline timeline;
    Tasks tasks;
    Replies replies;
    Batch batch;
    GQueue answers; // that the engine owes

    const KindRow *const *rows; // what a thing refers to comes before it; it ends with NULL
    Registry registries[KIND_COUNT];
    Scene *scene;
    int edition; // counts the scenes that have been applied
    Rack *rack;
    Engine *engine;
    uint32_t engine_number;     // counts them
    Meter *meters[OUTPUTS_MAX]; // that the engine has on loan, or NULL
    Loader *loader;
    GRand *random;
    GArray *steps; // of the bundle being dispatched
    uint64_t dispatches;
    Frame suggestions_until;
    bool is_editing;    // a scene is being applied
    bool is_refreshing; // that scene differs only in what the disk holds
    bool is_saved;      // the last scene applied only wrote down what messages had set
    bool has_begun;     // the first frame is over, so a change may be heard
    char *refused_edit; // why the scene file is not what plays, or NULL

    // Each of these is known to its own file alone.
    struct Schedule *schedule;
    struct Players *players;
    GHashTable *reverts;
    GHashTable *addresses, *doubted_sounds;
    uint32_t measures_edition;
    struct Foreign *foreign;
    struct Tracer *tracer; // NULL until a scene has geometry
    struct Reloads *reloads;
};

void things_init(Tree *tree, const KindRow *const *rows);
void things_clear(Tree *tree);

int registry_room(const Registry *registry);
uint32_t registry_take_slot(Registry *registry, Thing *thing);
void registry_free_slot(Registry *registry, uint32_t slot);

Thing *thing_new(Tree *tree, Kind kind, const char *name);
void thing_free(Thing *thing);
// A thing with the defaults that is no part of the tree, for g_free(). It borrows the name.
Thing *thing_blank(Tree *tree, Kind kind, char *name);

// Goes back to what its section says.
void thing_forget_all(Thing *thing);
// Has its traits built anew before the engine next needs them.
void thing_mark(Thing *thing);

// Run a block for each thing of a kind in the order of their slots, and for each thing of all.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_THING(Type, thing, tree, wanted)           \
    for (Type *thing = things_from(tree, wanted, 0); thing; \
         thing = things_from(tree, wanted, ((Thing *)(thing))->slot + 1))
#define FOR_ALL_THINGS(thing, tree)                             \
    for (const KindRow *const *row = (tree)->rows; *row; row++) \
        FOR_EACH_THING (Thing, thing, tree, (*row)->kind)
// NOLINTEND(bugprone-macro-parentheses)
void *things_from(const Tree *tree, Kind kind, uint32_t slot);

static inline bool kind_is_player(Kind kind)
{
    return kind == KIND_EMITTER || kind == KIND_AMBIENCE;
}

// The frame that its glides have reached.
static inline Frame thing_now(const Thing *thing)
{
    return thing->is_held ? thing->held_at : thing->tree->timeline.now;
}

// False for one that only a section can make, once an edit has taken that away.
static inline bool thing_is_present(const Thing *thing)
{
    return thing->section || thing->is_made || KINDS[thing->kind].is_implicit ||
           kind_is_player(thing->kind);
}

// Its name for an address, which is NULL for a kind's main one.
static inline const char *thing_short_name(const Thing *thing)
{
    return KINDS[thing->kind].has_main && thing->slot == 0 ? NULL : thing->name;
}

// These give NULL for a thing that is not present. `setting` may be NULL, and so may `name` for the
// kind's one thing, or its main one.
void *things_find(const Tree *tree, Kind kind, const char *name);
void *things_find_named(const Tree *tree, const Setting *setting);
// The player in one of the engine's emitter slots, or NULL.
void *things_player_at(const Tree *tree, uint32_t emitter);

// Runs a block for each thing that a request addresses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_MATCH(thing, tree, request)                   \
    for (Thing *thing = things_match(tree, request, 0); thing; \
         thing = things_match(tree, request, thing->slot + 1))
// NOLINTEND(bugprone-macro-parentheses)
Thing *things_match(const Tree *tree, const Request *request, uint32_t slot);
bool thing_matches(const Thing *thing, const Request *request);

// A copy of a thing's members, for a loop that may change them.
GPtrArray *thing_members(const Thing *thing);
