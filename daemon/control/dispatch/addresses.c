#include "daemon/control/dispatch/addresses.h"

enum { KNOWN_MAX = 65536 };

typedef struct {
    const char *name, *object; // in `texts`, or NULL
    Kind kind;
    KeyId key;
    uint32_t slot; // where its thing last was: only a guess
    bool omits_name;
    char texts[]; // the address first
} Known;

// Eight bytes at a time, where g_str_hash() takes one.
static guint hash_address(gconstpointer address)
{
    static const uint64_t GOLDEN = UINT64_C(0x9E3779B97F4A7C15);
    size_t length = strlen(address);
    uint64_t hash = length, word;
    if (length < sizeof word)
        return g_str_hash(address);
    for (size_t at = 0; at < length; at += sizeof word) {
        memcpy(&word, (const char *)address + MIN(at, length - sizeof word), sizeof word);
        hash = ((hash ^ hash >> 32) + word) * GOLDEN;
    }
    return hash >> 32;
}

static void free_known(gpointer address)
{
    g_free((char *)address - offsetof(Known, texts));
}

GHashTable *addresses_new(void)
{
    return g_hash_table_new_full(hash_address, g_str_equal, free_known, NULL);
}

void addresses_tidy(Tree *tree)
{
    if (g_hash_table_size(tree->addresses) == KNOWN_MAX)
        g_hash_table_remove_all(tree->addresses);
}

// What a sound's address or an undeclared member means depends on the scene.
static bool is_worth_remembering(const Request *request)
{
    return request->setting && KEYS[request->key].type == TYPE_NUMBERS && !request->is_pattern &&
           request->kind != KIND_SOUND && !request->stranger;
}

static void remember(Tree *tree, const Request *request)
{
    const char *address = request->message->address;
    const char *name = request->name ? request->name : "";
    const char *object = request->object ? request->object : "";
    Known *known = g_malloc(sizeof *known + strlen(address) + strlen(name) + strlen(object) + 3);
    *known = (Known){.kind = request->kind, .key = request->key, .omits_name = request->omits_name};
    char *own_name = g_stpcpy(known->texts, address) + 1;
    char *own_object = g_stpcpy(own_name, name) + 1;
    g_stpcpy(own_object, object);
    known->name = request->name ? own_name : NULL;
    known->object = request->object ? own_object : NULL;
    g_hash_table_add(tree->addresses, known->texts);
}

static Thing *find_named(const Tree *tree, Known *known)
{
    const GPtrArray *slots = tree->registries[known->kind].by_slot;
    Thing *thing = known->slot < slots->len ? slots->pdata[known->slot] : NULL;
    if (thing && thing->kind == known->kind && thing->name && thing_is_present(thing) &&
        strcmp(thing->name, known->name) == 0)
        return thing;
    thing = things_find(tree, known->kind, known->name);
    known->slot = thing ? thing->slot : 0;
    return thing;
}

bool addresses_parse(Tree *tree, Request *request, const Message *message, Thing **named,
                     GError **error)
{
    char *texts = g_hash_table_lookup(tree->addresses, message->address);
    *named = NULL;
    if (texts && message->count) {
        Known *known = (Known *)(texts - offsetof(Known, texts));
        *request = (Request){message,
                             known->kind,
                             known->key,
                             (char *)known->name,
                             .omits_name = known->omits_name,
                             .borrows_names = true,
                             .object = (char *)known->object};
        request->setting =
            setting_parse(known->key, message->atoms, message->count, FROM_MESSAGE, error);
        *named = known->name ? find_named(tree, known) : NULL;
        return request->setting;
    }
    bool is_valid = scene_parse_request(tree->scene, request, message, error);
    if (is_valid && is_worth_remembering(request) && g_hash_table_size(tree->addresses) < KNOWN_MAX)
        remember(tree, request);
    return is_valid;
}
