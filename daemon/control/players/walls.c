#include "daemon/control/players/walls.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/rules.h"

// Long enough to hide the steps between a few rays, short enough to follow a door.
static const double GLIDE_SECONDS = 0.1;
// What was measured longer ago than this says nothing about now, and is not glided from.
static const double FRESH_SECONDS = 2;

static void send_glides(Thing *thing, float db, float octaves, Move move)
{
    move.to = db;
    thing_send(thing, (Command){COMMAND_GLIDE, GLIDE_OCCLUSION_DB, .move = move});
    move.to = octaves;
    thing_send(thing, (Command){COMMAND_GLIDE, GLIDE_OCCLUSION_LOWPASS, .move = move});
}

static void occlude(Player *player, Occlusion occlusion, double seconds)
{
    const Timeline *timeline = &player->thing.tree->timeline;
    Walls found = {player->walls.is_traced, gain_to_db(occlusion.gain),
                   rule_to_engine(KEY_LOWPASS, occlusion.lowpass), timeline->now};
    if (found.db != player->walls.db || found.octaves != player->walls.octaves)
        send_glides(&player->thing, found.db, found.octaves,
                    (Move){0, timeline_frames(timeline, seconds), FADE_LINEAR});
    player->walls = found;
}

void walls_update(Player *player, Occlusion occlusion)
{
    const Timeline *timeline = &player->thing.tree->timeline;
    Frame age = timeline->now - player->walls.measured_at;
    occlude(player, occlusion, age < timeline_frames(timeline, FRESH_SECONDS) ? GLIDE_SECONDS : 0);
}

void walls_measure(Player *player)
{
    if (!player || !player->walls.is_traced || !player->thing.tree->tracer)
        return;
    const Thing *thing = &player->thing;
    Vec3 listener = listener_place(listener_main(thing->tree));
    Vec3 place = player_nearest(player, listener);
    Rolloff rolloff = traits_rolloff(thing);
    if (rolloff.type == ROLLOFF_NONE ||
        vec3_length(vec3_sub(place, listener)) <= rolloff.max_distance)
        return occlude(player,
                       tracer_occlusion_now(thing->tree->tracer, listener, place,
                                            (float)thing_number(thing, KEY_SIZE)),
                       0);
    // One that is out of range counts as walled in, so that it cannot leak before its first rays.
    occlude(player, (Occlusion){0, OCCLUSION_OPEN_HZ}, 0);
    player->walls.measured_at = INT64_MIN / 2;
}

void walls_follow_values(Player *player)
{
    const Thing *thing = &player->thing;
    bool is_traced = thing->tree->tracer && thing_is_placed(thing) &&
                     thing_number(thing, KEY_OCCLUSION) == THE_WORD &&
                     !thing_number(thing, KEY_RELATIVE);
    if (is_traced == player->walls.is_traced)
        return;
    player->walls.is_traced = is_traced;
    if (is_traced)
        walls_measure(player);
    else
        occlude(player, (Occlusion){1, OCCLUSION_OPEN_HZ}, GLIDE_SECONDS);
}

void walls_note_start(const Player *player)
{
    const Tree *tree = player->thing.tree;
    Players *players = tree->players;
    if (players->start_frame != tree->timeline.now)
        g_array_set_size(players->starters, 0);
    players->start_frame = tree->timeline.now;
    if (tree->tracer && tree->has_begun)
        g_array_append_val(players->starters, player->thing.engine_slot);
}

void walls_follow_listener(Tree *tree)
{
    const Players *players = tree->players;
    for (guint i = 0; players->start_frame == tree->timeline.now && i < players->starters->len; i++)
        walls_measure(things_player_at(tree, g_array_index(players->starters, uint32_t, i)));
}

double walls_set_by_hand(const Thing *thing)
{
    return MAX(thing_number(thing, KEY_OCCLUSION), 0);
}

void walls_send_by_hand(Thing *thing, Move move)
{
    const Scene *scene = thing->tree->scene;
    send_glides(thing, move.to * (float)scene_number(scene, KEY_OCCLUSION_DB),
                move.to * rule_to_engine(KEY_LOWPASS, scene_number(scene, KEY_OCCLUSION_LOWPASS)),
                move);
    ((Player *)thing)->walls = (Walls){0};
    walls_follow_values((Player *)thing);
}
