// Taking up a run or a glide part-way through: the verbs `resume` and `underway`, which dumps use.
// Each is written and read here, so that the two cannot disagree.
#pragma once

#include "daemon/control/players.h"

// Appends the arguments of `resume`.
void resume_describe(const Control *control, const Player *player, const Bookmark *mark,
                     GArray *atoms);

// The parts of a start. These two take NULL for a start that resumes nothing.
int resume_variation(const Setting *resumption);
void resume_draws(const Setting *resumption, Start *start);
// Keeps it with the player, and files that among its sound's instances without stopping any.
void resume_adopt(Control *control, Player *player, const Setting *resumption);
// After the start, and again after the wait for its file.
void resume_send(Control *control, Player *player);

// Appends the arguments of `underway`, as of `frame`.
void resume_describe_glide(const Control *control, const Thing *thing, const Change *change,
                           Frame frame, GArray *atoms);
bool resume_check_glide(Kind kind, const Setting *underway, GError **error);
void resume_glide(Control *control, Thing *thing, const Setting *underway);
