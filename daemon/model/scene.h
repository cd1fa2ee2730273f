// A scene as it was read: sections of valid settings whose names all refer to something.
#pragma once

#include "daemon/dsp/panning/panner.h"
#include "daemon/model/world.h"
#include "protocol/schema/request.h"
#include "protocol/schema/validate.h"

typedef struct {
    Kind kind;
    char *name;     // NULL where the kind has no names
    int index;      // among the sections of its kind
    int line;       // 0 if the file does not have it, as for a sound found in the folder
    bool is_used;   // a sound that the scene names, which is loaded before anything plays
    bool has_fault; // a line of it was refused, so a key that it lacks is no news
    GPtrArray *settings;
} Section;

// Enough of what the sounds folder held to tell that a file has come or gone.
typedef struct {
    GPtrArray *folders;     // its path, then those of the folders within it; never changed
    uint64_t stamps, names; // hashes: of when those last changed, and of what they held
} Listing;

// Where an output's channels lie among those of all outputs.
typedef struct {
    const Section *section;
    Layout layout;
    int first, channels;
    int model_first; // for a stem with another output's layout, that one's `first`; else its own
} OutputPlan;

// A kind without names always has its one section. The first listener and output are main, and the
// first buses master and world. The first speakers are the outputs' channels, in order; any more
// belong to another layout.
typedef struct {
    char *path;
    char *text, *checksum; // as it was read; NULL for a folder
    GPtrArray *sections[KIND_COUNT];
    GHashTable *by_name[KIND_COUNT];
    GPtrArray *wildcards; // the sections whose names are patterns, of any kind
    World world;
    OutputPlan outputs[OUTPUTS_MAX];
    int output_count;
    Listing listing;
    int absences; // of files and sounds, which a running server forgives
    int channels; // of all outputs
    int inputs;
} Scene;

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_PLAN(plan, scene)                  \
    for (const OutputPlan *plan = (scene)->outputs; \
         plan < (scene)->outputs + (scene)->output_count; plan++)
// NOLINTEND(bugprone-macro-parentheses)

Scene *scene_new(const char *path);
// Once read it never changes, so threads may share it. It lasts until each has freed it.
Scene *scene_ref(const Scene *scene);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

// An empty file is more likely to be half-way through a save than to be meant.
bool scene_is_blank(const Scene *scene);

// `name` is ignored where the kind has none, and may be NULL for its main one.
Section *scene_find(const Scene *scene, Kind kind, const char *name);
// A speaker also matches a pattern with a point in it as OUTPUT.NAME, whatever it is called.
bool section_matches(const Section *section, const char *pattern);
// The first section after `previous`, which may be NULL, that has that name or matches it.
const Section *scene_match(const Scene *scene, Kind kind, const char *name,
                           const Section *previous);
// Whether that name of a list has wildcards, and matches anything.
bool scene_matches_pattern(const Scene *scene, const Setting *names, int index);
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
// Runs a block for each section that a list names, in its order. `names` may be NULL.
#define FOR_EACH_LISTED(section, scene, names)                                           \
    for (int section##_at = 0; (names) && section##_at < (names)->count; section##_at++) \
        for (const Section *section = NULL;                                              \
             (section = scene_match(scene, KEYS[(names)->key].refers,                    \
                                    (names)->words[section##_at], section));)
// NOLINTEND(bugprone-macro-parentheses)

Section *section_new(Kind kind, const char *name);
Section *scene_add(Scene *scene, Kind kind, const char *name, int line);

// What the section says, else the default, else NULL.
const Setting *section_get(const Section *section, KeyId key);

// The first word of that, or NULL.
const char *section_word(const Section *section, KeyId key);

static inline bool speaker_is_subwoofer(const Section *speaker)
{
    return section_get(speaker, KEY_SUBWOOFER)->numbers[0];
}

// Whether one of its keys is this path.
bool section_names(const Section *section, const char *path);

// section_get() for a key of [server] or [world].
const Setting *scene_get(const Scene *scene, KeyId key);
double scene_number(const Scene *scene, KeyId key);
const char *scene_word(const Scene *scene, KeyId key);

// As request_parse() for a message, with the scene's sounds to settle where a name ends.
bool scene_parse_request(const Scene *scene, Request *request, const Message *message,
                         GError **error);

// The output that has this one of all the channels.
const OutputPlan *scene_plan_of(const Scene *scene, int channel);
// Whether the two have the same outputs, with as many channels each.
bool scene_has_same_channels(const Scene *a, const Scene *b);

// The sections of the output's speakers that the scene has, in order.
GPtrArray *scene_speakers_of(const Scene *scene, const Section *output);
// A rig alone is far quicker to make than a panner.
bool scene_init_rig(const Scene *scene, const OutputPlan *plan, Rig *rig, GError **error);
Panner *scene_make_panner(const Scene *scene, const OutputPlan *plan, GError **error);
