// A player's programme: what the control thread keeps of its performance, which is the terms that
// the engine was given and the sounds whose recipes it needs. A plain player has none.
#pragma once

#include "daemon/control/players/players.h"
#include "daemon/engine/parts/performance.h"

typedef struct {
    Thing *sound;
    uint32_t run; // of its follower
} Item;

typedef struct Programme {
    Terms terms;
    GArray *items;       // of Item, in the order in which they play
    uint32_t present;    // the run of the one that the engine last said was playing
    uint64_t loop_files; // of its sound, as it started
    Timer turn;          // for taking that one up
    Thing *next_sound;
} Programme;

bool programme_starts_with_parts(const Thing *player);

// The performance for a start that is left to the engine, at once or on a beat. NULL if nothing of
// its sound can be played.
Performance *programme_open(Player *player, Joint joint, bool is_update, bool is_resumed,
                            GError **error);
// After the start of one file, or its arrival: lends a performance if it has markers or a tail.
void programme_adopt(Player *player);
// A performance that has the sound as its one follower.
Performance *programme_follow(Player *player, Thing *sound, Joint joint, Purpose purpose,
                              uint32_t run);
// How many sounds wait to follow.
int programme_waiting(const Player *player);
// The engine has gone on to the follower of that run.
void programme_advance(Player *player, Thing *sound, uint32_t run);

// Holds a sound, and makes room for it.
void programme_add(Player *player, Thing *sound, uint32_t run);
// The terms as its values now have them. Room never shrinks within a run.
Terms programme_terms(const Player *player, Purpose purpose);
// Tells the engine if those have changed.
void programme_refit(Player *player);
void programme_close(Player *player);

// Room for the engine's copy of its performance, for g_free(). NULL if `player` is, or has none.
Performance *programme_make_bookmark(const Player *player);
