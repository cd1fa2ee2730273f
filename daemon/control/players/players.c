#include "daemon/control/players/players.h"

#include "daemon/control/things/implicit.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/values.h"

enum { REMEMBERED_MAX = 4096 };

Players *players_new(void)
{
    return g_memdup2(&(Players){.starters = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                                .unmeasured.slots = g_array_new(FALSE, FALSE, sizeof(uint32_t))},
                     sizeof(Players));
}

void players_free(Players *players)
{
    g_array_unref(players->starters);
    g_array_unref(players->unmeasured.slots);
    g_free(players);
}

void player_create(Thing *thing)
{
    Player *player = (Player *)thing;
    Tree *tree = thing->tree;
    thing->is_dormant = true;
    player->link.data = player;
    player->birth = ++tree->players->runs;
    if (thing->kind == KIND_AMBIENCE) // its own slot is its layer's
        thing->engine_slot = registry_take_slot(&tree->registries[KIND_EMITTER], thing);
    engine_prepare_emitter(tree->engine, thing->engine_slot);
}

void player_store_sound(Thing *player, const Thing *sound)
{
    g_autoptr(Setting) name = setting_of_word(KEY_SOUND, sound->name);
    thing_store(player, name);
}

void player_enqueue(Player *player, GQueue *queue)
{
    if (player->queue)
        g_queue_unlink(player->queue, &player->link);
    player->queue = queue;
    if (queue)
        g_queue_push_tail_link(queue, &player->link);
}

static void leave_groups(Player *player)
{
    for (int i = 0; i < player->group_count; i++)
        g_queue_unlink(&player->groups[i].group->members, &player->groups[i].link);
    g_clear_pointer(&player->groups, g_free);
    player->group_count = 0;
}

static void join(Player *player, Thing *group)
{
    for (int i = 0; i < player->group_count; i++)
        group = player->groups[i].group == group ? NULL : group;
    if (!group)
        return;
    Membership *membership = &player->groups[player->group_count++];
    *membership = (Membership){{player}, group};
    g_queue_push_tail_link(&group->members, &membership->link);
}

void player_join_groups(Player *player)
{
    Thing *thing = &player->thing;
    const Setting *tags[] = {thing_own(thing->sound, KEY_TAGS), thing_own(thing, KEY_TAGS)};
    Thing *scatter = things_find_named(thing->tree, thing_own(thing, KEY_SCATTERED_BY));
    leave_groups(player);
    player->groups =
        g_new0(Membership, 2 + (tags[0] ? tags[0]->count : 0) + (tags[1] ? tags[1]->count : 0));
    player->scatter = scatter;
    join(player, thing->sound);
    join(player, scatter);
    for (size_t list = 0; list < G_N_ELEMENTS(tags); list++)
        for (int i = 0; tags[list] && i < tags[list]->count; i++)
            join(player, implicit_mention(thing->tree, KIND_TAG, tags[list]->words[i]));
}

void player_forget_walls(Player *player)
{
    g_free(player->walls.shelters);
    player->walls = (Walls){0};
}

void player_free(Thing *thing)
{
    Player *player = (Player *)thing;
    player_forget_walls(player);
    player_enqueue(player, NULL);
    leave_groups(player);
    g_free(player->resumption);
    shape_unref(player->shape);
    if (thing->tree->players->last_played == player)
        thing->tree->players->last_played = NULL;
    if (thing->kind == KIND_AMBIENCE)
        registry_free_slot(&thing->tree->registries[KIND_EMITTER], thing->engine_slot);
}

Vec3 player_nearest(const Player *player, Vec3 listener)
{
    Vec3 position = thing_point(&player->thing, KEY_POSITION);
    return player->shape
               ? vec3_add(position, shape_nearest(player->shape, vec3_sub(listener, position)))
               : position;
}

void player_retire(Player *player)
{
    Thing *thing = &player->thing;
    Players *players = thing->tree->players;
    player->is_live = false;
    player_forget_walls(player);
    thing->is_dormant = true;
    journey_free(g_steal_pointer(&thing->travel.journey));
    leave_groups(player);
    player_enqueue(player, thing->section ? NULL
                           : thing->name  ? &players->remembered
                                          : &players->nameless);
}

void player_announce_end(const Player *player, EndReason reason, Frame when)
{
    static const char *const reasons[] = {"finished", "stopped", "killed",
                                          "replaced", "expired", "failed"};
    const Thing *thing = &player->thing;
    if (thing->name)
        publish(&thing->tree->replies, when,
                &MESSAGE("/event/ended", TEXT_ATOM(thing->name), TEXT_ATOM(reasons[reason])));
}

static bool may_forget(const Thing *player)
{
    return player->answers == 0 && player->named_in != player->tree->dispatches;
}

static void forget_oldest(GQueue *queue, guint keep)
{
    for (GList *link = queue->head, *next; link && queue->length > keep; link = next) {
        next = link->next;
        if (may_forget(link->data))
            thing_free(link->data);
    }
}

void players_tidy(Tree *tree)
{
    forget_oldest(&tree->players->nameless, 0);
    forget_oldest(&tree->players->remembered, REMEMBERED_MAX);
}

bool players_make_room(Tree *tree, int emitters, int ambiences, GError **error)
{
    const Registry *slots = &tree->registries[KIND_EMITTER];
    const Registry *layers = &tree->registries[KIND_AMBIENCE];
    if (emitters + ambiences == 0)
        return true;
    if (registry_room(slots) < emitters + ambiences)
        forget_oldest(&tree->players->nameless, 0);
    int slots_short = emitters + ambiences - registry_room(slots);
    int layers_short = ambiences - registry_room(layers);
    if (slots_short <= 0 && layers_short <= 0)
        return true;

    // A refusal changes nothing, so none is forgotten unless that makes room enough.
    g_autoptr(GPtrArray) spare = g_ptr_array_new();
    for (const GList *link = tree->players->remembered.head;
         link && (slots_short > 0 || layers_short > 0); link = link->next) {
        Thing *player = link->data;
        if (may_forget(player)) {
            g_ptr_array_add(spare, player);
            slots_short--;
            layers_short -= player->kind == KIND_AMBIENCE;
        }
    }
    if (slots_short > 0)
        return refuse(error,
                      "all %d emitters are in use; stop some, or raise `emitters` in [server]",
                      slots->capacity);
    if (layers_short > 0)
        return refuse(error, "all %d ambiences are in use; stop some", layers->capacity);
    for (guint i = 0; i < spare->len; i++)
        thing_free(spare->pdata[i]);
    return true;
}

Vec3 player_place_in_world(const Player *player, const Thing *listener)
{
    const Thing *emitter = &player->thing;
    const World *world = &emitter->tree->scene->world;
    bool is_relative = thing_number(emitter, KEY_RELATIVE);
    Vec3 place = player_nearest(player, is_relative ? (Vec3){0} : listener_place(listener));
    if (!is_relative)
        return place;
    Basis facing = listener_facing(listener, &world->axes);
    return vec3_add(listener_point(listener, KEY_POSITION),
                    basis_to_world(&facing, basis_to_local(&world->axes, place)));
}
