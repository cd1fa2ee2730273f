#include "daemon/control/query/changes.h"

#include "daemon/control/players/players.h"
#include "daemon/control/query/differences.h"
#include "daemon/control/things/answers.h"
#include "daemon/control/things/values.h"
#include "protocol/osc/pattern.h"

// A scene's value is only shown, and must leave room in the packet for the new one.
enum { OLD_VALUE_MAX = 200, LISTS_PER_CLIENT_MAX = 16 };

typedef struct {
    Task task;
    Tree *tree;
    char **patterns; // of the things without a section that are wanted too
    const KindRow *const *row;
    uint32_t next_slot;
    int left_out;
} ChangeList;

// A parameter's value is spelled as its choice, if it has one for that.
static char *spell(const Thing *thing, const Setting *setting)
{
    const Key *key = &KEYS[setting->key];
    const Thing *param = !key->takes_choice ? NULL
                         : key->member      ? things_find(thing->tree, KIND_PARAM, key->member)
                                            : thing;
    const Setting *choices = param ? thing_own(param, KEY_CHOICES) : NULL;
    for (int i = 0; choices && i < choices->count; i++)
        if (setting->numbers[0] == i)
            return g_strdup(choices->words[i]);
    return setting_to_text(setting);
}

// A line under a wildcard is left as it is, and the thing gets one of its own.
static int own_line(const Setting *setting)
{
    return setting && !setting->is_shared ? setting->line : 0;
}

static int last_line(const Section *section)
{
    int last = section ? section->line : 0;
    for (guint i = 0; section && i < section->settings->len; i++)
        last = MAX(last, own_line(section->settings->pdata[i]));
    return last;
}

static void tell(const Thing *thing, const Difference *difference)
{
    Tree *tree = thing->tree;
    const Setting *setting = difference->setting, *old = difference->old;
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, thing->kind, thing->name, difference->origin);
    g_autofree char *value = spell(thing, setting), *was = old ? spell(thing, old) : NULL;
    g_autofree char *shown = g_strndup(was ? was : "", OLD_VALUE_MAX);
    replies_send(&tree->replies, &tree->timeline.cause.peer, 1,
                 &MESSAGE("/server/changes", TEXT_ATOM(address->str),
                          TEXT_ATOM(KINDS[thing->kind].name),
                          TEXT_ATOM(thing->name ? thing->name : ""),
                          TEXT_ATOM(KEYS[setting->key].name), TEXT_ATOM(value), TEXT_ATOM(shown),
                          INTEGER_ATOM(own_line(old)), INTEGER_ATOM(last_line(thing->section))),
                 tree->timeline.now);
}

static void tell_changes(ChangeList *list, const Thing *thing)
{
    list->left_out += differences_omit_shape(thing);
    g_autoptr(GArray) differences = differences_of(thing);
    for (guint i = 0; differences && i < differences->len; i++)
        tell(thing, &g_array_index(differences, Difference, i));
}

static bool is_named_by(const Thing *thing, char **patterns)
{
    g_autofree char *address =
        *patterns ? g_strconcat("/", KINDS[thing->kind].name, "/", thing->name, NULL) : NULL;
    for (; *patterns; patterns++)
        if (pattern_covers(*patterns, address))
            return true;
    return false;
}

// What a client has started is that client's to start again, so it counts only when asked for.
static void visit(ChangeList *list, const Thing *thing)
{
    if (!thing_is_present(thing))
        return;
    if (thing->section || thing->kind == KIND_TAG || thing->kind == KIND_PARAM)
        return tell_changes(list, thing);
    if (!thing->name || (kind_is_player(thing->kind) && !((const Player *)thing)->is_live))
        return;
    if (is_named_by(thing, list->patterns))
        tell_changes(list, thing);
    else
        list->left_out++;
}

static bool take_step(Task *task)
{
    ChangeList *list = (ChangeList *)task;
    Tree *tree = list->tree;
    while (*list->row && tasks_have_time(&tree->tasks)) {
        const Thing *thing = things_from(tree, (*list->row)->kind, list->next_slot);
        list->next_slot = thing ? thing->slot + 1 : 0;
        if (thing)
            visit(list, thing);
        else
            list->row++;
    }
    if (*list->row)
        return false;
    replies_send(&tree->replies, &task->cause.peer, 1,
                 &MESSAGE("/server/changes", INTEGER_ATOM(list->left_out)), tree->timeline.now);
    return true;
}

static void clear(Task *task)
{
    g_strfreev(((ChangeList *)task)->patterns);
}

void changes_answer(Tree *tree, const Request *request)
{
    const Message *message = request->setting->message;
    ChangeList *list = g_new(ChangeList, 1);
    *list = (ChangeList){{take_step, clear}, tree, g_new0(char *, message->count + 1), tree->rows};
    for (int i = 0; i < message->count; i++)
        list->patterns[i] = g_strdup(message->atoms[i].text);
    tasks_begin(&tree->tasks, &list->task, &tree->timeline.cause);
}

static void tell_setting(const Thing *thing, const Setting *setting, const char *source)
{
    Tree *tree = thing->tree;
    if (!key_belongs(setting->key, thing->kind) || !key_is_readable(setting->key) ||
        thing_given(thing, setting->key) != setting)
        return;
    g_autofree char *value = spell(thing, setting);
    replies_send(&tree->replies, &tree->timeline.cause.peer, 1,
                 &MESSAGE("/server/settings", TEXT_ATOM(KEYS[setting->key].name), TEXT_ATOM(value),
                          TEXT_ATOM(source)),
                 tree->timeline.now);
}

// A thing's address is that of all its keys, without the last part.
static bool parse_thing(const Tree *tree, const char *thing, Request *request, GError **error)
{
    g_autofree char *address = g_strconcat(thing, "/*", NULL);
    return scene_parse_request(tree->scene, request, &(Message){.address = address}, error);
}

void settings_answer(Tree *tree, const Request *request)
{
    Request named;
    parse_thing(tree, request->setting->words[0], &named, NULL);
    const Thing *thing = things_find(tree, named.kind, named.name);
    request_clear(&named);
    for (const Thing *giver = thing; giver; giver = giver->sound) {
        const GPtrArray *both[] = {giver->settings,
                                   giver->section ? giver->section->settings : NULL};
        for (size_t side = 0; side < G_N_ELEMENTS(both); side++)
            for (guint i = 0; both[side] && i < both[side]->len; i++)
                tell_setting(thing, both[side]->pdata[i],
                             giver != thing ? "sound"
                             : side         ? "scene"
                                            : "message");
    }
}

bool changes_check(const Tree *tree, const Setting *verb, GError **error)
{
    if (verb->key == KEY_SETTINGS) {
        Request named;
        bool is_valid = parse_thing(tree, verb->words[0], &named, error);
        request_clear(&named);
        return is_valid;
    }
    for (int i = 0; i < verb->message->count; i++) {
        const Atom *pattern = &verb->message->atoms[i];
        if (pattern->type != ATOM_TEXT || *pattern->text != '/')
            return refuse(error, "a pattern begins with '/', as /emitter/* does");
        if (!pattern_check(pattern->text, error))
            return false;
    }
    return tasks_count(&tree->tasks, take_step, &tree->timeline.cause.peer) <
               LISTS_PER_CLIENT_MAX ||
           refuse(error, "%d of this client's lists of changes are still being sent",
                  LISTS_PER_CLIENT_MAX);
}
