// Players: emitters and ambiences, which each hold one of the engine's emitter slots.
//
// One that has ended is remembered for a while, as `stopped`. So a message that crosses its end is
// no error, and `play` can start it again.
#pragma once

#include "daemon/control/players/shelter.h"
#include "daemon/control/things/things.h"
#include "daemon/model/shape.h"

typedef struct {
    GList link;
    Thing *group; // its sound, its scatter or a tag
} Membership;

// Where a run is to be taken up. The mark's draws count only if it `has_begun`.
typedef struct {
    Bookmark mark;
    int variation;
} Resumption;

// How the tracer sees a player. See walls.h.
typedef struct {
    bool is_traced;
    Rolloff rolloff;
    float size;
    uint64_t outputs; // that play it
    int count;
    Shelter *shelters; // by listener; the engine has as many shades
} Walls;

// What the rooms' tracing needs of a player in each of its frames.
typedef struct {
    uint64_t outputs;    // on which it excites them
    float range;         // beyond which it does not
    uint32_t generation; // what was found before its latest start or jump is void
} RoomTerms;

typedef struct {
    Thing thing;
    uint32_t birth;       // tells it from the slot's earlier owners
    uint32_t run;         // the number of its latest start
    uint32_t first_run;   // and of the latest that was no update
    const Sample *sample; // that it plays, to be compared, and asked whether it is overwritten
    int variation;        // and which of its sound's files that is, from 1
    int next_variation;   // what an update plays, should the engine have just finished this one
    Frame started_at;
    Frame stops_at;         // FRAME_NEVER unless that is known without the engine's word
    Resumption *resumption; // what its latest start was to take up, or NULL
    bool is_live, is_stopping, is_paused, is_placed, is_recurring;
    GQueue *queue; // that `link` is in: its sound's instances, or one of those in Players
    GList link;
    Membership *groups;
    int group_count;
    const Thing *scatter;
    const Shape *shape; // as it was last lent, or NULL
    Walls walls;
    RoomTerms rooms;
    struct Programme *programme; // or NULL
} Player;

// See responses.h.
typedef struct {
    GArray *slots; // of those that started or jumped on `frame`
    guint done;
    Frame frame;
    uint32_t generations;
} Unmeasured;

typedef struct Players {
    GQueue remembered, nameless; // those that have ended, oldest first
    GQueue waiting;              // for a file that has failed
    Timer retry;
    Player *last_played; // by /play, while it lasts
    uint32_t runs;
    GArray *starters; // the slots of those that started on `start_frame`, if there is geometry
    Frame start_frame;
    Unmeasured unmeasured;
    uint64_t heard_on[LISTENERS_MAX]; // each listener's outputs
} Players;

Players *players_new(void);
void players_free(Players *players);

// Forgets ended ones, if that is what it takes to have room for this many more.
bool players_make_room(Tree *tree, int emitters, int ambiences, GError **error);
// Forgets the ended ones that nobody can ask about.
void players_tidy(Tree *tree);

void player_create(Thing *thing);
void player_free(Thing *thing);

// Makes it the value of its key `sound`, and starts nothing.
void player_store_sound(Thing *player, const Thing *sound);
void player_enqueue(Player *player, GQueue *queue);
// Joins its sound, its scatter and its tags, as its values now have them.
void player_join_groups(Player *player);
// The point of it that is nearest to `listener`: its position, unless it has a shape.
Vec3 player_nearest(const Player *player, Vec3 listener);
// Where that listener hears it from, a relative one too.
Vec3 player_place_in_world(const Player *player, const Thing *listener);
// For when the engine has dropped its shades, or will not read them again.
void player_forget_walls(Player *player);
// Files one that is not playing.
void player_retire(Player *player);
void player_announce_end(const Player *player, EndReason reason, Frame when);

static inline bool player_is_waiting(const Player *player)
{
    return player->queue == &player->thing.tree->players->waiting;
}
