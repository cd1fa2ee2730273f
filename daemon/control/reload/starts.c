#include "daemon/control/reload/starts.h"

#include "daemon/control/players/players.h"
#include "daemon/control/things/batch.h"

void starts_send_ahead(Tree *tree, GPtrArray *waiting)
{
    if (!batch_is_full(tree))
        return;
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

void starts_release(const GPtrArray *waiting)
{
    for (guint i = 0; i < waiting->len; i++) {
        Player *player = waiting->pdata[i];
        thing_send(&player->thing, (Command){COMMAND_PAUSE, player->is_paused, .frames = 0});
    }
}
