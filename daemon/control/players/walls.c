#include "daemon/control/players/walls.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/rules.h"

// One that is out of range counts as walled in, so that it cannot leak before its first rays.
static const Shelter OUT_OF_RANGE = {{.db = SILENCE_DB}};

static const double SAME_CORNER_METRES = 0.02;

static void shelter(Player *player, const Thing *listener, Shelter found, ShadePace pace)
{
    Shelter *kept = &player->walls.shelters[listener->slot];
    if (pace == SHADE_AT_ONCE ||
        memcmp((char *)&kept->shade, (char *)&found.shade, sizeof(Shade)) != 0)
        thing_send(&player->thing, (Command){COMMAND_SHADE, pace, .shade = found.shade,
                                             .listener = listener->slot});
    *kept = found;
}

static Shelter *find_shelter(const Player *player, const Thing *listener)
{
    const Walls *walls = &player->walls;
    return walls->is_traced && (int)listener->slot < walls->count ? &walls->shelters[listener->slot]
                                                                  : NULL;
}

const Shelter *walls_shelter(const Player *player, const Thing *listener)
{
    return find_shelter(player, listener);
}

static bool is_for(const Player *player, const Thing *listener)
{
    return player->walls.is_traced && !player->thing.is_dormant &&
           player->walls.outputs & listener->tree->players->heard_on[listener->slot];
}

bool walls_source(const Player *player, const Thing *listener, Vec3 place, TraceSource *source)
{
    const Walls *walls = &player->walls;
    if (!is_for(player, listener))
        return false;
    *source = (TraceSource){player->thing.engine_slot, player->birth, player_nearest(player, place),
                            walls->size};
    return walls->rolloff.type == ROLLOFF_NONE ||
           vec3_distance(source->position, place) <= walls->rolloff.max_distance;
}

void walls_update(Player *player, const Thing *listener, const Passage *passage)
{
    const Shelter *kept = find_shelter(player, listener);
    if (!kept || passage->stamp < kept->stamp)
        return;
    ShadePace pace = !kept->stamp            ? SHADE_AT_ONCE
                     : passage->has_switched ? SHADE_SWITCHING
                                             : SHADE_FOLLOWING;
    shelter(player, listener, shelter_from(passage, &player->walls.rolloff), pace);
}

static void lend_shades(Player *player, int count)
{
    Walls *walls = &player->walls;
    if (walls->shelters && count <= walls->count)
        return;
    Shades *shades = g_malloc0(sizeof(Shades) + count * sizeof(ShadeGlide));
    shades->count = count;
    thing_send(&player->thing, (Command){COMMAND_LEND, LOAN_SHADES, .loan = shades});
    walls->shelters = g_renew(Shelter, walls->shelters, count);
    memset(walls->shelters + walls->count, 0, (count - walls->count) * sizeof(Shelter));
    walls->count = count;
}

static void measure_for(Player *player, const Thing *listener)
{
    Tree *tree = player->thing.tree;
    if (!is_for(player, listener))
        return;
    lend_shades(player, (int)tree->registries[KIND_LISTENER].by_slot->len);
    Vec3 place = listener_place(listener);
    TraceSource source;
    if (!walls_source(player, listener, place, &source))
        return shelter(player, listener, OUT_OF_RANGE, SHADE_AT_ONCE);
    Passage passage =
        tracer_measure(tree->tracer, (int)listener->slot, place, &source, !tree->has_begun);
    shelter(player, listener, shelter_from(&passage, &player->walls.rolloff), SHADE_AT_ONCE);
}

void walls_measure(Player *player)
{
    if (player && player->walls.is_traced)
        FOR_EACH_THING (Thing, listener, player->thing.tree, KIND_LISTENER)
            measure_for(player, listener);
}

static void stop_tracing(Player *player, ShadePace pace)
{
    FOR_EACH_THING (Thing, listener, player->thing.tree, KIND_LISTENER)
        if (find_shelter(player, listener))
            shelter(player, listener, (Shelter){0}, pace);
    player->walls.is_traced = false;
}

void walls_follow_values(Player *player)
{
    const Thing *thing = &player->thing;
    Walls *walls = &player->walls, was = *walls;
    if (!thing->tree->tracer || !thing_is_placed(thing) ||
        thing_number(thing, KEY_OCCLUSION) != THE_WORD || thing_number(thing, KEY_RELATIVE))
        return was.is_traced ? stop_tracing(player, SHADE_FOLLOWING) : (void)0;
    walls->is_traced = true;
    walls->rolloff = traits_rolloff(thing);
    walls->size = (float)thing_number(thing, KEY_SIZE);
    walls->outputs = audience_of(thing).outputs;
    if (!was.is_traced || walls->outputs != was.outputs ||
        memcmp((char *)&walls->rolloff, (char *)&was.rolloff, sizeof(Rolloff)) != 0)
        walls_measure(player);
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

void walls_follow_listener(const Thing *listener)
{
    const Tree *tree = listener->tree;
    const Players *players = tree->players;
    for (guint i = 0; players->start_frame == tree->timeline.now && i < players->starters->len;
         i++) {
        Player *player = things_player_at(tree, g_array_index(players->starters, uint32_t, i));
        if (player)
            measure_for(player, listener);
    }
}

void walls_follow_outputs(Tree *tree)
{
    uint64_t heard_on[LISTENERS_MAX] = {0};
    FOR_EACH_THING (Thing, output, tree, KIND_OUTPUT) {
        Thing *listeners[LISTENERS_MAX];
        for (int i = output->section ? output_listeners(output, listeners) : 0; i-- > 0;)
            heard_on[listeners[i]->slot] |= bit_of(output_index(output));
    }
    FOR_EACH_THING (Thing, listener, tree, KIND_LISTENER) {
        bool has_more = heard_on[listener->slot] & ~tree->players->heard_on[listener->slot];
        tree->players->heard_on[listener->slot] = heard_on[listener->slot];
        if (has_more && tree->tracer)
            FOR_EACH_THING (Player, player, tree, KIND_EMITTER)
                measure_for(player, listener);
    }
}

bool walls_answer_route(const Player *player, const Answer *answer)
{
    const Thing *listener = output_listener(answer_output(answer));
    const Shelter *kept = find_shelter(player, listener);
    const Tree *tree = listener->tree;
    g_autoptr(Route) route = kept && kept->round > 0
                                 ? tracer_copy_route(tree->tracer, (int)listener->slot,
                                                     player->thing.engine_slot, player->birth)
                                 : NULL;
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    if (route)
        g_array_append_vals(atoms, &FLOAT_ATOM(route_length(route)), 1);
    for (guint i = 1; route && i + 1 < route->len; i++) {
        Vec3 corner = route_at(route, i)->point;
        if (i == 1 || vec3_distance(corner, route_at(route, i - 1)->point) >
                          SAME_CORNER_METRES * tree->scene->world.units_per_metre)
            g_array_append_vals(atoms, (Atom[]){POINT_ATOMS(corner)}, 3);
    }
    return answer_atoms(answer, (Atom *)atoms->data, (int)atoms->len);
}

double walls_set_by_hand(const Thing *thing)
{
    return MAX(thing_number(thing, KEY_OCCLUSION), 0);
}

static void send_glides(Thing *thing, float db, float octaves, Move move)
{
    move.to = db;
    thing_send(thing, (Command){COMMAND_GLIDE, GLIDE_OCCLUSION_DB, .move = move});
    move.to = octaves;
    thing_send(thing, (Command){COMMAND_GLIDE, GLIDE_OCCLUSION_LOWPASS, .move = move});
}

void walls_send_by_hand(Thing *thing, Move move)
{
    Player *player = (Player *)thing;
    const Scene *scene = thing->tree->scene;
    // The glide takes over from what the tracer had found.
    const Shelter *kept = find_shelter(player, audience_listener(thing));
    if (kept && thing_number(thing, KEY_OCCLUSION) != THE_WORD) {
        send_glides(thing, kept->shade.db, kept->shade.octaves, (Move){0});
        stop_tracing(player, SHADE_AT_ONCE);
    }
    walls_follow_values(player);
    send_glides(thing, move.to * (float)scene_number(scene, KEY_OCCLUSION_DB),
                move.to * rule_to_engine(KEY_LOWPASS, scene_number(scene, KEY_OCCLUSION_LOWPASS)),
                player->walls.is_traced ? (Move){0} : move);
}
