#include "daemon/control/query/queries.h"

#include "daemon/control/kinds/sound.h"
#include "daemon/control/things/loading.h"
#include "daemon/control/things/properties.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/members.h"

// The second is what the engine takes in one period, so that others' commands do not wait.
enum { QUERIES_PER_CLIENT_MAX = 256, OWED_MAX = 6144 };

typedef struct {
    Task task;
    Tree *tree;
    Message *message;
    Request request;
    Answer blank; // what all its answers have in common
    uint32_t next_slot;
    guint owed; // answers that the engine has been asked for, and that have yet to be sent
    GQueue inbox;
} Query;

static void answer_from_setting(const Thing *thing, const Answer *answer)
{
    KeyId key = answer->key;
    const Setting *setting = thing_get(thing, key);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    bool is_one_of_several = key_family(key) == KEY_SPHERE || key_family(key) == KEY_POSITION;
    if (is_one_of_several && setting != thing_family(thing, key))
        setting = NULL;
    for (int i = 0; setting && KEYS[key].is_distance && i < setting->count; i++)
        g_array_append_vals(atoms, &FLOAT_ATOM(thing_number_at(thing, key, i)), 1);
    if (setting && !KEYS[key].is_distance)
        setting_append_atoms(setting, ATOM_FLOAT, atoms);
    answer_atoms(answer, (Atom *)atoms->data, (int)atoms->len);
}

static void answer_key(Thing *thing, const Answer *answer)
{
    if (thing->row->query && thing->row->query(thing, answer))
        return;
    if (answer->key == KEY_DB) {
        // A gain has only a float's digits, and -6 dB must read back as -6, and 0 never as -0.
        double db = fmax(SILENCE_DB, 20 * log10(property_value(thing, KEY_GAIN)));
        ANSWER(answer, FLOAT_ATOM(round(db * 1e5) / 1e5 + 0));
    } else if (property_glide_row(thing->row, answer->key)) {
        ANSWER(answer, FLOAT_ATOM(property_value(thing, answer->key)));
    } else {
        answer_from_setting(thing, answer);
    }
}

static int find_keys(const Request *request, KeyId *keys)
{
    int count = 0;
    if (!request->key_pattern)
        keys[count++] = request->key;
    for (KeyId key = 0; request->key_pattern && key < KEY_COUNT; key++)
        if (key_is_offered(key, request->kind) && key_is_readable(key) && !KEYS[key].is_stem &&
            KEYS[key].type != TYPE_ANYTHING &&
            pattern_matches(request->key_pattern, KEYS[key].name))
            keys[count++] = key;
    return count;
}

static void answer_thing(Thing *thing, const Request *request, Answer answer, const KeyId *keys,
                         int count)
{
    bool is_wild = request->is_pattern || request->key_pattern;
    g_autoptr(GString) address = g_string_new(is_wild ? NULL : request->message->address);
    answer.thing = thing;
    answer.frame = thing->tree->timeline.now;
    answer.peer = thing->tree->timeline.cause.peer;
    answer.object = request->object;
    answer.skips_empty = request->key_pattern;
    g_autoptr(GArray) members = request->key_pattern ? property_members(thing, false) : NULL;
    for (int i = 0; i < count + (members ? (int)members->len : 0); i++) {
        answer.key = i < count ? keys[i] : g_array_index(members, KeyId, i - count);
        if (i >= count && !member_matches(answer.key, request->key_pattern))
            continue;
        if (is_wild)
            schema_append_address(g_string_truncate(address, 0), thing->kind,
                                  request->omits_name ? NULL : thing->name, answer.key);
        answer.address = address->str;
        answer_key(thing, &answer);
        tasks_have_time(&thing->tree->tasks);
    }
}

// A tag or a parameter that nothing has mentioned has the defaults, and a query does not make it.
static void answer_one(Tree *tree, const Request *request, Answer answer)
{
    KeyId keys[KEY_COUNT];
    Thing *thing = things_find(tree, request->kind, request->name);
    g_autofree Thing *blank = !thing && KINDS[request->kind].is_implicit
                                  ? thing_blank(tree, request->kind, request->name)
                                  : NULL;
    if (thing || blank)
        answer_thing(thing ? thing : blank, request, answer, keys, find_keys(request, keys));
}

static bool answer_many(Task *task)
{
    Query *query = (Query *)task;
    Tree *tree = query->tree;
    for (; query->inbox.head && tasks_have_time(&tree->tasks); query->owed--)
        answer_finish(g_queue_pop_head_link(&query->inbox)->data);

    KeyId keys[KEY_COUNT];
    int count = find_keys(&query->request, keys);
    bool measures = false;
    for (int i = 0; i < count; i++)
        measures |= keys[i] == KEY_LENGTH;
    Answer answer = query->blank;
    Thing *thing;
    while ((thing = things_from(tree, query->request.kind, query->next_slot)) &&
           query->owed < OWED_MAX && (!measures || sounds_can_measure(tree)) &&
           tasks_have_time(&tree->tasks)) {
        query->next_slot = thing->slot + 1;
        if (!thing_matches(thing, &query->request))
            continue;
        guint before = tree->answers.length;
        answer.inbox = tree->tasks.is_sliced ? &query->inbox : NULL;
        answer_thing(thing, &query->request, answer, keys, count);
        query->owed += answer.inbox ? tree->answers.length - before : 0;
    }
    return !thing && query->owed == 0;
}

static void clear_query(Task *task)
{
    Query *query = (Query *)task;
    while (query->inbox.head)
        answer_free(g_queue_pop_head_link(&query->inbox)->data);
    request_clear(&query->request);
    g_clear_pointer(&query->blank.last_replies, g_hash_table_unref);
    g_free(query->blank.get_address);
    g_free(query->message);
}

static void answer(Tree *tree, const Request *request, Answer blank)
{
    if (!request->is_pattern)
        return answer_one(tree, request, blank);
    Query *query = g_new(Query, 1);
    *query =
        (Query){{answer_many, clear_query}, tree, message_copy(request->message), .blank = blank};
    query->blank.get_address = g_strdup(blank.get_address);
    if (blank.last_replies)
        g_hash_table_ref(blank.last_replies);
    scene_parse_request(tree->scene, &query->request, query->message, NULL);
    tasks_begin(&tree->tasks, &query->task, &tree->timeline.cause);
}

bool query_check(const Tree *tree, GError **error)
{
    return tasks_count(&tree->tasks, answer_many, &tree->timeline.cause.peer) <
               QUERIES_PER_CLIENT_MAX ||
           refuse(error, "%d of this client's wildcard queries are still being answered",
                  QUERIES_PER_CLIENT_MAX);
}

void query_answer(Tree *tree, const Request *request)
{
    answer(tree, request, (Answer){0});
}

void query_get(Thing *output, const Request *get)
{
    Request request;
    Message message = {get->setting->words[0]};
    g_autoptr(GString) address = g_string_new(get->is_pattern ? NULL : get->message->address);
    if (get->is_pattern)
        schema_append_address(address, KIND_OUTPUT, output->name, KEY_GET);
    if (scene_parse_request(output->tree->scene, &request, &message, NULL))
        answer(output->tree, &request, (Answer){.output = output, .get_address = address->str});
    request_clear(&request);
}

bool query_is_polled(const char *pattern)
{
    Request request;
    bool is_polled = request_parse(&request, &(Message){pattern}, FROM_MESSAGE, NULL) &&
                     !request.setting && (!request.key_pattern || request.kind == KIND_STATUS);
    request_clear(&request);
    return is_polled;
}

void query_poll(Tree *tree, const Subscription *subscription)
{
    for (const GList *link = tree->tasks.all.head; link; link = link->next)
        if (((Task *)link->data)->step == answer_many &&
            ((Query *)link->data)->blank.last_replies == subscription->last_replies)
            return; // the last poll is still under way
    Request request;
    Message message = {subscription->pattern};
    request_parse(&request, &message, FROM_MESSAGE, NULL);
    // Things come and go, and what is known of the gone must not pile up.
    if (g_hash_table_size(subscription->last_replies) >
        2 * (KEY_COUNT + tree->registries[request.kind].by_slot->len))
        g_hash_table_remove_all(subscription->last_replies);
    tree->timeline.cause.peer = subscription->peer;
    answer(tree, &request, (Answer){.last_replies = subscription->last_replies});
    request_clear(&request);
}

typedef struct {
    Task task;
    Tree *tree;
    Message *message;
    bool heeds_others;
} Sync;

static void echo_token(Answer *answer)
{
    answer_atoms(answer, answer->token->atoms, answer->token->count);
}

static bool await_turn(Task *task)
{
    Sync *sync = (Sync *)task;
    return !tasks_hold_back(task, sync->heeds_others) &&
           batch_ask(&(Answer){.thing = things_find(sync->tree, KIND_SERVER, NULL),
                               .peer = task->cause.peer,
                               .frame = sync->tree->timeline.now,
                               .address = (char *)sync->message->address,
                               .token = sync->message},
                     ASK_NOTHING, 0, echo_token);
}

static void clear_sync(Task *task)
{
    g_free(((Sync *)task)->message);
}

void query_sync(Tree *tree, const Request *request)
{
    loading_hold_batch(tree);
    Sync *sync = g_new(Sync, 1);
    *sync = (Sync){
        {await_turn, clear_sync}, tree, message_copy(request->message), request->key == KEY_SYNC};
    tasks_begin(&tree->tasks, &sync->task, &tree->timeline.cause);
}
