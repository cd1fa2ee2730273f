#include "daemon/control/dispatch/review.h"

#include "daemon/control/desk/effects.h"
#include "daemon/control/desk/sends.h"
#include "daemon/control/dump/dump.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/players/following.h"
#include "daemon/control/players/measures.h"
#include "daemon/control/players/own_params.h"
#include "daemon/control/players/phrase.h"
#include "daemon/control/query/changes.h"
#include "daemon/control/query/queries.h"
#include "daemon/control/reload/revert.h"
#include "daemon/control/things/underway.h"
#include "daemon/control/things/values.h"
#include "daemon/model/curve.h"

enum { SUGGESTIONS_PER_SECOND = 20, NAMES_PER_SUGGESTION = 1000 };

void review_keep(Review *review, Thing *thing)
{
    review->claimed = thing;
    thing->used_at = review->tree->timeline.now;
    thing->named_in = review->tree->dispatches;
}

// Whether it exists, or will by then.
static bool claim(Review *review, Kind kind, const char *name, bool may_be_born)
{
    GHashTable **births = &review->births[kind];
    Thing *thing = things_find(review->tree, kind, name);
    if (thing) {
        review_keep(review, thing);
    } else if (may_be_born) {
        if (!*births)
            *births = g_hash_table_new_full(name_hash_func, name_equal_func, g_free, NULL);
        g_hash_table_add(*births, g_strdup(name));
    }
    return thing || (*births && g_hash_table_contains(*births, name));
}

// Looking for the nearest name takes time, so a flood of mistakes gets few suggestions, and fewer
// among many names.
static bool may_suggest(Tree *tree, GHashTable *names)
{
    Frame cost = 1 + MIN(g_hash_table_size(names), NEAREST_CANDIDATES_MAX) / NAMES_PER_SUGGESTION;
    Frame spent = MAX(tree->suggestions_until, tree->timeline.now);
    if (spent > tree->timeline.now + 5 * tree->timeline.rate)
        return false;
    tree->suggestions_until = spent + cost * tree->timeline.rate / SUGGESTIONS_PER_SECOND;
    return true;
}

static bool refuse_unknown(Review *review, Kind kind, const char *name)
{
    Tree *tree = review->tree;
    Nearest nearest = nearest_begin(name);
    GHashTable *names =
        kind_is_player(kind) ? tree->registries[kind].by_name : tree->scene->by_name[kind];
    if (may_suggest(tree, names))
        nearest_consider_keys(&nearest, names);
    return rule_refuse_unknown(kind, &nearest, review->error);
}

static bool check_name(Review *review, Kind kind, const char *name)
{
    if (kind == KIND_PARAM && !rule_param_name(name, review->error))
        return false;
    return claim(review, kind, name, KINDS[kind].is_implicit) || refuse_unknown(review, kind, name);
}

static bool check_curve_input(Review *review, const char *text)
{
    g_autofree char *source = NULL;
    CurveInput input = curve_read_input(text, &source);
    return !source || check_name(review, input == INPUT_PARAM ? KIND_PARAM : KIND_BUS, source);
}

// A file that fails now may be mended by the time that a later message applies. A dump keeps its
// wishes whatever has become of their files.
static bool check_sound(Review *review, const Request *request, Thing *sound)
{
    bool can_wait = review->is_for_later || request->kind == KIND_SCATTER ||
                    settings_find(request->overrides, KEY_RESUME);
    return measures_check(sound, can_wait ? NULL : review->error) || can_wait;
}

static bool check_member(Review *review, const Request *request, KeyId key)
{
    const char *name = request_member(request, key);
    if (key_stem(key) == KEY_OWN_PARAM && !scene_find(review->tree->scene, KIND_PARAM, name))
        return refuse_unknown(review, KIND_PARAM, name);
    return !KEYS[key].member_of || check_name(review, KEYS[key].member_of, name);
}

static bool check_choice(Review *review, const Request *request, Setting *setting)
{
    const char *member = request_member(request, setting->key);
    const Thing *param = things_find(review->tree, KIND_PARAM, member ? member : request->name);
    return rule_choose(setting, param ? thing_own(param, KEY_CHOICES) : NULL, review->error);
}

bool review_check_key(Review *review, const Request *request)
{
    KeyId key = request->key;
    if (request->overrides)
        return sends_check_spawn(request->overrides, review->error) &&
               own_params_check_spawn(request->overrides, review->error);
    if (request->key_pattern)
        return true;
    if (!check_member(review, request, key))
        return false;
    const Thing *thing =
        request->name && !request->is_pattern && (request->kind == KIND_EFFECT || KEYS[key].member)
            ? things_find(review->tree, request->kind, request->name)
            : NULL;
    if (thing && thing->kind == KIND_EFFECT)
        return effect_check_key(thing, key, request_member(request, key), review->error);
    if (!thing || !request->setting)
        return true;
    return key_stem(key) == KEY_SEND ? sends_check_room(thing, request->setting, review->error)
                                     : own_params_check_room(thing, key, review->error);
}

bool review_check_setting(Review *review, const Request *request, Setting *setting)
{
    Tree *tree = review->tree;
    GError **error = review->error;
    Kind kind = KEYS[setting->key].refers;
    if (setting != request->setting && !check_member(review, request, setting->key))
        return false;
    if (setting->choice)
        return check_choice(review, request, setting);
    for (int i = 0; kind != KIND_ROOT && i < setting->count; i++)
        if (!setting_has_gap(setting, i) && !scene_matches_pattern(tree->scene, setting, i) &&
            !check_name(review, kind, setting->words[i]))
            return false;
    if (kind == KIND_SOUND)
        return check_sound(review, request, things_find_named(tree, setting));
    const Thing *player = kind_is_player(kind) ? things_find_named(tree, setting) : NULL;
    if (player && !thing_own(player, KEY_SOUND))
        return refuse(error, "\"%s\" has left the scene", player->name);
    switch (setting->key) {
    case KEY_CURVE_INPUT:
        return check_curve_input(review, setting->words[0]);
    case KEY_ADDRESS:
        return rule_foreign_address(setting->words[0], error);
    case KEY_SUBSCRIBE:
        return subscriptions_check(&tree->replies, setting->words[0], error);
    case KEY_DUMP:
        return review->is_for_later || dump_check(tree, ++review->dumps, error);
    case KEY_CHANGES:
    case KEY_SETTINGS:
        return changes_check(tree, setting, error);
    case KEY_REVERT:
        return revert_check(tree, setting->words[0], error);
    case KEY_PERFORMANCE:
        return phrase_check(setting->message, error);
    case KEY_UNDERWAY:
        return underway_check(
            tree->registries[request->kind == KIND_ROOT || request->kind == KIND_SOUND
                                 ? KIND_EMITTER
                                 : request->kind]
                .row,
            setting, error);
    default:
        return true;
    }
}

static int64_t count_triangles(const Tree *tree, const Request *request)
{
    int64_t matches = 0;
    FOR_EACH_MATCH (thing, tree, request)
        matches++;
    return MAX(matches, 1) * (request->setting->count / 9);
}

bool review_check_subject(Review *review, const Step *step)
{
    const Request *request = &step->request;
    if (request->overrides) {
        review->nameless += !request->name;
        return !request->name || claim(review, request->kind, request->name, true);
    }
    if (request->key == KEY_TRIANGLES && request->setting)
        review->triangles += count_triangles(review->tree, request);
    if (request->is_pattern)
        return request->setting || query_check(review->tree, review->error);
    if (!request->name)
        return true;
    if (!request->setting && KINDS[request->kind].is_implicit)
        return request->kind != KIND_PARAM || rule_param_name(request->name, review->error);
    if (request->key == KEY_QUEUE && !review->is_for_later &&
        !following_has_room(things_find(review->tree, KIND_EMITTER, request->name), review->error))
        return false;
    if (geometry_is_made_by(request) || request->key == KEY_NEXT || request->key == KEY_QUEUE)
        return claim(review, request->kind, request->name, true);
    // A cue may well say "stop this, if it is playing".
    bool is_cue_s_stop =
        step->origin.cue &&
        (request->key == KEY_STOP || request->key == KEY_KILL || request->key == KEY_REMOVE);
    if ((kind_is_player(request->kind) || request->kind == KIND_GEOMETRY) &&
        (review->is_for_later || is_cue_s_stop))
        return true;
    if (request->setting && request->key == KEY_CROSSFADE &&
        name_equal(request->name, request->setting->words[0]))
        return refuse(review->error, "a tag cannot crossfade to itself");
    return check_name(review, request->kind, request->name);
}
