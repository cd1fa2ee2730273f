// The verb `underway`, with which a dump takes up a glide part-way through. It is written and read
// here, so that the two cannot disagree.
#pragma once

#include "daemon/control/things/dump_lines.h"

// A line for each of the thing's glides that has yet to land.
void underway_dump(DumpLines *lines, const Thing *thing);

bool underway_check(const KindRow *row, const Setting *verb, GError **error);
// False if the thing has no such glide to take up.
bool underway_apply(Thing *thing, const Setting *verb);
// For a sound, which has the glides of an emitter. The caller sets where the glide is bound.
bool underway_read(const Tree *tree, const Setting *verb, KeyId *key, Glide *glide);
