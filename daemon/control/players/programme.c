#include "daemon/control/players/programme.h"

#include "daemon/control/players/measures.h"
#include "daemon/control/players/own_params.h"
#include "daemon/control/players/recipes.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/rules.h"

// Sounds that have been followed may still ring, and so keep their recipes for a while.
enum { RINGING_MAX = 4 };

static double interval_of(const Thing *player, const Thing *sound)
{
    return sound_interval(thing_own(player, KEY_REPEAT) ? player : sound);
}

bool programme_starts_with_parts(const Thing *player)
{
    return sound_is_container(player->sound) || interval_of(player, player->sound) > 0;
}

static Item *item_at(const Programme *programme, guint index)
{
    return &g_array_index(programme->items, Item, index);
}

static void release_item(gpointer item)
{
    recipe_release(((Item *)item)->sound);
}

void programme_add(Player *player, Thing *sound, uint32_t run)
{
    if (!player->programme) {
        player->programme = g_new0(Programme, 1);
        player->programme->items = g_array_new(FALSE, FALSE, sizeof(Item));
        player->programme->present = run;
        player->programme->loop_files = measures_of(sound)->loop_files;
        g_array_set_clear_func(player->programme->items, release_item);
    }
    recipe_hold(sound);
    g_array_append_vals(player->programme->items, &((Item){sound, run}), 1);
}

void programme_close(Player *player)
{
    if (!player->programme)
        return;
    timer_cancel(&player->programme->turn);
    g_array_unref(player->programme->items);
    g_clear_pointer(&player->programme, g_free);
}

static bool is_waiting(const Programme *programme, const Item *item)
{
    return (int32_t)(item->run - programme->present) > 0;
}

int programme_waiting(const Player *player)
{
    const Programme *programme = player->programme;
    int count = 0;
    for (guint i = 0; programme && i < programme->items->len; i++)
        count += is_waiting(programme, item_at(programme, i));
    return count;
}

static unsigned find_owned(const Thing *thing)
{
    unsigned owns = thing->kind == KIND_AMBIENCE || thing_own(thing, KEY_LOOP) ? OWNS_LOOP : 0;
    for (int i = 0; i < RECIPE_GLIDES; i++)
        owns |= thing_own(thing, RECIPE_KEYS[i]) ? 1U << i : 0;
    return owns | (thing_own(thing, KEY_CURVES) ? OWNS_CURVES : 0) |
           (thing_own(thing, KEY_RANDOM_DB) ? OWNS_DB : 0) |
           (thing_own(thing, KEY_RANDOM_PITCH) ? OWNS_PITCH : 0) |
           (thing_own(thing, KEY_REPEAT) ? OWNS_INTERVAL : 0);
}

Terms programme_terms(const Player *player, Purpose purpose)
{
    const Thing *thing = &player->thing;
    const Programme *programme = player->programme;
    Terms terms = programme->terms;
    int count = (int)programme->items->len, room = 1;
    for (int i = 0; i < count; i++) {
        Thing *sound = item_at(programme, i)->sound;
        int own = sound->section ? measures_room(sound, interval_of(thing, sound)) : 0;
        room = MAX(room, own);
    }
    terms.part_room =
        MAX(terms.part_room, MIN(room * (count > 1 ? RINGING_MAX + 1 : 1), PARTS_MAX));
    terms.follower_room = MAX(terms.follower_room, 1 << g_bit_storage(count));
    terms.owns = find_owned(thing);
    terms.chances = chances_of(thing);
    terms.sends_markers = thing->name;
    terms.file = MAX(player->variation - 1, 0);
    terms.purpose = purpose;
    return terms;
}

static Performance *make(Player *player, Purpose purpose)
{
    player->programme->terms = programme_terms(player, purpose);
    return performance_new(&player->programme->terms);
}

static void lend_terms(Player *player)
{
    thing_send(&player->thing,
               (Command){COMMAND_LEND, LOAN_PERFORMANCE, .loan = make(player, PURPOSE_REFIT)});
}

static Performance *make_with(Player *player, Purpose purpose, Follower follower)
{
    Performance *performance = make(player, purpose);
    performance_followers(performance)[performance->follower_count++] = follower;
    return performance;
}

// Only the switches that lead straight down from the whole are known before the start.
static bool check_switch(const Thing *player, Thing *sound, GError **error)
{
    const Setting *param = sound ? thing_own(sound, KEY_SWITCH) : NULL;
    if (!param)
        return true;
    double part = own_param_value(player, param->words[0]);
    return rule_switch_part(sound->name, param->words[0], part, sound_part_count(sound), error) &&
           check_switch(player, sound_part(sound, (int)round(part)), error);
}

Performance *programme_open(Player *player, Joint joint, bool is_update, bool is_resumed,
                            GError **error)
{
    Thing *sound = player->thing.sound;
    ((Sound *)sound)->has_played = true;
    if (!measures_check(sound, error) ||
        (!is_update && !is_resumed && !check_switch(&player->thing, sound, error)))
        return NULL;
    if (!is_update)
        programme_close(player);
    if (!player->programme)
        programme_add(player, sound, player->thing.tree->players->runs + 1);
    // Neither of those two is a new start, unless the engine has just finished the last one.
    Dice dice = sound_roll_dice(sound, !is_update && !is_resumed);
    return make_with(player, PURPOSE_REFIT,
                     (Follower){sound->slot, player->programme->present, dice, joint});
}

void programme_adopt(Player *player)
{
    Thing *thing = &player->thing;
    bool has_markers = thing->name && (thing_own(thing->sound, KEY_MARKER) ||
                                       sound_has_cue_points(thing->sound, player->sample));
    if (player->programme || !(has_markers || thing_own(thing->sound, KEY_TAIL)))
        return;
    programme_add(player, thing->sound, player->run);
    lend_terms(player);
}

Performance *programme_follow(Player *player, Thing *sound, Joint joint, Purpose purpose,
                              uint32_t run)
{
    if (!player->programme)
        programme_add(player, player->thing.sound, player->run);
    GArray *items = player->programme->items;
    // The engine may have begun the first two without yet having said so.
    int spare = programme_waiting(player) - 2;
    if (purpose == PURPOSE_NEXT && spare > 0)
        g_array_remove_range(items, items->len - spare, spare);
    programme_add(player, sound, run);
    ((Sound *)sound)->has_played = true;
    return make_with(player, purpose,
                     (Follower){sound->slot, run, sound_roll_dice(sound, true), joint});
}

void programme_advance(Player *player, Thing *sound, uint32_t run)
{
    Programme *programme = player->programme;
    programme->present = run;
    programme->loop_files = measures_of(sound)->loop_files;
    int past = (int)programme->items->len - programme_waiting(player);
    recipe_hold(sound);
    g_array_insert_vals(programme->items, past, &((Item){sound, run}), 1);
    if (past > 2 * RINGING_MAX)
        g_array_remove_range(programme->items, 0, past - 2 * RINGING_MAX);
}

static bool ranges_equal(const double *a, const double *b)
{
    return a[0] == b[0] && a[1] == b[1];
}

void programme_refit(Player *player)
{
    if (!player->programme)
        return;
    const Terms *old = &player->programme->terms, new = programme_terms(player, PURPOSE_REFIT);
    if (new.part_room != old->part_room || new.owns != old->owns ||
        !ranges_equal(new.chances.db, old->chances.db) ||
        !ranges_equal(new.chances.pitch, old->chances.pitch) ||
        !ranges_equal(new.chances.interval, old->chances.interval))
        lend_terms(player);
}

Performance *programme_make_bookmark(const Player *player)
{
    return player && player->programme ? performance_new(&player->programme->terms) : NULL;
}
