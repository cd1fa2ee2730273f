#include "daemon/control/players/following.h"

#include "daemon/control/players/playback.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/things/properties.h"

void following_make_emitter(Tree *tree, const Request *request)
{
    if (!request->is_pattern && !things_find(tree, KIND_EMITTER, request->name) &&
        things_find_named(tree, request->setting) && players_make_room(tree, 1, 0, NULL))
        thing_new(tree, KIND_EMITTER, request->name);
}

bool following_has_room(const Player *player, GError **error)
{
    return !player || !player_is_under_way(player) || programme_waiting(player) < FOLLOWERS_MAX ||
           refuse(error, "%d sounds wait already, which is the most; `next` replaces them",
                  FOLLOWERS_MAX);
}

void player_follow(Player *player, const Setting *verb)
{
    Thing *thing = &player->thing, *sound = things_find_named(thing->tree, verb);
    g_autoptr(GError) error = NULL;
    if (!sound)
        return;
    if (!player_is_under_way(player)) {
        player_store_sound(thing, sound);
        return player_restart_on(player, verb->joint == JOINT_END ? JOINT_NOW : verb->joint);
    }
    if (verb->key == KEY_QUEUE && !following_has_room(player, &error))
        return player_refuse(thing, verb->key, error->message);
    // If the engine has just finished with it, this is a new start.
    Start start = {.gain = 1,
                   .run = ++thing->tree->players->runs,
                   .is_update = true,
                   .is_recurring = player->is_recurring};
    start.performance =
        programme_follow(player, sound, verb->joint,
                         verb->key == KEY_NEXT ? PURPOSE_NEXT : PURPOSE_QUEUE, start.run);
    player->run = start.run;
    thing_send(thing, (Command){COMMAND_START, .start = start});
}

static void forget_glide(Thing *thing, KeyId key)
{
    for (guint i = 0; thing->glides && i < thing->glides->len; i++)
        if (g_array_index(thing->glides, KeyGlide, i).key == key)
            return (void)g_array_remove_index(thing->glides, i);
}

// The engine has played the sound by its recipe so far, so these values change nothing that is
// heard.
void player_take_sound(Player *player, Thing *sound)
{
    Thing *thing = &player->thing;
    if (sound == thing->sound || !thing_is_present(sound))
        return;
    player_store_sound(thing, sound);
    thing->sound = sound;
    player->sample = NULL;
    if (thing->is_dormant)
        return;
    for (const GlideRow *row = thing->row->glides; row->key; row++) {
        if (KEYS[row->key].is_stem || !property_is_inherited(thing, row->key))
            continue;
        forget_glide(thing, row->key);
        property_apply(thing, row->key, AT_ONCE);
    }
    property_apply(thing, KEY_TAGS, AT_ONCE);
    if (!player->is_stopping)
        player_enqueue(player, &((Sound *)sound)->instances);
}

static void take_turn(void *owner)
{
    Player *player = owner;
    programme_advance(player, player->programme->next_sound, player->programme->present);
    player_take_sound(player, player->programme->next_sound);
}

// Events are taken while a batch is being published, so what sends commands waits for a timer.
void player_progressed(Thing *thing, const Event *event)
{
    Tree *tree = thing->tree;
    Player *player = (Player *)thing;
    Programme *programme = player->programme;
    if (event->type == EVENT_MARKER && thing->name)
        publish(&tree->replies, event->marker.frame,
                &MESSAGE("/event/marker", TEXT_ATOM(thing->name), TEXT_ATOM(event->marker.name)));
    if (event->type != EVENT_FOLLOWED || !programme ||
        (int32_t)(event->follower.run - programme->present) < 0)
        return;
    programme->present = event->follower.run;
    programme->next_sound = things_from(tree, KIND_SOUND, event->follower.sound);
    timer_cancel(&programme->turn);
    programme->turn = (Timer){take_turn, player};
    timer_set(&tree->timeline, &programme->turn, tree->timeline.now);
}
