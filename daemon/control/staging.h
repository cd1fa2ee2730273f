// Putting a scene on: for the first time, again from the top, or over an earlier version of itself.
#pragma once

#include "daemon/control/properties.h"

// Each adds to the current batch.
bool staging_open(Control *control, GError **error);
void staging_reset(Control *control);
void staging_panic(Control *control);

// Whether a scene can take this one's place in the same engine, with the same ports and sockets.
// Any thread may ask.
bool staging_fits(const Scene *old, const Scene *new, GError **error);
bool staging_make_room(Control *control, const Scene *scene, GError **error);
// Takes a scene that fits. What is unchanged plays on, and what has changed glides.
void staging_change(Control *control, Scene *scene, GHashTable *meshes);

// For a scene that does not fit: forgets what it overrules, so that a dump does not bring that
// back.
void staging_make_way(Control *control, const Scene *scene);

// The steps that they share.

// Gives each section its thing, and takes the section from each thing that has lost its own.
void staging_bind(Control *control);
// Sends all of a thing that a section has just brought into being.
void staging_introduce(Control *control, Thing *thing);

// Calls `action` for each key in which two versions of a section differ. Either may be NULL.
typedef void Difference(Control *control, Thing *thing, KeyId key);
void edits_visit(Control *control, Thing *thing, const Section *old, const Section *new,
                 Difference *action);
// The edit is the latest word on that key, so it also replaces what a message had set.
void edits_apply(Control *control, Thing *thing, KeyId key, Pace pace);
// For a thing that has lost its section.
void edits_take_away(Control *control, Thing *thing);

// Kinds in an order in which what a thing refers to comes before it. It ends with KIND_COUNT.
extern const Kind STAGING_ORDER[];
