#include "daemon/control/query/changes.h"

#include "daemon/control/level/geometry.h"
#include "daemon/control/players/players.h"
#include "daemon/control/things/answers.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/values.h"
#include "daemon/model/rules.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/members.h"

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

static const Setting *written_in(const Section *section, KeyId key)
{
    return section ? settings_find_family(section->settings, key) : NULL;
}

// What the key would be with no message. NULL if that depends on more than the schema says.
static const Setting *unset_value(const Thing *thing, KeyId key)
{
    const Setting *written = written_in(thing->section, key);
    if (written)
        return written;
    // An emitter that has a value of its own no longer follows its sound.
    bool is_inherited = thing->sound && thing_own(thing->sound, key);
    bool is_plain = !is_inherited && !KEYS[key].is_distance && key != KEY_EFFECT_DB &&
                    key_stem(key) != KEY_PLUGIN_PORT;
    return is_plain ? setting_default(key) : NULL;
}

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

// `origin` is the key that the message had, and `setting` what a scene says for that.
static void tell(const Thing *thing, KeyId origin, const Setting *setting)
{
    Tree *tree = thing->tree;
    const Setting *old = unset_value(thing, setting->key);
    if (setting_is_alike(setting, old))
        return;
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, thing->kind, thing->name, origin);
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

// A sensor's or the tracer's reading is no tuning, and the default is what holds without them.
static bool is_measured(const Thing *param)
{
    return thing_own(param, KEY_ADDRESS) || thing_number(param, KEY_STALE) > 0 ||
           (param->tree->tracer && (name_equal(param->name, INDOORINESS) ||
                                    things_find(param->tree, KIND_DETECTOR, param->name)));
}

// A scene gives a parameter its value as `default`. False if no message has given it one.
static bool tell_value(const Thing *param)
{
    const Setting *value = settings_find(param->settings, KEY_VALUE);
    if (!value || is_measured(param))
        return false;
    const Setting *range = thing_own(param, KEY_RANGE);
    double number = value->numbers[0];
    number = range ? CLAMP(number, range->numbers[0], range->numbers[1]) : number;
    g_autoptr(Setting) start = setting_of_numbers(KEY_DEFAULT, &number, 1);
    tell(param, KEY_VALUE, start);
    return true;
}

// What has been worked out would otherwise have sixteen digits.
static void tell_rounded(const Thing *thing, KeyId origin, KeyId key, double *numbers, double grain)
{
    int count = key == KEY_QUATERNION ? 4 : 3;
    for (int i = 0; i < count; i++)
        numbers[i] = round(numbers[i] * grain) / grain;
    g_autoptr(Setting) setting = setting_of_numbers(key, numbers, count);
    tell(thing, origin, setting);
}

// A scene that aims its listener at a target goes on doing so, from wherever it now stands.
static void tell_target(const Thing *listener, const Setting *target)
{
    const Setting *start = written_in(listener->section, KEY_POSITION);
    Vec3 from = start ? vec3_from(start->numbers) : (Vec3){0}, old = vec3_from(target->numbers);
    double reach = vec3_length(vec3_sub(old, from)), numbers[3];
    reach = reach > 0 ? reach : listener->tree->scene->world.units_per_metre;
    Vec3 way = vec3_scale(vec3_unit(listener_point(listener, KEY_FORWARD)), reach);
    Vec3 point = vec3_add(listener_point(listener, KEY_POSITION), way);
    vec3_store(numbers, point);
    if (vec3_length(vec3_sub(point, old)) > 1e-6 * reach)
        tell_rounded(listener, KEY_FORWARD, KEY_TARGET, numbers, pow(10, 7 - ceil(log10(reach))));
}

static void tell_turn(const Thing *listener, KeyId key)
{
    const World *world = &listener->tree->scene->world;
    Basis facing = listener_facing(listener, &world->axes);
    double numbers[4] = {0};
    if (key == KEY_ROTATION)
        vec3_store(numbers, basis_angles(&world->axes, &facing));
    else
        world_quaternion_of(world, &facing, numbers);
    tell_rounded(listener, KEY_FORWARD, key, numbers, key == KEY_ROTATION ? 1e4 : 1e7);
}

// A place is saved by angle or by coordinates, as the scene has it. False for any other setting.
static bool tell_place(const Thing *thing, const Setting *setting)
{
    const Setting *written = written_in(thing->section, setting->key);
    KeyId other = setting->key == KEY_POLAR ? KEY_POSITION : KEY_POLAR;
    if ((setting->key != KEY_POSITION && setting->key != KEY_POLAR) || !written ||
        written->key != other)
        return false;
    const World *world = &thing->tree->scene->world;
    double numbers[4] = {0};
    vec3_store(numbers, other == KEY_POLAR ? world_to_polar(world, vec3_from(setting->numbers))
                                           : world_from_polar(world, setting->numbers));
    tell_rounded(thing, setting->key, other, numbers, 1e6);
    return true;
}

// So is a listener's direction, by target, rotation or quaternion.
static bool tell_direction(const Thing *thing, const Setting *setting)
{
    const Setting *written = written_in(thing->section, KEY_FORWARD);
    if (thing->kind != KIND_LISTENER || !written || written->key == setting->key)
        return false;
    bool is_turn = written->key == KEY_ROTATION || written->key == KEY_QUATERNION;
    if (written->key == KEY_TARGET && setting->key == KEY_FORWARD)
        tell_target(thing, written);
    else if (is_turn && key_family(setting->key) == KEY_FORWARD)
        tell_turn(thing, written->key);
    else
        return is_turn && setting->key == KEY_UP; // which the turn includes
    return true;
}

// A box can take the place of one line. Triangles that a game has sent are a level, not a tuning.
static void tell_shape(ChangeList *list, const Geometry *geometry)
{
    const Section *section = geometry->thing.section;
    if (geometry->box && !geometry->triangles &&
        !(section && settings_find(section->settings, KEY_TRIANGLES)))
        tell(&geometry->thing, KEY_SOLID, geometry->box);
    else
        list->left_out += geometry->triangles || geometry->has_dropped_scene;
}

static void tell_changes(ChangeList *list, const Thing *thing)
{
    if (thing->kind == KIND_GEOMETRY)
        tell_shape(list, (const Geometry *)thing);
    bool has_value = thing->kind == KIND_PARAM && tell_value(thing);
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        const Setting *setting = thing->settings->pdata[i];
        KeyId key = setting->key;
        if (!key_is_in_scenes(key) || !key_belongs(key, thing->kind) ||
            (key == KEY_DEFAULT && has_value))
            continue;
        if (!tell_place(thing, setting) && !tell_direction(thing, setting))
            tell(thing, key, setting);
    }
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
