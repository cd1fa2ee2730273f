// What goes out, and in whose company. A bundle applies whole or not at all, so only changes to
// properties that have never been refused share one.

#include <stdio.h>
#include <string.h>

#include "client.h"

// More spawns than this at once, or their answers, could overflow a socket's buffer.
enum { UNCONFIRMED_MAX = 128 };
// How long after a bundle its refusal may still come.
static const double REFUSAL_SECONDS = 2;
static const char EVENTS[] = "/event/{ended,marker}";

static void add(Earfield *client, const char *address, const char *types, ...)
{
    Builder builder;
    BUILD_FROM_ARGUMENTS(&builder, types);
    channel_add(&client->channel, address, builder_values(&builder));
}

static const char *tag_address(const Earfield *client, const char *key, char out[WIRE_ADDRESS_MAX])
{
    snprintf(out, WIRE_ADDRESS_MAX, "/tag/%s/%s", client->tag, key);
    return out;
}

void send_heartbeat(Earfield *client)
{
    char address[WIRE_ADDRESS_MAX];
    add(client, tag_address(client, "lease", address), "f", client->options.lease);
    add(client, "/status/boot_id", "");
    channel_flush(&client->channel);
    // Apart, since a server with too many subscribers refuses it.
    add(client, "/server/subscribe", "sf", EVENTS, 2 * client->options.lease);
    channel_flush(&client->channel);
    client->beat_at = client->now;
    client->beats += client->beats < 2;
}

void send_farewell(Earfield *client)
{
    char address[WIRE_ADDRESS_MAX];
    add(client, tag_address(client, "stop", address), "");
    add(client, tag_address(client, "lease", address), "i", 0);
    add(client, "/server/subscribe", "si", EVENTS, 0);
    channel_flush(&client->channel);
}

static void add_query(Earfield *client, const Player *player, const char *key)
{
    char address[WIRE_ADDRESS_MAX];
    snprintf(address, sizeof address, "%s%s", player->prefix, key);
    add(client, address, "");
}

static void add_probe(Earfield *client, const Player *player)
{
    add_query(client, player, player_probe(player));
}

// So that a restart brings back the sound that `next` or `queue` has led to.
void ask_after_sounds(Earfield *client)
{
    for (uint32_t i = 0; i < client->slot_count; i++) {
        const Player *player = client->slots[i].player;
        if (player && player->may_move_on && player->state == PLAYER_LIVE) {
            add_query(client, player, "sound");
            add_probe(client, player);
        }
    }
    channel_flush(&client->channel);
}

// A suspect property follows the spawn, and so does a glide, from the value before it.
static void add_to_spawn(Earfield *client, Builder *spawn, Entry *property)
{
    const Stored *start = property->seconds > 0 ? &property->before_glide : &property->values;
    if (property->is_suspect || property->seconds > 0)
        queue_add(&client->queue, property);
    else
        queue_remove(property);
    if (!property->is_suspect && start->count) {
        builder_add_text(spawn, property->key);
        builder_add_values(spawn, stored_values(start));
    }
}

static void send_spawn(Earfield *client, Player *player)
{
    Builder spawn;
    builder_begin(&spawn);
    builder_add_values(&spawn, stored_values(&player->spawn->values));
    builder_add_text(&spawn, "tags");
    builder_add_text(&spawn, client->tag);
    for (Entry *property = player->properties; property; property = property->sibling)
        add_to_spawn(client, &spawn, property);
    if (spawn.has_failed) {
        player_end(client, player, "failed");
        return;
    }
    channel_flush(&client->channel);
    channel_add(&client->channel, player->spawn->address, builder_values(&spawn));
    add_probe(client, player);
    channel_flush(&client->channel);
    player_set_state(client, player, PLAYER_SENT);
    player->was_sent = true;
    player->sent_at = client->now;
}

static void send_alone(Earfield *client, Entry *entry)
{
    Builder builder;
    builder_begin(&builder);
    builder_add_values(&builder, stored_values(&entry->values));
    if (entry->seconds > 0)
        builder_add_float(&builder, entry->seconds);
    channel_flush(&client->channel);
    channel_add(&client->channel, entry->address, builder_values(&builder));
    channel_flush(&client->channel);
    entry->seconds = 0;
    entry->bundled_at = -INFINITY;
}

static void discard(Entry *message)
{
    entry_discard(message->player ? &message->player->messages : NULL, message);
}

static void send_entry(Earfield *client, Entry *entry)
{
    if (!entry->is_kept || entry->is_suspect || entry->seconds > 0) {
        send_alone(client, entry);
    } else {
        channel_add(&client->channel, entry->address, stored_values(&entry->values));
        entry->bundled_at = client->now;
    }
    if (!entry->is_kept)
        discard(entry);
    else if (entry->player && !strcmp(entry->key, player_probe(entry->player)))
        add_probe(client, entry->player);
}

static bool must_wait(const Earfield *client, const Entry *entry)
{
    if (entry->player && entry == entry->player->spawn)
        return client->unconfirmed >= UNCONFIRMED_MAX;
    return entry->player && entry->player->state != PLAYER_LIVE;
}

void send_queue(Earfield *client)
{
    bool is_silent = client->now - client->heard_at > client->options.lease;
    Queue held;
    queue_init(&held);
    for (Entry *entry; (entry = queue_pop(&client->queue));) {
        bool waits = must_wait(client, entry);
        if (waits && is_silent && !entry->is_kept)
            discard(entry);
        else if (waits)
            queue_add(&held, entry);
        else if (entry->player && entry == entry->player->spawn)
            send_spawn(client, entry->player);
        else
            send_entry(client, entry);
    }
    channel_flush(&client->channel);
    for (Entry *entry; (entry = queue_pop(&held));)
        queue_add(&client->queue, entry);
}

static void requeue_recent_of(Earfield *client, Entry *list)
{
    for (Entry *entry = list; entry; entry = entry->sibling)
        if (!entry->is_suspect && client->now - entry->bundled_at < REFUSAL_SECONDS)
            queue_add(&client->queue, entry);
}

void requeue_recent(Earfield *client)
{
    requeue_recent_of(client, client->settings);
    for (uint32_t i = 0; i < client->slot_count; i++)
        if (client->slots[i].player)
            requeue_recent_of(client, client->slots[i].player->properties);
}
