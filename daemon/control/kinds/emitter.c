#include "daemon/control/kinds/emitter.h"

#include "daemon/control/players/explain.h"
#include "daemon/control/players/following.h"
#include "daemon/control/players/own_params.h"
#include "daemon/control/players/phrase.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/players/responses.h"
#include "daemon/control/players/resume.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/players/walls.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/travel.h"

static void start(Thing *thing)
{
    player_restart((Player *)thing, NULL);
}

static void free_player(Thing *thing)
{
    programme_close((Player *)thing);
    player_free(thing);
}

static void leave(Thing *thing, Frame frames)
{
    player_stop(thing, frames, END_STOPPED);
    thing->is_dormant = true;
    if (!((Player *)thing)->is_live)
        player_enqueue((Player *)thing, &thing->tree->players->remembered);
}

static bool act(Thing *thing, const Request *request)
{
    Player *player = (Player *)thing;
    const Setting *setting = request->setting;
    switch (setting->key) {
    case KEY_PLAY:
        thing_forget(thing, KEY_PAUSE);
        property_apply(thing, KEY_PAUSE, AT_ONCE);
        if (!thing->is_dormant && thing_family(thing, KEY_POSITION) == thing_own(thing, KEY_PATH))
            travel_restart(thing);
        player_retrigger(player);
        return true;
    case KEY_SEEK:
        if (player->is_live)
            thing_send(thing, (Command){COMMAND_SEEK, .number = setting->numbers[0]});
        return true;
    case KEY_SOUND:
        player_change_sound(player, setting);
        return true;
    case KEY_RESUME:
        player_restart(player, resume_read(&thing->tree->timeline, setting, &(Resumption){0}));
        return true;
    case KEY_NEXT:
    case KEY_QUEUE:
        player_follow(player, setting);
        return true;
    case KEY_PERFORMANCE:
        phrase_resume(player, setting->message);
        return true;
    default:
        // Its performance must know which keys are its own.
        if (player->programme && key_is_in_scenes(setting->key) &&
            !thing_own(thing, key_family(setting->key)))
            thing_mark(thing);
        return own_param_act(thing, request);
    }
}

static void send_pause(Player *player)
{
    bool is_paused =
        thing_number(&player->thing, KEY_PAUSE) || traits_bus_is_paused(&player->thing);
    for (int i = 0; i < player->group_count; i++)
        is_paused |= thing_number(player->groups[i].group, KEY_PAUSE) != 0;
    if (is_paused != player->is_paused)
        thing_send(&player->thing, (Command){COMMAND_PAUSE, is_paused, .frames = 0});
    if (is_paused && player->stops_at > player->thing.tree->timeline.now)
        player->stops_at = FRAME_NEVER;
    player->is_paused = is_paused;
    if (is_paused != player->thing.is_held) {
        properties_hold(&player->thing, is_paused);
        travel_update(&player->thing);
    }
}

static void send_point(Thing *thing, Placement placement, KeyId key)
{
    thing_send(thing, (Command){COMMAND_PLACE, placement, .point = thing_point(thing, key)});
}

// Its own, which counts again once it no longer steers.
static void send_forward(Thing *thing)
{
    const Setting *own = thing_own(thing, KEY_FORWARD);
    Vec3 forward = own ? vec3_from(own->numbers) : thing->tree->scene->world.axes.forward;
    thing_send(thing, (Command){COMMAND_PLACE, PLACE_EMITTER_FORWARD, .point = forward});
}

static void follow_place(Player *player, bool is_jump)
{
    Thing *thing = &player->thing;
    if (player->is_placed != thing_is_placed(thing)) {
        thing_mark(thing);
        send_pause(player); // its default bus has changed
    } else if (is_jump || player->started_at == thing->tree->timeline.now) {
        walls_measure(player);
        responses_ask(player);
    }
}

static void send_position(Player *player, KeyId key)
{
    Thing *thing = &player->thing;
    bool is_jump = key == KEY_TELEPORT || key == KEY_PATH || key == KEY_OBJECT_DMAX;
    if (key != KEY_OBJECT_DMAX)
        travel_restart(thing);
    send_point(thing, is_jump ? PLACE_EMITTER_AT_ONCE : PLACE_EMITTER, KEY_POSITION);
    if (thing_own(thing, KEY_OBJECT_DREF))
        thing_mark(thing);
    follow_place(player, is_jump);
}

static void apply(Thing *thing, KeyId key, Pace pace G_GNUC_UNUSED)
{
    Player *player = (Player *)thing;
    if (key_family(key) == KEY_POSITION || key == KEY_TELEPORT || key == KEY_OBJECT_DMAX)
        return send_position(player, key);
    if (key == KEY_STEER)
        return travel_update(thing);
    if (key == KEY_FORWARD)
        return send_forward(thing);
    if (key == KEY_PAUSE)
        return send_pause(player);
    if (key == KEY_SOUND)
        return thing_own(thing, KEY_SOUND) ? start(thing) : (void)0;
    thing_mark(thing);
    bool regroups = key == KEY_TAGS || key == KEY_SCATTERED_BY || key == ALL_KEYS;
    if (regroups)
        player_join_groups(player);
    if (regroups || key == KEY_BUS || key_family(key) == KEY_SPHERE)
        send_pause(player);
    if (key == ALL_KEYS)
        travel_send(thing);
    if (key == ALL_KEYS && thing_family(thing, KEY_POSITION))
        send_point(thing, PLACE_EMITTER, KEY_POSITION);
    if (key == ALL_KEYS && thing_own(thing, KEY_FORWARD))
        send_forward(thing);
}

static void lend(Thing *thing)
{
    traits_lend_player((Player *)thing);
    programme_refit((Player *)thing);
    walls_follow_values((Player *)thing);
    responses_follow_values((Player *)thing);
    if (thing->kind == KIND_AMBIENCE)
        traits_lend_layer(thing, thing->slot, (int32_t)thing->engine_slot);
}

// Those that have ended, and are only remembered, are out of a wildcard's sight.
static bool is_visible(const Thing *thing)
{
    return thing->name && (((const Player *)thing)->is_live || thing->section);
}

static bool answer_tags(const Thing *thing, const Answer *answer)
{
    const Setting *lists[] = {thing->sound ? thing_own(thing->sound, KEY_TAGS) : NULL,
                              thing_own(thing, KEY_TAGS)};
    Atom names[TAGS_EACH_MAX];
    int count = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (int i = 0, inherited = count; lists[list] && i < lists[list]->count; i++) {
            bool is_new = true;
            for (int j = 0; j < inherited; j++)
                is_new &= !name_equal(names[j].text, lists[list]->words[i]);
            if (is_new)
                names[count++] = TEXT_ATOM(lists[list]->words[i]);
        }
    }
    return answer_atoms(answer, names, count);
}

bool emitter_query_shared(Thing *thing, const Answer *answer)
{
    switch (answer->key) {
    case KEY_TAGS:
        return answer_tags(thing, answer);
    case KEY_BUS:
        return thing->kind != KIND_SOUND && ANSWER(answer, TEXT_ATOM(traits_bus(thing)->name));
    case KEY_MIN_DISTANCE:
        return ANSWER(answer, FLOAT_ATOM(traits_rolloff(thing).min_distance));
    case KEY_MAX_DISTANCE: {
        float distance = traits_rolloff(thing).max_distance;
        return ANSWER(answer, FLOAT_ATOM(isfinite(distance) ? distance : 0));
    }
    case KEY_OCCLUSION:
        return !kind_is_player(thing->kind) && ANSWER(answer, FLOAT_ATOM(walls_set_by_hand(thing)));
    default:
        return key_stem(answer->key) == KEY_OWN_PARAM &&
               ANSWER(answer, FLOAT_ATOM(own_param_value(thing, KEYS[answer->key].member)));
    }
}

static void answer_reading(Answer *answer)
{
    const Inquiry *found = &answer->inquiry;
    bool waits =
        found->emitter.state == STATE_LOADING && player_is_waiting((Player *)answer->thing);
    const char *state = KEYS[KEY_STATE].choices[waits ? STATE_WAITING : found->emitter.state];
    ANSWER(answer, answer->key == KEY_STATE  ? TEXT_ATOM(state)
                   : answer->key == KEY_TIME ? FLOAT_ATOM(found->emitter.seconds)
                                             : FLOAT_ATOM(found->emitter.level));
}

static bool query(Thing *thing, const Answer *answer)
{
    KeyId key = answer->key;
    if (key == KEY_LEVEL || key == KEY_STATE || key == KEY_TIME || key == KEY_EXPLAIN)
        return batch_ask(answer, ASK_EMITTER, thing->engine_slot,
                         key == KEY_EXPLAIN ? explain : answer_reading);
    if (key == KEY_ROUTE)
        return walls_answer_route((Player *)thing, answer);
    if (key == KEY_SHARE)
        return batch_ask(answer, ASK_LAYER, thing->slot, answer_with_value);
    const Setting *place = thing_family(thing, KEY_POSITION);
    if (key == KEY_FORWARD || (key == KEY_POSITION && place))
        return answer_point(answer, thing_point(thing, key));
    if (key == KEY_POLAR && place && place->key != key)
        return answer_point(
            answer, world_to_polar(&thing->tree->scene->world, thing_point(thing, KEY_POSITION)));
    if (key != KEY_OCCLUSION || thing_number(thing, key) != THE_WORD)
        return emitter_query_shared(thing, answer);
    const Shelter *shelter = walls_shelter((Player *)thing, output_listener(answer_output(answer)));
    double db = shelter ? shelter->shade.db : 0;
    double blocked = scene_number(thing->tree->scene, KEY_OCCLUSION_DB);
    return ANSWER(answer, FLOAT_ATOM(db < 0 ? db / MIN(db, blocked) : 0));
}

static double occlusion_by_hand(const Thing *thing, KeyId key G_GNUC_UNUSED)
{
    return walls_set_by_hand(thing);
}

static void send_weight(Thing *thing, Move move)
{
    batch_add(thing->tree, (Command){COMMAND_GLIDE, GLIDE_LAYER_WEIGHT, thing->slot, .move = move});
}

static void send_max_weight(Thing *thing, Move move)
{
    batch_add(thing->tree,
              (Command){COMMAND_GLIDE, GLIDE_LAYER_MAX_WEIGHT, thing->slot, .move = move});
}

// clang-format off
#define PLAYER_ROW(kind, ...) {                                                                   \
    kind, sizeof(Player),                                                                         \
    {{KEY_GAIN, GLIDE_GAIN}, {KEY_PITCH, GLIDE_PITCH}, {KEY_LOWPASS, GLIDE_LOWPASS},              \
     {KEY_HIGHPASS, GLIDE_HIGHPASS}, {KEY_REVERB, GLIDE_REVERB},                                  \
     {KEY_SEND, .send = property_send_in_traits},                                                 \
     {KEY_OWN_PARAM, .value = own_param_target, .send = property_send_in_traits},                 \
     {KEY_OCCLUSION, GLIDE_OCCLUSION_DB, occlusion_by_hand, walls_send_by_hand}, __VA_ARGS__},    \
    .create = player_create, .free = free_player, .start = start, .remove = leave, .act = act,    \
    .stop = player_stop, .apply = apply, .lend = lend, .is_visible = is_visible, .query = query,  \
    .ended = player_ended, .loaded = player_loaded, .progressed = player_progressed}

const KindRow EMITTER_ROW = PLAYER_ROW(KIND_EMITTER,
    {KEY_ROOM, GLIDE_ROOM}, {KEY_SPEED, .send = travel_follow_speed});
const KindRow AMBIENCE_ROW = PLAYER_ROW(KIND_AMBIENCE,
    {KEY_WEIGHT, GLIDE_LAYER_WEIGHT, .send = send_weight},
    {KEY_MAX_WEIGHT, GLIDE_LAYER_MAX_WEIGHT, .send = send_max_weight});
// clang-format on
