// Putting a scene on: for the first time, again from the top, or over an earlier version of itself.
#pragma once

#include "daemon/control/things.h"

// Each adds to the current batch.
bool staging_open(Control *control, GError **error);
void staging_reset(Control *control);
void staging_panic(Control *control);

// What is unchanged plays on and what changed glides. A scene with a fault is refused whole.
void staging_reload(Control *control);

// The steps that they share.

// Gives each section its thing, and takes the section from each thing that has lost its own.
void staging_bind(Control *control);
// Sends all of a thing that a section has just brought into being.
void staging_introduce(Control *control, Thing *thing);

// Kinds in an order in which what a thing refers to comes before it. It ends with KIND_COUNT.
extern const Kind STAGING_ORDER[];
