// Players: emitters and ambiences, which each hold one of the engine's emitter slots.
//
// One that has ended is remembered for a while, as `stopped`. So a message that crosses its end is
// no error, and `play` can start it again.
#pragma once

#include "daemon/control/properties.h"
#include "daemon/control/sounds.h"
#include "daemon/control/tags.h"

typedef struct {
    GList link;
    Tag *tag;
} Membership;

typedef struct {
    Thing thing;
    uint32_t emitter;     // the engine's slot; an ambience's own slot is its layer's
    uint32_t birth;       // tells it from the slot's earlier owners
    const Sample *sample; // that it last started, only to be compared
    int variation;        // and which of its sound's files that was, from 1
    uint32_t run;         // the number of its latest start
    Frame started_at, live_from;
    Setting *resumption; // what that start was to take up, or NULL
    bool is_live, is_stopping, is_paused, is_placed, is_recurring;
    bool starts_over; // in the next engine, as an edit has changed its sound
    int questions;    // that the engine has yet to answer about it
    GQueue *queue;    // that `link` is in: its sound's instances, or those that have ended
    GList link;
    Membership *tags;
    int tag_count;
    const Thing *scatter;
    float occlusion_db, occlusion_octaves; // as the tracer last found them
    Frame traced_at;
} Player;

typedef struct {
    GQueue remembered; // oldest first
    GQueue nameless;
    Player *last_played; // by /play, while it lasts
    uint32_t runs;
} Players;

enum { STOP_BY_RELEASE = -1, REMEMBERED_MAX = 4096 };

static inline bool kind_is_player(Kind kind)
{
    return kind == KIND_EMITTER || kind == KIND_AMBIENCE;
}

// Lifetimes, in players.c.

// Forgets ended ones, if that is what it takes to have room for this many more.
bool players_make_room(Control *control, int emitters, int ambiences, GError **error);
// Between batches: forgets the ended ones that nobody can ask about.
void players_tidy(Control *control);
// There must be room.
Player *player_new(Control *control, Kind kind, const char *name);
void player_free(Control *control, Player *player);
Player *players_at(const Control *control, uint32_t emitter);
void player_enqueue(Player *player, GQueue *queue);
// Files one that is not playing, after it has ended or has lost its section.
void player_retire(Control *control, Player *player);
void players_note_end(Control *control, const Event *event);
void player_announce_end(Control *control, const Player *player, EndReason reason, Frame when);

// Its start may have been sent ahead, and be still to come.
static inline bool player_is_live_at(const Player *player, Frame frame)
{
    return player->is_live && player->live_from <= frame;
}

// Whether a wildcard reaches it: ended ones that are only remembered are out of sight.
static inline bool player_is_visible(const Player *player, Frame frame)
{
    return player->thing.name && (player_is_live_at(player, frame) || player->thing.section);
}

// Takes its tags from its values, or leaves them all.
void player_join_tags(Control *control, Player *player);
void player_leave_tags(Player *player);

// What is done to one, in playback.c.

// `name` is NULL for one to fire and forget.
Player *player_spawn(Control *control, Kind kind, const char *name, const Setting *sound,
                     const GPtrArray *overrides);
void player_retrigger(Control *control, Player *player);
// The same, and lifts its own pause.
void player_play(Control *control, Player *player);
// Starts it from its values alone, whatever it was doing.
void player_restart(Control *control, Player *player);
// The same, but from where a dump says that it had got.
void player_resume(Control *control, Player *player, const Setting *resumption);
void player_change_sound(Control *control, Player *player, const Setting *sound);
// `frames` is STOP_BY_RELEASE, 0 to kill, or the length of a fade.
void player_stop(Control *control, Player *player, Frame frames, EndReason reason);
// The same, even if its start was sent ahead and is still to come.
void player_dismiss(Control *control, Player *player, Frame frames, EndReason reason);
void player_seek(Control *control, Player *player, double seconds);
void player_refuse_start(Control *control, const Player *player, const char *cause);

// Sends a key that does not glide.
void player_send(Control *control, Player *player, KeyId key);

// A sound's value reaches those of its players that have none of their own.
void players_pin(Control *control, Sound *sound, KeyId key);
void players_inherit(Control *control, Sound *sound, KeyId key, Pace pace);
