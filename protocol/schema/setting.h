// A key with a valid value. validate.h makes one from what a user wrote.
#pragma once

#include <stdatomic.h>

#include "protocol/osc/message.h"
#include "protocol/schema/schema.h"

// A setting is shared by reference count, and never changes once shared.
typedef struct {
    KeyId key;
    int line;         // in the scene, or 0
    bool is_shared;   // that line has a wildcard's section, and so sets others too
    double seconds;   // the SECONDS after the value, or NO_SECONDS
    FadeShape shape;  // the SHAPE after that
    Joint joint;      // or the word that says when it follows
    char **words;     // names or text; NULL for numbers
    char *choice;     // a word given for its number; whoever knows the choices fills that in
    Message *message; // what `do`, /at or /server/sync carries
    int count;        // of numbers or words
    atomic_int holders;
    double numbers[]; // a boolean is 0 or 1, a choice is its index
} Setting;

enum { NO_SECONDS = -1, AT_BEAT = -1, AT_BAR = -2 };

typedef enum {
    FROM_MESSAGE, // a number out of range is clamped, as sliders overshoot
    FROM_SCENE,   // it is refused
} ValueSource;

Setting *setting_of_numbers(KeyId key, const double *numbers, int count);
Setting *setting_of_word(KeyId key, const char *word);

Setting *setting_ref(const Setting *setting);
void setting_unref(Setting *setting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setting, setting_unref)

// Whether both have the same value, or both are NULL.
bool setting_equal(const Setting *a, const Setting *b);

// Whether that one of its words only keeps a place in the list.
static inline bool setting_has_gap(const Setting *setting, int index)
{
    return !g_strcmp0(setting->words[index], KEYS[setting->key].gap);
}

// Appends the value as atoms that parse back to it, and that point into the setting.
void setting_append_atoms(const Setting *setting, AtomType real_type, GArray *atoms);

// ATOM_FLOAT if its numbers read back well as floats, and else ATOM_DOUBLE.
AtomType setting_real_type(const Setting *setting);
// The value as a scene spells it, but for any quotes that it needs there. The caller frees it.
char *setting_to_text(const Setting *setting);
// Whether they differ by no more than a value loses on its way through a scene, where a gain may be
// in decibels. False if either is NULL.
bool setting_is_alike(const Setting *a, const Setting *b);

// A quick way to tell that some settings lack a key, or a whole family, without reading them. Keys
// share its bits, so it cannot tell that they have one.
typedef struct {
    uint64_t bits[4];
} KeyFilter;

static inline bool key_filter_passes(const KeyFilter *filter, KeyId key)
{
    return filter->bits[key / 64 % G_N_ELEMENTS(filter->bits)] >> key % 64 & 1;
}

void key_filter_add(KeyFilter *filter, KeyId key);

// An array of settings that releases them.
GPtrArray *settings_new(void);

// The first with that key, or NULL. `settings` may be NULL.
const Setting *settings_find(const GPtrArray *settings, KeyId key);
// The same for any key of its family.
const Setting *settings_find_family(const GPtrArray *settings, KeyId key);
