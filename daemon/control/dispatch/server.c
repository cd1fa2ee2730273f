#include "daemon/control/dispatch/server.h"

#include "daemon/control/dispatch/admit.h"
#include "daemon/control/dump/dump.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/query/changes.h"
#include "daemon/control/query/health.h"
#include "daemon/control/query/queries.h"
#include "daemon/control/reload/edit.h"
#include "daemon/control/reload/reload.h"
#include "daemon/control/reload/revert.h"
#include "daemon/control/things/answers.h"

static const double SUBSCRIPTION_SECONDS = 60, POLL_SECONDS = 0.1;

typedef struct {
    Thing thing;
    Timer poll;
} ServerThing;

static void poll_subscriptions(void *owner)
{
    ServerThing *server = owner;
    Tree *tree = server->thing.tree;
    const GPtrArray *all = tree->replies.subscriptions;
    subscriptions_drop_lapsed(&tree->replies);
    for (guint i = all->len; i-- > 0;)
        if (((const Subscription *)all->pdata[i])->last_replies)
            query_poll(tree, all->pdata[i]);
    timer_set_after(&tree->timeline, &server->poll, all->len ? POLL_SECONDS : 0);
}

static void add_subscriber(ServerThing *server, const Setting *verb)
{
    Tree *tree = server->thing.tree;
    Subscription *subscription = subscribe(
        &tree->replies, verb->words[0], verb->seconds >= 0 ? verb->seconds : SUBSCRIPTION_SECONDS);
    if (subscription && !subscription->last_replies && query_is_polled(subscription->pattern))
        subscription->last_replies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (server->poll.place)
        return;
    server->poll = (Timer){poll_subscriptions, server, .is_quiet = true};
    timer_set(&tree->timeline, &server->poll, tree->timeline.now);
}

static void seed(Tree *tree, uint32_t number)
{
    g_rand_set_seed(tree->random, number);
    FOR_EACH_THING (Sound, sound, tree, KIND_SOUND) {
        sound->last_variation = 0;
        sound->has_dice = false;
    }
}

static bool act(Thing *server, const Request *request)
{
    Tree *tree = server->tree;
    const Host *host = &tree->replies.host;
    const Setting *verb = request->setting;
    if (verb->key == KEY_SYNC || verb->key == KEY_CONFIRM)
        query_sync(tree, request);
    else if (verb->key == KEY_SUBSCRIBE)
        add_subscriber((ServerThing *)server, verb);
    else if (verb->key == KEY_REPLY_PORT && host->set_reply_port)
        host->set_reply_port(host->context, &tree->timeline.cause.peer, (int)verb->numbers[0]);
    else if (verb->key == KEY_DUMP)
        dump_begin(tree, admits_line, NULL, NULL);
    else if (verb->key == KEY_CHANGES)
        changes_answer(tree, request);
    else if (verb->key == KEY_SETTINGS)
        settings_answer(tree, request);
    else if (verb->key == KEY_REVERT)
        revert(tree, verb->words[0]);
    else if (verb->key == KEY_RELOAD || verb->key == KEY_SAVED)
        reload_ask(tree, verb->key == KEY_SAVED);
    else if (verb->key == KEY_RESET)
        edit_reset(tree);
    else if (verb->key == KEY_PANIC)
        edit_panic(tree);
    else if (verb->key == KEY_SEED)
        seed(tree, (uint32_t)verb->numbers[0]);
    return true;
}

static bool query(Thing *server, const Answer *answer)
{
    const Tree *tree = server->tree;
    if (answer->key == KEY_SCENE_EDITION)
        return ANSWER(answer, INTEGER_ATOM(tree->edition),
                      TEXT_ATOM(tree->scene->checksum ? tree->scene->checksum : ""));
    g_autofree char *health = answer->key == KEY_HEALTH ? health_text(server->tree) : NULL;
    return health && ANSWER(answer, TEXT_ATOM(health));
}

const KindRow SERVER_ROW = {KIND_SERVER, sizeof(ServerThing), .act = act, .query = query};
