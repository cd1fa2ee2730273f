// What the server says, and what follows from it.

#include <string.h>

#include "client.h"

// So that a flood cannot hold up the frame.
enum { REPLIES_PER_UPDATE = 1024 };

static bool begins_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

// A loop comes back. A one-shot's moment has passed.
static void revive(Earfield *client, Player *player)
{
    if (!player || player->state != PLAYER_LIVE)
        return;
    if (player->repeats)
        player_respawn(client, player);
    else
        player_end(client, player, "lost");
}

static void take_boot_id(Earfield *client, double boot_id)
{
    // A server that answers the first heartbeat has missed nothing.
    bool is_new = boot_id != client->boot_id && client->beats > 1;
    bool has_lapsed = client->now - client->heard_at > client->options.lease - HEARTBEAT_SECONDS;
    client->boot_id = boot_id;
    client->heard_at = client->now;
    for (Entry *entry = client->settings; is_new && entry; entry = entry->sibling)
        queue_add(&client->queue, entry);
    for (uint32_t i = 0; (is_new || has_lapsed) && i < client->slot_count; i++)
        revive(client, client->slots[i].player);
}

static void take_end(Earfield *client, Player *player, const char *reason)
{
    if (!strcmp(reason, "expired"))
        revive(client, player);
    else if (player && player->may_move_on && !strcmp(reason, "finished"))
        player_doubt_end(client, player);
    else if (player)
        player_end(client, player, reason);
}

static void take_error(Earfield *client, const char *address, const char *text)
{
    Player *player = player_named_in(client, address);
    if (strstr(address, client->session) &&
        (begins_with(text, "unknown emitter \"") || begins_with(text, "unknown ambience \""))) {
        client->has_lost_bundle = true;
        revive(client, player);
        return;
    }
    const char *key = player ? address + strlen(player->prefix) : address;
    Entry *entry = entry_find(player ? player->properties : client->settings, key);
    if (entry && !entry->is_suspect)
        entry->is_suspect = client->has_lost_bundle = true;
    bool has_failed = player && player->state == PLAYER_SENT &&
                      (!strcmp(key, "spawn") || !strcmp(key, player_probe(player)));
    EarfieldHandle handle = has_failed ? player->handle : 0;
    if (client->options.on_error)
        client->options.on_error(client->options.user, address, text);
    take_end(client, player_of_handle(client, handle), "failed");
}

// Whether it answers what the library itself has asked about a player.
static bool take_answer(Earfield *client, const Reply *reply)
{
    Player *player = player_named_in(client, reply->address);
    const char *key = player && reply->count == 1 ? reply->address + strlen(player->prefix) : NULL;
    if (key && player->may_move_on && !strcmp(key, "sound")) {
        if (player->state == PLAYER_LIVE && player_set_sound(client, player, reply->values[0].text))
            queue_remove(player->spawn);
        return true;
    }
    if (key && player->doubts && !strcmp(key, "state")) {
        const char *state = reply->values[0].text;
        if (--player->doubts == 0 && state && !strcmp(state, "stopped"))
            player_end(client, player, "finished");
        return true;
    }
    if (!key || strcmp(key, player_probe(player)) != 0)
        return false;
    player->repeats = player->is_ambience || reply->values[0].number != 0;
    if (player->state == PLAYER_SENT)
        player_set_state(client, player, PLAYER_LIVE);
    return true;
}

// Those of others' emitters are replies, for a game whose cues start its music.
static bool take_marker(Earfield *client, const char *id, const char *name)
{
    const Player *player = player_named_in(client, id);
    if (player && client->on_marker)
        client->on_marker(client->options.user, player->handle, name);
    return player;
}

static void take_reply(Earfield *client, const Reply *reply)
{
    const EarfieldValue *values = reply->values;
    bool has_two_texts = reply->count == 2 && values[0].text && values[1].text;
    if (has_two_texts && !strcmp(reply->address, "/event/marker") &&
        take_marker(client, values[0].text, values[1].text))
        return;
    if (has_two_texts && !strcmp(reply->address, "/error"))
        take_error(client, values[0].text, values[1].text);
    else if (has_two_texts && !strcmp(reply->address, "/event/ended"))
        take_end(client, player_named_in(client, values[0].text), values[1].text);
    else if (reply->count == 1 && !strcmp(reply->address, "/status/boot_id"))
        take_boot_id(client, values[0].number);
    else if (*reply->address == '/' && !take_answer(client, reply) && client->options.on_reply)
        client->options.on_reply(client->options.user, reply->address, values, reply->count);
}

void take_replies(Earfield *client)
{
    Reply reply;
    for (int i = 0; i < REPLIES_PER_UPDATE && channel_receive(&client->channel, &reply); i++)
        take_reply(client, &reply);
}
