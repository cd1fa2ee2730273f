// Queries, and the polls that tell subscribers of values. One that reaches many things goes on as a
// task, so each of its values is that of the moment at which it is read.
#pragma once

#include "daemon/control/things/things.h"

// Refuses a client that has too many wide queries under way.
bool query_check(const Tree *tree, GError **error);
void query_answer(Tree *tree, const Request *request);
// Answers the query that the output's `get` carries.
void query_get(Thing *output, const Request *get);

// Whether a subscription's pattern is of values, which then have to be polled.
bool query_is_polled(const char *pattern);
void query_poll(Tree *tree, const Subscription *subscription);

// Answers once all that came before has taken effect.
void query_sync(Tree *tree, const Request *request);
