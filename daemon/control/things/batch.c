#include "daemon/control/things/batch.h"

#include "daemon/control/things/listeners.h"
#include "daemon/control/things/loading.h"
#include "daemon/control/things/returns.h"
#include "daemon/model/crowd_glide.h"

// That is a few thousand starts. Many more would make a period late.
enum { COMMANDS_WHEN_FULL = 16384 };

// The fewest alike glides that go as one.
enum { CROWD_MIN = 4096 };

static void lend_dirty(Batch *batch)
{
    for (guint i = 0; i < batch->dirty->len; i++) {
        Thing *thing = batch->dirty->pdata[i];
        if (!thing->is_dormant)
            thing->row->lend(thing);
        thing->is_dirty = false;
    }
    g_ptr_array_set_size(batch->dirty, 0);
}

static bool reads_traits(CommandType type)
{
    return type == COMMAND_START || type == COMMAND_STOP || type == COMMAND_SEEK ||
           type == COMMAND_ASK;
}

void batch_add(Tree *tree, Command command)
{
    if (reads_traits(command.type) && tree->batch.dirty->len)
        lend_dirty(&tree->batch);
    GArray *commands = g_array_set_size(tree->batch.commands, tree->batch.commands->len + 1);
    g_array_index(commands, Command, commands->len - 1) = command;
}

void thing_send(Thing *thing, Command command)
{
    command.slot = thing->engine_slot;
    batch_add(thing->tree, command);
}

bool batch_ask(const Answer *answer, Question question, uint32_t slot,
               void (*answered)(Answer *answer))
{
    Tree *tree = answer->thing->tree;
    Answer asked = *answer;
    asked.inquiry.question = question;
    asked.inquiry.output = output_index(answer->output);
    asked.answered = answered;
    Answer *lent = answer_copy(&asked);
    g_queue_push_tail_link(&tree->answers, &lent->link);
    batch_add(tree, (Command){COMMAND_ASK, .slot = slot, .inquiry = &lent->inquiry});
    return true;
}

static void take_answer(Tree *tree, Answer *answer)
{
    g_queue_unlink(&tree->answers, &answer->link);
    if (answer->inbox)
        g_queue_push_tail_link(answer->inbox, &answer->link);
    else
        answer_finish(answer);
}

void batch_take_events(Tree *tree)
{
    Queue *events = engine_events(tree->engine);
    for (const Event *event; (event = queue_front(events)); queue_pop(events)) {
        if (event->type == EVENT_ENDED) {
            Thing *player = things_player_at(tree, event->slot);
            player->row->ended(player, event);
        } else if (event->type == EVENT_MARKER || event->type == EVENT_FOLLOWED) {
            Thing *player = things_player_at(tree, event->slot);
            player->row->progressed(player, event);
        } else if (event->type == EVENT_ANSWERED) {
            take_answer(tree, (Answer *)event->inquiry);
        } else {
            returns_free(tree, event->reason, event->loan);
        }
    }
}

int batch_capacity(const Tree *tree)
{
    return (int)engine_commands(tree->engine)->capacity - 1;
}

static void publish_commands(Tree *tree, const Command *commands, uint32_t count)
{
    Queue *queue = engine_commands(tree->engine);
    while (queue_room(queue) <= count)
        tree->replies.host.wait(tree->replies.host.context, tree->engine);
    batch_take_events(tree);
    *(Command *)queue_stage(queue) = (Command){COMMAND_BATCH, .batch = {tree->timeline.now, count}};
    for (uint32_t i = 0; i < count; i++)
        *(Command *)queue_stage(queue) = commands[i];
    queue_publish(queue);
    tree->batch.count++;
}

static bool is_same_glide(const Command *a, const Command *b)
{
    return b->type == COMMAND_GLIDE && a->which == b->which && a->move.to == b->move.to &&
           a->move.frames == b->move.frames && a->move.shape == b->move.shape &&
           a->move.partner == b->move.partner && a->move.elapsed == b->move.elapsed;
}

static Command lend_as_crowd(const Tree *tree, const Command *first, const Command *end)
{
    uint32_t words = (tree->registries[KIND_EMITTER].by_slot->len + 63) / 64;
    CrowdGlide *glide = g_malloc0(sizeof *glide + words * sizeof *glide->slots);
    *glide = (CrowdGlide){first->which, first->move, words};
    for (; first < end; first++)
        glide->slots[first->slot / 64] |= bit_of(first->slot % 64);
    return (Command){COMMAND_LEND, LOAN_CROWD_GLIDE, .loan = glide};
}

static void gather_crowds(Tree *tree)
{
    GArray *commands = tree->batch.commands;
    Command *all = (Command *)commands->data, *end = all + commands->len, *kept = all;
    for (const Command *first = all, *next; first < end; first = next) {
        for (next = first + 1; next < end && crowd_may_take(first) && is_same_glide(first, next);)
            next++;
        if (next - first >= CROWD_MIN)
            *kept++ = lend_as_crowd(tree, first, next);
        else
            for (; first < next; first++)
                *kept++ = *first;
    }
    g_array_set_size(commands, kept - all);
}

void batch_commit(Tree *tree)
{
    GArray *commands = tree->batch.commands;
    lend_dirty(&tree->batch);
    loading_hold_batch(tree);
    if (commands->len >= CROWD_MIN)
        gather_crowds(tree);
    for (guint first = 0, most = batch_capacity(tree); first < commands->len; first += most)
        publish_commands(tree, &g_array_index(commands, Command, first),
                         MIN(most, commands->len - first));
    g_array_set_size(commands, 0);
}

bool batch_is_full(const Tree *tree)
{
    return tree->batch.commands->len >= COMMANDS_WHEN_FULL;
}
