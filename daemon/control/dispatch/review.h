// The checks of one request against the tree, as it will be once the earlier steps of its bundle
// have been taken. Each refusal goes into the review's `error`.
#pragma once

#include "daemon/control/dispatch/step.h"
#include "daemon/model/rules.h"

typedef struct {
    Tree *tree;
    GArray *steps;
    bool is_for_later;
    int skips_left;                 // steps of cues that may yet be refused alone
    GHashTable *births[KIND_COUNT]; // names that earlier steps will bring into being
    int nameless, scheduled, dumps;
    Cause scheduler; // of the last /at; room is looked for again as each is performed
    int64_t commands, searched, triangles;
    Thing *cues[CUE_DEPTH_MAX]; // those being opened up
    int depth;
    Thing *claimed; // the latest
    GError **error;
} Review;

// The thing is then not forgotten to make room for the bundle.
void review_keep(Review *review, Thing *thing);

// The thing that it is about, its key, and what one of its values names.
bool review_check_subject(Review *review, const Step *step);
bool review_check_key(Review *review, const Request *request);
bool review_check_setting(Review *review, const Request *request, Setting *setting);
