// The tree of named things, and what each one's properties are.
//
// The control thread remembers all that it has told the engine. So it answers most queries itself,
// and can always work out what to send from the values alone, whether they came from a message, a
// scene, a reload or a reset.
#pragma once

#include "daemon/control/control.h"

typedef struct {
    KeyId key;
    Glide glide;
} Change;

// Each kind with more to remember has a struct that begins with this one.
typedef struct Thing {
    Kind kind;
    uint32_t slot;
    char *name;                // NULL where the kind has none, and for what /play starts
    const Section *section;    // NULL if messages made it
    const struct Thing *sound; // a player's or a scatter's, whose values it inherits
    GPtrArray *settings;       // set by messages; NULL until one is
    GArray *changes;           // the glides among those; NULL until there is one
    Frame busy_until;          // the latest frame of any command sent for it
    Frame not_before;          // no further command may pass those up to this frame
    uint64_t overtaken_in;     // the last round in which a command sent ahead for it was passed
    Frame used_at;
    uint64_t named_in; // the last dispatch that named it, during which it is not forgotten
} Thing;

typedef struct {
    uint32_t slot;
    Frame busy_until;
} FreeSlot;

typedef struct {
    GHashTable *by_name;
    GPtrArray *by_slot; // with gaps
    GArray *free_slots;
    int capacity;
} Registry;

void registry_init(Registry *registry, int capacity);
void registry_clear(Registry *registry);
int registry_room(const Registry *registry);
// The thing takes over the slot's busy_until, as commands for its last owner may be on their way.
uint32_t registry_take_slot(Registry *registry, Thing *thing);
void registry_free_slot(Registry *registry, uint32_t slot, Frame busy_until);

// There must be room. `size` is that of the kind's own struct.
Thing *thing_new(Control *control, Kind kind, const char *name, size_t size);
void thing_free(Control *control, Thing *thing);

// Runs the block for each thing of a kind, in the order of their slots.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_THING(Type, thing, control, wanted)              \
    for (Type *thing = things_next(control, wanted, NULL); thing; \
         thing = things_next(control, wanted, (Thing *)(thing)))
// NOLINTEND(bugprone-macro-parentheses)
void *things_next(const Control *control, Kind kind, const Thing *previous);

// NULL if there is none, or if a reload has taken it away.
void *things_find(const Control *control, Kind kind, const char *name);
// The one that a setting names, or NULL.
void *things_find_named(const Control *control, const Setting *setting);
bool thing_is_present(const Thing *thing);

// What a message set, else the thing's section, else its sound; NULL if none of them has.
const Setting *thing_given(const Thing *thing, KeyId key);
// The same without the sound.
const Setting *thing_own(const Thing *thing, KeyId key);
// What was given, else the default.
const Setting *thing_get(const Thing *thing, KeyId key);
// One of its numbers, a default distance being scaled to the world. 0 if it has none.
double thing_number(const Control *control, const Thing *thing, KeyId key, int index);
Vec3 thing_point(const Control *control, const Thing *thing, KeyId key);
// The setting of a key's family that holds, such as its zone.
const Setting *thing_family(const Thing *thing, KeyId family);

void thing_store(Thing *thing, const Setting *setting);
void thing_store_numbers(Thing *thing, KeyId key, const double *numbers, int count);
// Goes back to what its section says, for one key's family or for all.
void thing_forget(Thing *thing, KeyId key);
void thing_forget_all(Thing *thing);

// The last glide of a key, in the engine's units, or NULL if there has been none.
Glide *thing_glide(const Thing *thing, KeyId key);
Glide *thing_add_glide(Thing *thing, KeyId key, float value);
void thing_forget_glide(Thing *thing, KeyId key);
