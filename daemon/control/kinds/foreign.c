#include "daemon/control/kinds/foreign.h"

#include "daemon/control/things/values.h"

enum { LOGGED_MAX = 64 };

typedef struct Foreign {
    GHashTable *params;  // an address, to those that it feeds
    GHashTable *devices; // the first parts of those addresses
    GHashTable *ignored; // the addresses that the log has been told of
    GHashTable *fed;     // the set of those parameters
} Foreign;

void foreign_forget(Tree *tree)
{
    Foreign *foreign = g_steal_pointer(&tree->foreign);
    if (!foreign)
        return;
    g_hash_table_unref(foreign->params);
    g_hash_table_unref(foreign->devices);
    g_hash_table_unref(foreign->ignored);
    g_hash_table_unref(foreign->fed);
    g_free(foreign);
}

bool foreign_has(const Thing *param)
{
    return param->tree->foreign && g_hash_table_contains(param->tree->foreign->fed, param);
}

static char *device_of(const char *address)
{
    return g_strndup(address, *address ? 1 + strcspn(address + 1, "/") : 0);
}

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(name_hash_func, name_equal_func, g_free, free_value);
}

static const Foreign *index_of(Tree *tree)
{
    if (tree->foreign)
        return tree->foreign;
    Foreign *foreign = tree->foreign = g_new(Foreign, 1);
    *foreign = (Foreign){table_new((GDestroyNotify)g_ptr_array_unref), table_new(NULL),
                         table_new(NULL), g_hash_table_new(NULL, NULL)};
    FOR_EACH_THING (Thing, param, tree, KIND_PARAM) {
        const Setting *setting = thing_given(param, KEY_ADDRESS);
        if (!setting)
            continue;
        const char *address = setting->words[0];
        if (!g_hash_table_contains(foreign->params, address))
            g_hash_table_insert(foreign->params, g_strdup(address), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(foreign->params, address), param);
        g_hash_table_add(foreign->devices, device_of(address));
        g_hash_table_add(foreign->fed, param);
    }
    return foreign;
}

bool foreign_is_expected(Tree *tree)
{
    return g_hash_table_size(index_of(tree)->params) > 0;
}

const GPtrArray *foreign_params(Tree *tree, const char *address)
{
    return g_hash_table_lookup(index_of(tree)->params, address);
}

bool foreign_may_be(const Tree *tree, const char *address)
{
    Kind kind;
    if (!address_yields(address, &kind))
        return !address_is_ours(address);
    const GPtrArray *sections = tree->scene->sections[kind];
    return sections->len == 0 || ((const Section *)sections->pdata[0])->line == 0;
}

bool foreign_ignores(Tree *tree, const char *address)
{
    const Foreign *foreign = index_of(tree);
    g_autofree char *device = device_of(address);
    if (!g_hash_table_contains(foreign->devices, device) || !foreign_may_be(tree, address))
        return false;
    if (g_hash_table_size(foreign->ignored) < LOGGED_MAX &&
        g_hash_table_add(foreign->ignored, g_strndup(address, NAME_LENGTH_MAX)))
        replies_log(&tree->replies, false, "%.255s is no parameter's `address`, so it is ignored",
                    address);
    return true;
}

static bool has_id(const Message *message, const Setting *id)
{
    char buffer[ATOM_TEXT_SIZE];
    g_autofree char *sent = g_strdup(message->count ? atom_to_text(message->atoms, buffer) : "");
    name_normalise(sent);
    return name_equal(id->words[0], sent);
}

// A label may look like a number, so text counts only where all is text, as in a score.
static int find_number(const Message *message, int first)
{
    for (int i = first; i < message->count; i++)
        if (message->atoms[i].type != ATOM_TEXT)
            return i;
    double number;
    while (first < message->count - 1 && !atom_to_number(&message->atoms[first], &number))
        first++;
    return first;
}

Message *foreign_translate(const Thing *param, const Message *message, GError **error)
{
    const Setting *id = thing_given(param, KEY_ID);
    if (id && !has_id(message, id))
        return NULL;
    int argument = (int)thing_number(param, KEY_ARGUMENT);
    int index = argument ? argument - 1 : find_number(message, id != NULL);
    double number;
    if (index >= message->count ||
        (!atom_to_number(&message->atoms[index], &number) && !thing_own(param, KEY_CHOICES))) {
        (void)refuse(error,
                     "this address feeds the parameter \"%s\", which needs a number as argument %d",
                     param->name, index + 1);
        return NULL;
    }
    g_autofree char *address = g_strconcat("/param/", param->name, NULL);
    return message_copy(&MESSAGE(address, message->atoms[index]));
}
