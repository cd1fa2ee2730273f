// The way to the engine and back. Commands are gathered into a batch, which applies whole on the
// frame `now`. Whoever moves time on commits it first.
#pragma once

#include "daemon/control/things/answers.h"

// Adds a command for the thing's `engine_slot`.
void thing_send(Thing *thing, Command command);
void batch_add(Tree *tree, Command command);
// Asks the engine about `slot`, and has a copy of the answer `answered`. Returns true.
bool batch_ask(const Answer *answer, Question question, uint32_t slot,
               void (*answered)(Answer *answer));

// Builds the traits of dirty things and publishes the batch, waiting for room if it must.
void batch_commit(Tree *tree);
// Whether it is as large as a period should take. Work that need not apply whole commits it then.
bool batch_is_full(const Tree *tree);
// The most commands that can apply together.
int batch_capacity(const Tree *tree);

void batch_take_events(Tree *tree);
