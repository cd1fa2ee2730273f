// The client's own emitters and ambiences: their handles, names and lifetimes.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

// A handle is a generation above a slot's number, which counts from 1.
enum { SLOT_BITS = 21, SLOT_MASK = (1 << SLOT_BITS) - 1 };

static bool add_slot(Earfield *client)
{
    if (client->slot_count == client->slot_room) {
        uint32_t room = 2 * client->slot_room + 1;
        Slot *slots = room <= SLOT_MASK ? realloc(client->slots, room * sizeof(Slot)) : NULL;
        if (!slots)
            return false;
        client->slots = slots;
        client->slot_room = room;
    }
    client->slots[client->slot_count++] = (Slot){0};
    client->first_free = client->slot_count;
    return true;
}

static void take_slot(Earfield *client, Player *player)
{
    Slot *slot = &client->slots[client->first_free - 1];
    player->handle = (EarfieldHandle)slot->generation++ << SLOT_BITS | client->first_free;
    client->first_free = slot->next_free;
    slot->player = player;
}

// No ID is used twice, so that news of an old sound is never taken for a new one's.
static void give_name(const Earfield *client, Player *player, const char *label)
{
    snprintf(player->id, sizeof player->id, "%.*s-%s-%" PRIu64, LABEL_MAX, label, client->session,
             player->handle);
    for (char *c = player->id; *c; c++)
        if (*c <= ' ' || *c > '~' || strchr("/*?[]{},#", *c))
            *c = '_';
    snprintf(player->prefix, sizeof player->prefix, "/%s/%s/",
             player->is_ambience ? "ambience" : "emitter", player->id);
}

bool player_set_sound(Earfield *client, Player *player, const char *sound)
{
    Builder builder;
    builder_begin(&builder);
    builder_add_text(&builder, sound);
    return !builder.has_failed &&
           entry_change(player->spawn, &client->queue, builder_values(&builder), 0);
}

static bool queue_spawn(Earfield *client, Player *player, const char *sound)
{
    player->spawn = entry_new(NULL, player->prefix, "spawn");
    if (!player->spawn)
        return false;
    player->spawn->player = player;
    player->spawn->is_kept = true;
    return player_set_sound(client, player, sound);
}

Player *player_new(Earfield *client, bool is_ambience, const char *sound, const char *label)
{
    Player *player =
        sound && (client->first_free || add_slot(client)) ? calloc(1, sizeof *player) : NULL;
    if (!player)
        return NULL;
    player->is_ambience = is_ambience;
    take_slot(client, player);
    give_name(client, player, label ? label : sound);
    if (queue_spawn(client, player, sound))
        return player;
    player_free(client, player);
    return NULL;
}

void player_free(Earfield *client, Player *player)
{
    player_set_state(client, player, PLAYER_WAITING);
    uint32_t number = player->handle & SLOT_MASK;
    client->slots[number - 1].player = NULL;
    client->slots[number - 1].next_free = client->first_free;
    client->first_free = number;
    if (player->spawn)
        entry_discard(NULL, player->spawn);
    entries_free(&player->properties);
    entries_free(&player->messages);
    free(player);
}

Player *player_of_handle(const Earfield *client, EarfieldHandle handle)
{
    uint32_t index = (uint32_t)(handle & SLOT_MASK) - 1;
    Player *player = index < client->slot_count ? client->slots[index].player : NULL;
    return player && player->handle == handle ? player : NULL;
}

Player *player_named_in(const Earfield *client, const char *text)
{
    const char *dash = strrchr(text, '-');
    Player *player = dash ? player_of_handle(client, strtoull(dash + 1, NULL, 10)) : NULL;
    bool is_named = player && (!strcmp(text, player->id) ||
                               !strncmp(text, player->prefix, strlen(player->prefix)));
    return is_named ? player : NULL;
}

const char *player_probe(const Player *player)
{
    return player->is_ambience ? "priority" : "loop";
}

void player_set_state(Earfield *client, Player *player, PlayerState state)
{
    client->unconfirmed += (state == PLAYER_SENT) - (player->state == PLAYER_SENT);
    player->state = state;
}

void player_respawn(Earfield *client, Player *player)
{
    player->doubts = 0;
    player_set_state(client, player, PLAYER_WAITING);
    queue_add(&client->queue, player->spawn);
}

void player_doubt_end(Earfield *client, Player *player)
{
    player->doubts += earfield_send_key(client, player->handle, "state", "");
}

void player_end(Earfield *client, Player *player, const char *reason)
{
    EarfieldHandle handle = player->handle;
    player_free(client, player);
    if (client->options.on_ended)
        client->options.on_ended(client->options.user, handle, reason);
}
