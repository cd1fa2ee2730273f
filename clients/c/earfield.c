// The calls of earfield.h.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

// A spawn is sent again if the server has answered a heartbeat this much later, and not it.
static const double RETRY_SECONDS = 1;

static EarfieldOptions with_defaults(const EarfieldOptions *given)
{
    EarfieldOptions options = given ? *given : (EarfieldOptions){0};
    options.host = options.host ? options.host : "127.0.0.1";
    options.port = options.port ? options.port : 7733;
    options.lease = options.lease >= 1 ? options.lease : options.lease > 0 ? 1 : 5;
    return options;
}

Earfield *earfield_open(const EarfieldOptions *options)
{
    EarfieldOptions chosen = with_defaults(options);
    uint32_t session;
    Earfield *client = calloc(1, sizeof *client);
    if (!client || !platform_random(&session) ||
        !channel_open(&client->channel, chosen.host, chosen.port)) {
        free(client);
        return NULL;
    }
    client->options = chosen;
    client->now = client->heard_at = platform_seconds();
    client->beat_at = -INFINITY;
    snprintf(client->session, sizeof client->session, "%08x", session);
    snprintf(client->tag, sizeof client->tag, "client-%08x", session);
    queue_init(&client->queue);
    return client;
}

void earfield_close(Earfield *client)
{
    if (!client)
        return;
    for (uint32_t i = 0; i < client->slot_count; i++)
        if (client->slots[i].player)
            player_free(client, client->slots[i].player);
    send_queue(client);
    send_farewell(client);
    channel_close(&client->channel);
    entries_free(&client->settings);
    free(client->slots);
    free(client);
}

static void retry_spawns(Earfield *client)
{
    for (uint32_t i = 0; client->unconfirmed && i < client->slot_count; i++) {
        Player *player = client->slots[i].player;
        if (player && player->state == PLAYER_SENT &&
            client->heard_at - player->sent_at > RETRY_SECONDS)
            player_respawn(client, player);
    }
}

void earfield_update(Earfield *client)
{
    client->now = platform_seconds();
    take_replies(client);
    if (client->has_lost_bundle || client->channel.has_overflowed)
        requeue_recent(client);
    client->has_lost_bundle = client->channel.has_overflowed = false;
    if (client->now - client->beat_at >= HEARTBEAT_SECONDS) {
        send_heartbeat(client);
        ask_after_sounds(client);
        retry_spawns(client);
    }
    send_queue(client);
}

bool earfield_is_connected(const Earfield *client)
{
    return client->boot_id != 0 && client->now - client->heard_at < client->options.lease;
}

void earfield_on_marker(Earfield *client, EarfieldOnMarker *callback)
{
    client->on_marker = callback;
}

// In these three, `key` is a whole address if there is no player.

static Entry *add_entry(Entry **list, Player *player, const char *key)
{
    Entry *entry = entry_new(list, player ? player->prefix : "", key);
    if (entry)
        entry->player = player;
    return entry;
}

static bool send_once(Earfield *client, Player *player, const char *key, const Builder *builder)
{
    Entry **list = player ? &player->messages : NULL;
    Entry *entry = builder->has_failed ? NULL : add_entry(list, player, key);
    if (!entry || entry_change(entry, &client->queue, builder_values(builder), 0))
        return entry;
    entry_discard(list, entry);
    return false;
}

static bool keep(Earfield *client, Player *player, const char *key, const Builder *builder,
                 float seconds)
{
    if (builder->has_failed || !isfinite(seconds))
        return false;
    Entry **list = player ? &player->properties : &client->settings;
    Entry *entry = entry_find(*list, key);
    if (!entry && !(entry = add_entry(list, player, key)))
        return false;
    entry->is_kept = true;
    if (entry_change(entry, &client->queue, builder_values(builder), seconds))
        return true;
    entry_discard(list, entry);
    return false;
}

static Builder *build_numbers(Builder *builder, const float *numbers, int count)
{
    builder_begin(builder);
    builder_add_floats(builder, numbers, count);
    return builder;
}

bool earfield_send(Earfield *client, const char *address, const char *types, ...)
{
    Builder builder;
    BUILD_FROM_ARGUMENTS(&builder, types);
    return send_once(client, NULL, address, &builder);
}

bool earfield_set(Earfield *client, const char *address, const char *types, ...)
{
    Builder builder;
    BUILD_FROM_ARGUMENTS(&builder, types);
    return keep(client, NULL, address, &builder, 0);
}

bool earfield_glide(Earfield *client, const char *address, float value, float seconds)
{
    Builder builder;
    return keep(client, NULL, address, build_numbers(&builder, &value, 1), seconds);
}

bool earfield_listener(Earfield *client, const float position[3], const float forward[3],
                       const float up[3])
{
    return earfield_set(client, "/listener/pose", "vvv", 3, position, 3, forward, 3, up);
}

EarfieldHandle earfield_emitter(Earfield *client, const char *sound, const char *label)
{
    const Player *player = player_new(client, false, sound, label);
    return player ? player->handle : 0;
}

EarfieldHandle earfield_ambience(Earfield *client, const char *sound, const char *label)
{
    const Player *player = player_new(client, true, sound, label);
    return player ? player->handle : 0;
}

bool earfield_move(Earfield *client, EarfieldHandle handle, float x, float y, float z)
{
    Builder builder;
    Player *player = player_of_handle(client, handle);
    return player &&
           keep(client, player, "position", build_numbers(&builder, (float[]){x, y, z}, 3), 0);
}

bool earfield_send_key(Earfield *client, EarfieldHandle handle, const char *key, const char *types,
                       ...)
{
    Builder builder;
    BUILD_FROM_ARGUMENTS(&builder, types);
    Player *player = player_of_handle(client, handle);
    if (!player || !send_once(client, player, key, &builder))
        return false;
    if (!strcmp(key, "next") || !strcmp(key, "queue")) {
        player->may_move_on = true;
        if (player->doubts)
            player_doubt_end(client, player);
    }
    return true;
}

// Tags replace the ones before, and the lease's must stay among them.
static void join_tags(const Earfield *client, Builder *builder)
{
    char tags[sizeof client->tag + WIRE_DATA_MAX];
    char *end = tags + sprintf(tags, "%s", client->tag);
    for (size_t i = 0; i < builder->size; i++)
        if (i == 0 || (builder->data[i] && !builder->data[i - 1]))
            end += sprintf(end, " %s", builder->data + i);
    builder_begin(builder);
    builder_add_text(builder, tags);
}

bool earfield_set_key(Earfield *client, EarfieldHandle handle, const char *key, const char *types,
                      ...)
{
    Builder builder;
    BUILD_FROM_ARGUMENTS(&builder, types);
    if (!strcmp(key, "tags") && !builder.has_failed) {
        if (types[strspn(types, "s")])
            return false;
        join_tags(client, &builder);
    }
    Player *player = player_of_handle(client, handle);
    return player && keep(client, player, key, &builder, 0);
}

bool earfield_glide_key(Earfield *client, EarfieldHandle handle, const char *key, float value,
                        float seconds)
{
    Builder builder;
    Player *player = player_of_handle(client, handle);
    return player && keep(client, player, key, build_numbers(&builder, &value, 1), seconds);
}

bool earfield_stop(Earfield *client, EarfieldHandle handle, float seconds)
{
    Player *player = player_of_handle(client, handle);
    if (!player)
        return false;
    char address[WIRE_ADDRESS_MAX];
    snprintf(address, sizeof address, "%sstop", player->prefix);
    if (player->was_sent && !earfield_send(client, address, seconds >= 0 ? "f" : "", seconds))
        return false;
    player_free(client, player);
    return true;
}

const char *earfield_id(const Earfield *client, EarfieldHandle handle)
{
    const Player *player = player_of_handle(client, handle);
    return player ? player->id : NULL;
}
