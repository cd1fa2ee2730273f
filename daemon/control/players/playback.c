#include "daemon/control/players/playback.h"

#include "daemon/control/players/measures.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/players/responses.h"
#include "daemon/control/players/walls.h"
#include "daemon/control/things/properties.h"

static const double RETRY_SECONDS = 1;

typedef enum {
    START_AFRESH,
    START_AGAIN,          // its values are in the engine already
    START_UNLESS_PLAYING, // the engine may just have finished it, and so has the last word
    START_IN_NEW_ENGINE,
} StartMode;

static void refuse_verb(Tree *tree, Kind kind, const char *name, KeyId verb, const char *cause)
{
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, name ? kind : KIND_ROOT, name, name ? verb : KEY_PLAY_SOUND);
    publish_refusal(&tree->replies, &tree->timeline.cause.peer, address->str, cause);
}

static void refuse_start(Tree *tree, Kind kind, const char *name, const char *cause)
{
    refuse_verb(tree, kind, name, KEY_SPAWN, cause);
}

void player_refuse(Thing *thing, KeyId verb, const char *cause)
{
    refuse_verb(thing->tree, thing->kind, thing->name, verb, cause);
}

// A loop, or what the scene asks for, is still wanted when its file is back. A one-shot is not.
static bool would_wait(const Thing *thing)
{
    return thing->section || thing->kind == KIND_AMBIENCE || thing_number(thing, KEY_LOOP);
}

static void wait_for_file(Player *player)
{
    Tree *tree = player->thing.tree;
    Timer *retry = &tree->players->retry;
    player_enqueue(player, &tree->players->waiting);
    if (retry->place)
        return;
    *retry = (Timer){players_retry, tree, .is_quiet = true};
    timer_set_after(&tree->timeline, retry, RETRY_SECONDS);
}

void players_retry(void *tree)
{
    GQueue *waiting = &((Tree *)tree)->players->waiting;
    for (guint left = waiting->length; left > 0 && waiting->head; left--) {
        Player *player = waiting->head->data;
        g_autofree Resumption *from = g_memdup2(player->resumption, sizeof(Resumption));
        wait_for_file(player);
        if (measures_check(player->thing.sound, NULL))
            player_restart(player, from);
    }
}

static void draw(const Thing *thing, Start *start)
{
    double offset = thing_number(thing, KEY_OFFSET);
    start->offset = MAX(offset, 0) + thing_draw(thing, KEY_RANDOM_OFFSET);
    start->share = offset == THE_WORD ? (float)g_rand_double(thing->tree->random) : 0;
    start->gain = db_to_gain((float)thing_draw(thing, KEY_RANDOM_DB));
    start->pitch = (float)thing_draw(thing, KEY_RANDOM_PITCH);
}

static bool is_unheard_shot(const Player *player)
{
    const Thing *thing = &player->thing;
    return !thing->name && player->is_live && player->is_paused &&
           player->started_at >= thing->held_at && !thing_number(thing, KEY_LOOP);
}

// One-shots that all waited for a pause to end would then start together.
static void replace_paused_shot(const Player *player)
{
    Sound *sound = (Sound *)player->thing.sound;
    Player *earlier =
        sound->paused_shot ? things_player_at(player->thing.tree, sound->paused_shot - 1) : NULL;
    if (earlier && earlier != player && earlier->thing.sound == player->thing.sound &&
        is_unheard_shot(earlier) && !player->resumption)
        player_stop(&earlier->thing, 0, END_REPLACED);
    sound->paused_shot = player->thing.engine_slot + 1;
}

static void note_variation(Player *player, int variation)
{
    player->variation = ((Sound *)player->thing.sound)->last_variation = variation;
    player->next_variation = 0;
}

static void note_start(Player *player, const Start *start, int variation, const Resumption *from)
{
    const Progress *progress = from ? &from->mark.progress : &(Progress){0};
    note_variation(player, variation);
    player->sample = start->sample;
    player->first_run = start->run;
    player->started_at = player->thing.tree->timeline.now - progress->age;
    player->stops_at = FRAME_NEVER;
    player->is_stopping = progress->stop.left > 0;
    g_free(player->resumption);
    player->resumption = g_memdup2(from, sizeof(Resumption));
    if (from)
        player->resumption->mark.has_parts = false; // those were only lent
    walls_note_start(player);
    responses_ask(player);
    player_enqueue(player, NULL);
    if (is_unheard_shot(player))
        replace_paused_shot(player);
    if (!player->is_stopping)
        player_enqueue(player, &((Sound *)player->thing.sound)->instances);
}

static void send_resumption(Player *player)
{
    if (player->resumption)
        thing_send(&player->thing,
                   (Command){COMMAND_RESUME, .progress = player->resumption->mark.progress});
}

static void send_everything(Player *player, StartMode mode)
{
    Thing *thing = &player->thing;
    thing_send(thing, (Command){.type = COMMAND_CLEAR});
    thing->is_dormant = player->is_paused = false;
    player_forget_walls(player);
    if (mode == START_AFRESH)
        g_clear_pointer(&thing->glides, g_array_unref);
    properties_send_all(thing);
}

static void retire(Player *player)
{
    player_retire(player);
    if (player->programme && player->programme->turn.place) // its last sound was over at once
        player->programme->turn.action(player);
    programme_close(player);
}

static void give_up(Player *player, StartMode mode)
{
    if (!player->is_live)
        return retire(player);
    if (mode == START_AFRESH) // its values are no longer those of what it plays
        player_stop(&player->thing, 0, END_FAILED);
    if (mode == START_IN_NEW_ENGINE) {
        player_announce_end(player, END_FAILED, player->thing.tree->timeline.now);
        retire(player);
    }
}

// The engine picks what a container plays, and it alone can wait for a beat.
static bool choose(Player *player, Joint joint, const Resumption *from, int *variation,
                   Start *start, GError **error)
{
    if (joint != JOINT_NOW || programme_starts_with_parts(&player->thing)) {
        start->performance = programme_open(player, joint, start->is_update, from, error);
        return start->performance;
    }
    if (!sound_choose(&player->thing, variation, start, error))
        return false;
    if (!start->is_update)
        programme_close(player);
    return true;
}

static void start_on(Player *player, StartMode mode, Joint joint, const Resumption *from)
{
    Thing *thing = &player->thing;
    Tree *tree = thing->tree;
    bool is_whole = mode == START_AFRESH || mode == START_IN_NEW_ENGINE;
    Start start = {.is_update = mode == START_UNLESS_PLAYING,
                   .is_faded = tree->is_editing && tree->has_begun && player_is_under_way(player)};
    int variation = from ? from->variation : 0;
    g_autoptr(GError) error = NULL;
    if (!choose(player, joint, from, &variation, &start, &error)) {
        if (!player_is_waiting(player))
            refuse_start(tree, thing->kind, thing->name, error->message);
        if (!is_whole || !would_wait(thing))
            return give_up(player, mode);
        start.is_loading = true;
        programme_close(player);
    } else if (mode != START_IN_NEW_ENGINE || !from || !from->mark.has_begun) {
        draw(thing, &start); // also for a dump's start, so that a seed gives what it always gave
    }
    if (from && from->mark.has_begun) {
        start.gain = from->mark.gain;
        start.pitch = from->mark.pitch;
        start.offset = from->mark.offset;
        start.share = 0;
    }
    player->run = start.run = ++tree->players->runs;
    player->is_live = true;
    if (is_whole)
        send_everything(player, mode);
    if (mode != START_IN_NEW_ENGINE)
        player->is_recurring = tree->timeline.cause.is_recurring || player->scatter;
    start.max_instances =
        from || mode == START_IN_NEW_ENGINE ? 0 : (uint32_t)thing_number(thing, KEY_MAX_INSTANCES);
    start.is_recurring = player->is_recurring;
    if (start.is_update)
        player->next_variation = variation;
    else
        note_start(player, &start, variation, from);
    thing_send(thing, (Command){COMMAND_START, .start = start});
    if (!start.is_update)
        send_resumption(player);
    if (error)
        wait_for_file(player);
    else if (!start.is_update && !start.is_loading)
        programme_adopt(player);
}

static void start(Player *player, StartMode mode, const Resumption *from)
{
    start_on(player, mode, JOINT_NOW, from);
}

static void restart(Player *player, Joint joint, const Resumption *from)
{
    Thing *thing = &player->thing;
    Thing *sound = things_find_named(thing->tree, thing_own(thing, KEY_SOUND));
    if (!sound)
        return refuse_start(thing->tree, thing->kind, thing->name,
                            "its sound or its section has left the scene");
    thing->sound = sound;
    start_on(player, START_AFRESH, joint, from);
}

void player_restart(Player *player, const Resumption *from)
{
    restart(player, JOINT_NOW, from);
}

void player_restart_on(Player *player, Joint joint)
{
    restart(player, joint, NULL);
}

bool player_is_under_way(const Player *player)
{
    return player->is_live && !player->is_stopping && !player_is_waiting(player);
}

void player_retrigger(Player *player)
{
    if (player_is_under_way(player))
        start(player, START_AGAIN, NULL);
    else
        player_restart(player, NULL);
}

// One that is stopping goes on with its old sound.
void player_change_sound(Player *player, const Setting *sound)
{
    Thing *thing = &player->thing;
    Thing *wanted = things_find_named(thing->tree, sound);
    if (!wanted || wanted == things_find_named(thing->tree, thing_own(thing, KEY_SOUND)))
        return;
    thing_store(thing, sound);
    if (!player->is_live)
        thing->sound = wanted;
    else if (!player->is_stopping)
        player_restart(player, NULL);
}

static void update(Player *player, const GPtrArray *overrides)
{
    for (guint i = 0; i < overrides->len; i++) {
        const Setting *setting = overrides->pdata[i];
        if (!setting_equal(setting, thing_own(&player->thing, setting->key)))
            property_set(&player->thing, setting);
    }
    start(player, START_UNLESS_PLAYING, NULL);
}

void player_spawn(Tree *tree, Kind kind, const char *name, const Setting *sound_name,
                  const GPtrArray *overrides, const Resumption *from)
{
    const Thing *sound = things_find_named(tree, sound_name);
    Thing *thing = name ? things_find(tree, kind, name) : NULL;
    g_autoptr(GError) error = NULL;
    if (!sound)
        return;
    if (!thing && !players_make_room(tree, kind == KIND_EMITTER, kind == KIND_AMBIENCE, &error))
        return refuse_start(tree, kind, name, error->message);
    thing = thing ? thing : thing_new(tree, kind, name);
    Player *player = (Player *)thing;
    if (thing->sound == sound && player_is_under_way(player) && !from)
        return update(player, overrides);
    if (thing->sound != sound)
        player_stop(thing, 0, END_REPLACED);

    thing_forget_all(thing);
    player_store_sound(thing, sound);
    for (guint i = 0; i < overrides->len; i++)
        if (((const Setting *)overrides->pdata[i])->key != KEY_RESUME)
            thing_store(thing, overrides->pdata[i]);
    player_restart(player, from);
    if (!name)
        tree->players->last_played = player;
}

bool player_locate(const Player *player, const Bookmark *mark, Resumption *place)
{
    // The engine may have yet to hear of the latest start or stop.
    bool is_same_start = mark->run - player->first_run <= player->run - player->first_run;
    bool is_known = mark->has_begun ? is_same_start : mark->has_ended && mark->run == player->run;
    double offset = MAX(thing_number(&player->thing, KEY_OFFSET), 0);
    *place = is_known             ? (Resumption){*mark, player->variation}
             : player->resumption ? *player->resumption
                                  : (Resumption){{{offset}}, player->variation};
    return player->is_live && !player->thing.is_dormant && !place->mark.has_ended &&
           (!player->is_stopping || place->mark.progress.stop.left);
}

void player_hand_over(Player *player, const Bookmark *mark)
{
    Resumption place;
    if (player_locate(player, mark, &place)) {
        start(player, START_IN_NEW_ENGINE, mark->has_begun || player->resumption ? &place : NULL);
    } else if (player->is_live) {
        player_announce_end(player, END_STOPPED, player->thing.tree->timeline.now);
        retire(player);
    }
}

void player_stop(Thing *thing, Frame frames, EndReason reason)
{
    Player *player = (Player *)thing;
    if (!player->is_live)
        return;
    if (player->is_paused ||
        (frames == STOP_BY_RELEASE && !thing_given(thing, KEY_CURVES) && !player->programme))
        frames = 0;
    if (frames != STOP_BY_RELEASE)
        player->stops_at = MIN(player->stops_at, thing->tree->timeline.now + frames);
    player->is_stopping = true;
    player_enqueue(player, NULL);
    thing_send(thing, (Command){COMMAND_STOP, reason, .frames = frames});
}

void player_ended(Thing *thing, const Event *event)
{
    Player *player = (Player *)thing;
    Timeline *timeline = &thing->tree->timeline;
    player_announce_end(player, event->reason, event->end.frame);
    if (event->end.run == player->run) {
        if (!player->is_recurring)
            timeline->horizon = MAX(timeline->horizon, event->end.frame);
        retire(player);
    } else if (player->next_variation) { // an update came too late, and has started it again
        note_variation(player, player->next_variation);
    }
}

void player_loaded(Thing *thing, Sample *sample)
{
    Player *player = (Player *)thing;
    Loader *loader = thing->tree->loader;
    if (!player->is_live)
        return;
    bool has_failed = loader_require(loader, sample) != LOAD_READY;
    if (has_failed && player->sample == sample) {
        refuse_start(thing->tree, thing->kind, thing->name, loader_failure(loader, sample));
        if (would_wait(thing) && !player->is_stopping)
            return wait_for_file(player);
    }
    thing_send(thing, (Command){COMMAND_LOADED, has_failed, .sample = sample});
    if (player->sample != sample || has_failed)
        return;
    send_resumption(player);
    programme_adopt(player);
}

void members_stop(Thing *group, Frame frames, EndReason reason)
{
    for (const GList *link = group->members.head; link; link = link->next)
        player_stop(link->data, frames, reason);
}

bool members_are_silent(const Thing *group)
{
    const GList *link = group->members.head;
    while (link && ((const Player *)link->data)->stops_at <= group->tree->timeline.now)
        link = link->next;
    return !link;
}

void members_leave(Thing *group, Frame frames)
{
    members_stop(group, frames, END_STOPPED);
    for (const GList *link = group->members.head; link; link = link->next)
        ((Thing *)link->data)->is_dormant = true;
}
