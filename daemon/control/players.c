#include "daemon/control/state.h"

Player *players_at(const Control *control, uint32_t emitter)
{
    return control->things[KIND_EMITTER].by_slot->pdata[emitter];
}

Player *player_new(Control *control, Kind kind, const char *name)
{
    Player *player = (Player *)thing_new(control, kind, name, sizeof(Player));
    player->link.data = player;
    player->birth = ++control->players.runs;
    player->emitter = kind == KIND_EMITTER
                          ? player->thing.slot
                          : registry_take_slot(&control->things[KIND_EMITTER], &player->thing);
    engine_prepare_emitter(control->engine, player->emitter);
    return player;
}

void player_enqueue(Player *player, GQueue *queue)
{
    if (player->queue)
        g_queue_unlink(player->queue, &player->link);
    player->queue = queue;
    if (queue)
        g_queue_push_tail_link(queue, &player->link);
}

void player_leave_tags(Player *player)
{
    for (int i = 0; i < player->tag_count; i++)
        g_queue_unlink(&player->tags[i].tag->members, &player->tags[i].link);
    g_clear_pointer(&player->tags, g_free);
    player->tag_count = 0;
}

static void join_tag(Player *player, Tag *tag)
{
    for (int i = 0; i < player->tag_count; i++)
        if (player->tags[i].tag == tag)
            return;
    Membership *membership = &player->tags[player->tag_count++];
    *membership = (Membership){.link.data = player, .tag = tag};
    g_queue_push_tail_link(&tag->members, &membership->link);
}

void player_join_tags(Control *control, Player *player)
{
    player_leave_tags(player);
    const Setting *lists[] = {thing_own(player->thing.sound, KEY_TAGS),
                              thing_own(&player->thing, KEY_TAGS)};
    player->tags =
        g_new0(Membership, (lists[0] ? lists[0]->count : 0) + (lists[1] ? lists[1]->count : 0));
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (int i = 0; lists[list] && i < lists[list]->count; i++) {
            Tag *tag = implicit_mention(control, KIND_TAG, lists[list]->words[i]);
            if (tag)
                join_tag(player, tag);
        }
    }
}

void player_free(Control *control, Player *player)
{
    player_enqueue(player, NULL);
    player_leave_tags(player);
    g_clear_pointer(&player->resumption, setting_unref);
    if (control->players.last_played == player)
        control->players.last_played = NULL;
    if (player->thing.kind == KIND_AMBIENCE)
        registry_free_slot(&control->things[KIND_EMITTER], player->emitter,
                           player->thing.busy_until);
    thing_free(control, &player->thing);
}

void player_retire(Control *control, Player *player)
{
    Players *players = &control->players;
    player->is_live = false;
    player_leave_tags(player);
    player_enqueue(player, player->thing.section ? NULL
                           : player->thing.name  ? &players->remembered
                                                 : &players->nameless);
}

void player_announce_end(Control *control, const Player *player, EndReason reason, Frame when)
{
    static const char *const reasons[] = {"finished", "stopped", "killed",
                                          "replaced", "expired", "failed"};
    if (player->thing.name)
        publish(
            control, when,
            &MESSAGE("/event/ended", TEXT_ATOM(player->thing.name), TEXT_ATOM(reasons[reason])));
}

void players_note_end(Control *control, const Event *event)
{
    Player *player = players_at(control, event->slot);
    player_announce_end(control, player, event->reason, event->end.frame);
    // If it has been started again meanwhile, this was the end of an earlier run.
    if (event->end.run != player->run)
        return;
    if (!player->is_recurring)
        control->horizon = MAX(control->horizon, event->end.frame);
    player_retire(control, player);
}

static bool may_forget(const Control *control, const Player *player)
{
    return player->questions == 0 &&
           (control->steps->len == 0 || player->thing.named_in != control->draft.dispatches);
}

static void forget_oldest(Control *control, GQueue *queue, guint keep)
{
    for (GList *link = queue->head, *next; link && queue->length > keep; link = next) {
        next = link->next;
        if (may_forget(control, link->data))
            player_free(control, link->data);
    }
}

void players_tidy(Control *control)
{
    forget_oldest(control, &control->players.nameless, 0);
    forget_oldest(control, &control->players.remembered, REMEMBERED_MAX);
}

bool players_make_room(Control *control, int emitters, int ambiences, GError **error)
{
    const Registry *slots = &control->things[KIND_EMITTER];
    const Registry *layers = &control->things[KIND_AMBIENCE];
    if (registry_room(slots) < emitters + ambiences)
        forget_oldest(control, &control->players.nameless, 0);
    int slots_short = emitters + ambiences - registry_room(slots);
    int layers_short = ambiences - registry_room(layers);
    if (slots_short <= 0 && layers_short <= 0)
        return true;

    // A refusal changes nothing, so none is forgotten unless that makes room enough.
    g_autoptr(GPtrArray) spare = g_ptr_array_new();
    for (const GList *link = control->players.remembered.head;
         link && (slots_short > 0 || layers_short > 0); link = link->next) {
        Player *player = link->data;
        if (may_forget(control, player)) {
            g_ptr_array_add(spare, player);
            slots_short--;
            layers_short -= player->thing.kind == KIND_AMBIENCE;
        }
    }
    if (slots_short > 0)
        return refuse(error,
                      "all %d emitters are in use; stop some, or raise `emitters` in [server]",
                      slots->capacity);
    if (layers_short > 0)
        return refuse(error, "all %d ambiences are in use; stop some", layers->capacity);
    for (guint i = 0; i < spare->len; i++)
        player_free(control, spare->pdata[i]);
    return true;
}
