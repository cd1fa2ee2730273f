// What the library's files share. docs/clients.md explains the rules that they follow.
#pragma once

#include <math.h>

#include "channel.h"
#include "entry.h"

enum { LABEL_MAX = 32, SESSION_SIZE = 9, ID_SIZE = LABEL_MAX + SESSION_SIZE + 24 };

#define HEARTBEAT_SECONDS 0.25

typedef enum { PLAYER_WAITING, PLAYER_SENT, PLAYER_LIVE } PlayerState;

// An emitter or an ambience.
struct Player {
    EarfieldHandle handle;
    PlayerState state;
    bool is_ambience, repeats, was_sent;
    bool may_move_on; // it has been given `next` or `queue`
    int doubts;       // how often its state has been asked for, with no answer yet
    double sent_at;
    Entry *spawn; // its value is the sound
    Entry *properties, *messages;
    char id[ID_SIZE], prefix[ID_SIZE + sizeof "/ambience//"];
};

typedef struct {
    Player *player;
    uint32_t generation, next_free;
} Slot;

struct Earfield {
    EarfieldOptions options;
    EarfieldOnMarker *on_marker;
    Channel channel;
    Queue queue;
    Entry *settings;
    Slot *slots;
    uint32_t slot_count, slot_room, first_free; // first_free counts from 1; 0 is none
    int unconfirmed, beats;
    bool has_lost_bundle;
    double boot_id, now, beat_at, heard_at;
    char session[SESSION_SIZE], tag[SESSION_SIZE + sizeof "client-"];
};

// players.c
Player *player_new(Earfield *client, bool is_ambience, const char *sound, const char *label);
void player_free(Earfield *client, Player *player);
Player *player_of_handle(const Earfield *client, EarfieldHandle handle);
// By its ID, or any address under it.
Player *player_named_in(const Earfield *client, const char *text);
// The key that is asked for with a spawn. The answer confirms it, and tells if an emitter loops.
const char *player_probe(const Player *player);
// The sound that its next spawn plays. It queues that spawn.
bool player_set_sound(Earfield *client, Player *player, const char *sound);
void player_set_state(Earfield *client, Player *player, PlayerState state);
void player_respawn(Earfield *client, Player *player);
// News of its end may have crossed a `next` or a `queue`, which starts it again.
void player_doubt_end(Earfield *client, Player *player);
void player_end(Earfield *client, Player *player, const char *reason);

// sending.c
void send_heartbeat(Earfield *client);
void ask_after_sounds(Earfield *client);
void send_queue(Earfield *client);
void send_farewell(Earfield *client);
void requeue_recent(Earfield *client);

// replies.c
void take_replies(Earfield *client);
