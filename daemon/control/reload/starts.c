#include "daemon/control/reload/starts.h"

#include "daemon/control/players/players.h"
#include "daemon/control/things/batch.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/values.h"

enum { GO_TOGETHER_MAX = 2048 };

typedef struct {
    Thing *player;
    double distance;
} Turn;

static void send_paused(Tree *tree, GPtrArray *waiting)
{
    const GArray *commands = tree->batch.commands;
    for (guint i = 0, count = commands->len; i < count; i++) {
        const Command *command = &g_array_index(commands, Command, i);
        if (command->type != COMMAND_START || command->start.is_update)
            continue;
        Thing *player = things_player_at(tree, command->slot);
        thing_send(player, (Command){COMMAND_PAUSE, true, .frames = 0});
        g_ptr_array_add(waiting, player);
    }
    batch_commit(tree);
}

void starts_send_ahead(Tree *tree, GPtrArray *waiting)
{
    if (batch_is_full(tree))
        send_paused(tree, waiting);
}

// An ambience is a loop that fades in, so it can best spare its first moments.
static double distance_of(const Thing *player)
{
    if (!thing_is_placed(player))
        return player->kind == KIND_AMBIENCE ? INFINITY : 0;
    const Thing *listener = audience_listener(player);
    return vec3_distance(player_place_in_world((const Player *)player, listener),
                         listener_place(listener));
}

static int compare_turns(gconstpointer first, gconstpointer second)
{
    double a = ((const Turn *)first)->distance, b = ((const Turn *)second)->distance;
    return (a > b) - (a < b);
}

void starts_go(Tree *tree, GPtrArray *waiting)
{
    if (waiting->len == 0)
        return;
    send_paused(tree, waiting);
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(Turn));
    for (guint i = 0; i < waiting->len; i++) {
        Player *player = waiting->pdata[i];
        if (player->is_live && !player->is_paused)
            g_array_append_vals(turns, &((Turn){&player->thing, distance_of(&player->thing)}), 1);
    }
    g_array_sort(turns, compare_turns);
    for (guint i = 0; i < turns->len; i++) {
        if (i % GO_TOGETHER_MAX == 0)
            batch_commit(tree);
        thing_send(g_array_index(turns, Turn, i).player,
                   (Command){COMMAND_GO, i == 0, .frames = 0});
    }
}
