// Keeps messages and edits from making a loop of sends and side-chains.
#pragma once

#include "daemon/control/things/dump_lines.h"

// The routing as some messages would leave it.
typedef struct Proposal Proposal;

// Whether setting this key of this kind can make a loop.
bool loops_concern(Kind kind, KeyId key);

// For g_free().
Proposal *proposal_new(const Tree *tree);
void proposal_set(Proposal *proposal, const Thing *thing, const Setting *setting);
bool proposal_check(const Proposal *proposal, GError **error);

// An edit may have made a loop with what messages had set. The scene wins.
void loops_undo(Tree *tree);

// A dump begins by undoing the scene's routes that messages have changed. Its later lines then only
// add routes, and none meets a loop on the way.
void loops_dump(DumpLines *lines);
