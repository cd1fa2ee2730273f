#include "protocol/schema/request.h"

#include <string.h>

#include "protocol/osc/pattern.h"
#include "protocol/schema/members.h"

enum { AT_DEPTH_MAX = 8 };

static const char OBJECTS[] = "/obj/";

// Copies the address's first part, and returns the rest, which is empty or begins with '/'.
static const char *split_first(const char *address, char first[NAME_LENGTH_MAX + 1])
{
    int kept = 0;
    while (*++address && *address != '/')
        if (kept < NAME_LENGTH_MAX)
            first[kept++] = *address;
    first[kept] = '\0';
    return address;
}

bool address_is_ours(const char *address)
{
    char first[NAME_LENGTH_MAX + 1];
    Kind kind;
    KeyId key;
    split_first(address, first);
    return schema_find_kind(first, false, &kind, NULL) ||
           schema_find_key(KIND_ROOT, first, false, &key, NULL);
}

bool address_yields(const char *address, Kind *kind)
{
    char first[NAME_LENGTH_MAX + 1];
    split_first(address, first);
    return schema_find_kind(first, false, kind, NULL) && KINDS[*kind].yields;
}

static bool find_key(Request *request, Kind kind, const char *text, KeyId *key, GError **error)
{
    if (!member_or_key_find(kind, text, false, key, error))
        return false;
    if (KEYS[*key].is_stem && !request->stranger)
        request->stranger = g_strdup(strchr(text, '/') + 1);
    return true;
}

// Where the key begins after a sound's name: at the last '/', or the one before for a member.
static const char *end_of_sound_name(const Request *request, const char *name)
{
    const char *last = strrchr(name, '/'), *member;
    const char *before = last ? memrchr(name, '/', last - name) : NULL;
    KeyId key;
    bool is_member =
        before && member_split(KIND_SOUND, before + 1, &key, &member) &&
        (request->prefers_member || (!pattern_has_wildcard(member) &&
                                     !schema_find_key(KIND_SOUND, member, false, &key, NULL)));
    return is_member ? before : last;
}

// A sound's name may hold '/'. Other names are one part.
static bool take_name(Request *request, const char **rest, GError **error)
{
    const char *kind = KINDS[request->kind].name;
    request->omits_name = KINDS[request->kind].has_main && (!**rest || !strchr(*rest + 1, '/'));
    if (request->omits_name)
        return (request->name = g_strdup(MAIN_NAME));
    if (!**rest)
        return refuse(error, "a name is missing, as in /%s/NAME/KEY", kind);
    const char *name = *rest + 1;
    const char *slash =
        request->kind == KIND_SOUND ? end_of_sound_name(request, name) : strchr(name, '/');
    *rest = slash ? slash : name + strlen(name);
    request->name = g_strndup(name, *rest - name);
    name_normalise(request->name);
    request->is_pattern = pattern_has_wildcard(request->name);
    return request->is_pattern ? pattern_check(request->name, error)
                               : name_check(request->name, request->kind == KIND_SOUND, error);
}

static bool take_key(Request *request, const char *rest, GError **error)
{
    const char *key = *rest ? rest + 1 : rest;
    if (pattern_has_wildcard(key)) {
        request->key_pattern = key;
        return pattern_check(key, error) &&
               (request->message->count == 0 ||
                refuse(error, "only a query may have a wildcard in its key"));
    }
    if (find_key(request, request->kind, key, &request->key, *key ? error : NULL))
        return true;
    const char *kind = KINDS[request->kind].name;
    return !*key &&
           refuse(error, "a key is missing, as in /%s%s/KEY; `earfield help %s` lists them", kind,
                  request->name && !request->omits_name ? "/NAME" : "", kind);
}

// /adm/obj/7/gain is the key obj/N/gain, of the object 7.
static bool take_object(Request *request, const char *name, GError **error)
{
    size_t length = strcspn(name, "/");
    request->object = g_strndup(name, length);
    name_normalise(request->object);
    g_autofree char *key = g_strconcat("obj/N", name + length, NULL);
    return (pattern_has_wildcard(request->object) ? pattern_check(request->object, error)
                                                  : name_check(request->object, false, error)) &&
           schema_find_key(KIND_ADM, key, false, &request->key, error);
}

static bool parse_address(Request *request, GError **error)
{
    const char *address = request->message->address;
    if (*address != '/')
        return refuse(error, "an address begins with '/', as /play does");
    for (const char *c = address; *c; c++)
        if (c[0] == '/' && c[1] == '/')
            return pattern_check(address, error);
    char first[NAME_LENGTH_MAX + 1];
    const char *rest = split_first(address, first);
    if (!schema_find_kind(first, false, &request->kind, NULL)) {
        if (!*first || pattern_has_wildcard(first))
            return refuse(error, "an address begins with one kind, as in /emitter/*/gain");
        if (!schema_find_key(KIND_ROOT, first, false, &request->key, NULL))
            return schema_find_kind(first, false, &request->kind, error);
        request->kind = KIND_ROOT;
        return !*rest || refuse(error, "nothing lies under /%s; the rest go as arguments", first);
    }
    if (request->kind == KIND_ADM && g_ascii_strncasecmp(rest, OBJECTS, strlen(OBJECTS)) == 0)
        return take_object(request, rest + strlen(OBJECTS), error);
    return (!kind_is_named(request->kind) || take_name(request, &rest, error)) &&
           take_key(request, rest, error);
}

// A word that is no key, straight after a list of names, was most likely meant for that list.
static bool blame_unquoted_list(const Request *request, GError **error)
{
    const GPtrArray *earlier = request->overrides;
    const Setting *last = earlier->len ? earlier->pdata[earlier->len - 1] : NULL;
    if (last && KEYS[last->key].type == TYPE_NAMES)
        g_prefix_error(error, "several %s go in one string, as in \"a b\"; ", KEYS[last->key].name);
    return false;
}

static bool take_override(Request *request, const Atom **atom, const Atom *end, ValueSource source,
                          GError **error)
{
    Kind kind = request->kind == KIND_AMBIENCE ? KIND_AMBIENCE : KIND_EMITTER;
    KeyId key = KEY_POSITION;
    double number;
    bool is_key = (*atom)->type == ATOM_TEXT && g_ascii_isalpha((*atom)->text[0]) &&
                  !atom_to_number(*atom, &number);
    if (is_key) {
        if (!find_key(request, kind, (*atom)++->text, &key, error))
            return blame_unquoted_list(request, error);
        bool is_property = KEYS[key].access == ACCESS_PROPERTY || KEYS[key].access == ACCESS_LIVE;
        if (key == KEY_SOUND || (!is_property && key != KEY_RESUME))
            return refuse(error, "\"%s\" cannot be given with a spawn", KEYS[key].name);
    } else if (kind == KIND_AMBIENCE || request->overrides->len) {
        char buffer[ATOM_TEXT_SIZE];
        return refuse(error, "%.80s stands where a key should; it takes %s",
                      atom_to_text(*atom, buffer), KEYS[request->key].arguments);
    }
    Setting *setting = setting_take(key, atom, end, source, error);
    if (!setting) {
        g_prefix_error(error, "%s: ", KEYS[key].name);
        return false;
    }
    g_ptr_array_add(request->overrides, setting);
    return true;
}

static bool parse_spawn(Request *request, ValueSource source, GError **error)
{
    const Message *message = request->message;
    if (request->is_pattern)
        return refuse(error, "a spawn takes one name, without wildcards");
    const Atom *atom = message->atoms, *end = message->count ? atom + message->count : atom;
    request->setting = setting_take(request->key, &atom, end, source, error);
    request->overrides = settings_new();
    while (request->setting && atom < end)
        if (!take_override(request, &atom, end, source, error))
            return false;
    return request->setting;
}

static bool check_access(const Request *request, GError **error)
{
    const Key *key = &KEYS[request->key];
    if (key->access == ACCESS_EVENT)
        return refuse(error, "only the server sends this; /server/subscribe asks for it");
    if (key->access == ACCESS_PRIVATE || (key->access == ACCESS_SCENE && request->message->count))
        return refuse(error, "\"%s\" is set in the scene only", key->name);
    if (key->access == ACCESS_READING && request->message->count)
        return refuse(error, "\"%s\" is read-only; send it without arguments", key->name);
    return true;
}

bool request_check_query(const char *address, GError **error)
{
    Request query;
    bool is_valid = request_parse(&query, &(Message){address}, FROM_MESSAGE, error);
    if (query.key < KEY_COUNT && KEYS[query.key].access == ACCESS_VERB) {
        g_clear_error(error);
        is_valid = refuse(error, "this is a verb, and has no value to get");
    }
    request_clear(&query);
    if (!is_valid)
        g_prefix_error(error, "%.255s: ", address);
    return is_valid;
}

static bool parse(Request *request, const Message *message, ValueSource source, int depth,
                  GError **error)
{
    request->message = message;
    if (!parse_address(request, error))
        return false;
    if (request->key_pattern)
        return true;
    if (!check_access(request, error))
        return false;
    if (message->count == 0 && key_is_readable(request->key))
        return true;
    if (KEYS[request->key].type == TYPE_SPAWN)
        return parse_spawn(request, source, error);
    request->setting = setting_parse(request->key, message->atoms, message->count, source, error);
    if (request->setting && request->key == KEY_GET)
        return request_check_query(request->setting->words[0], error);
    if (!request->setting || request->key != KEY_AT)
        return request->setting;

    // A mistake is reported now, not when its time comes.
    if (depth == AT_DEPTH_MAX)
        return refuse(error, "/at may be nested at most %d deep", AT_DEPTH_MAX);
    Request later = {0};
    bool is_valid = parse(&later, request->setting->message, source, depth + 1, error);
    request_clear(&later);
    if (!is_valid)
        g_prefix_error(error, "%.255s: ", request->setting->message->address);
    return is_valid;
}

bool request_parse(Request *request, const Message *message, ValueSource source, GError **error)
{
    *request = (Request){0};
    return parse(request, message, source, 0, error);
}

bool request_may_be_member(const Request *request, KeyId *stem)
{
    const char *last =
        request->kind == KIND_SOUND && request->name ? strrchr(request->name, '/') : NULL;
    g_autofree char *text = last ? g_strconcat(last + 1, "/", NULL) : NULL;
    return text && member_split(KIND_SOUND, text, stem, &last);
}

bool request_parse_as_member(Request *request, const Message *message, ValueSource source,
                             GError **error)
{
    *request = (Request){.prefers_member = true};
    return parse(request, message, source, 0, error);
}

const char *request_member(const Request *request, KeyId key)
{
    return KEYS[key].is_stem ? request->stranger : KEYS[key].member;
}

void request_clear(Request *request)
{
    if (!request->borrows_names) {
        g_clear_pointer(&request->name, g_free);
        g_clear_pointer(&request->object, g_free);
    }
    g_clear_pointer(&request->stranger, g_free);
    g_clear_pointer(&request->setting, setting_unref);
    g_clear_pointer(&request->overrides, g_ptr_array_unref);
}
