#include "daemon/control/state.h"

enum { LOGGED_MAX = 64 };

void foreign_clear(Foreign *foreign)
{
    g_clear_pointer(&foreign->params, g_hash_table_unref);
    g_clear_pointer(&foreign->devices, g_hash_table_unref);
    g_clear_pointer(&foreign->ignored, g_hash_table_unref);
}

static char *device_of(const char *address)
{
    return g_strndup(address, *address ? 1 + strcspn(address + 1, "/") : 0);
}

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(name_hash_func, name_equal_func, g_free, free_value);
}

static const Foreign *index_of(Control *control)
{
    Foreign *foreign = &control->foreign;
    if (foreign->params)
        return foreign;
    *foreign =
        (Foreign){table_new((GDestroyNotify)g_ptr_array_unref), table_new(NULL), table_new(NULL)};
    FOR_EACH_THING (Thing, param, control, KIND_PARAM) {
        const Setting *setting = thing_given(param, KEY_ADDRESS);
        if (!setting)
            continue;
        const char *address = setting->words[0];
        if (!g_hash_table_contains(foreign->params, address))
            g_hash_table_insert(foreign->params, g_strdup(address), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(foreign->params, address), param);
        g_hash_table_add(foreign->devices, device_of(address));
    }
    return foreign;
}

const GPtrArray *foreign_params(Control *control, const char *address)
{
    GHashTable *params = index_of(control)->params;
    return g_hash_table_size(params) ? g_hash_table_lookup(params, address) : NULL;
}

bool foreign_ignores(Control *control, const char *address)
{
    const Foreign *foreign = index_of(control);
    if (g_hash_table_size(foreign->devices) == 0)
        return false;
    g_autofree char *device = device_of(address);
    if (!g_hash_table_contains(foreign->devices, device) || address_is_ours(address))
        return false;
    if (g_hash_table_size(foreign->ignored) < LOGGED_MAX &&
        g_hash_table_add(foreign->ignored, g_strndup(address, NAME_LENGTH_MAX)))
        control_log(control, false, "%.255s is no parameter's `address`, so it is ignored",
                    address);
    return true;
}

bool foreign_is_for(const Thing *param, const Message *message)
{
    const Setting *id = thing_given(param, KEY_ID);
    if (!id || message->count == 0)
        return !id;
    char buffer[ATOM_TEXT_SIZE];
    g_autofree char *sent = g_strdup(atom_to_text(message->atoms, buffer));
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

Message *foreign_translate(const Control *control, const Thing *param, const Message *message,
                           GError **error)
{
    int argument = (int)thing_number(control, param, KEY_ARGUMENT, 0);
    int index = argument ? argument - 1 : find_number(message, thing_given(param, KEY_ID) != NULL);
    double number;
    if (index >= message->count || !atom_to_number(&message->atoms[index], &number)) {
        (void)refuse(error,
                     "this address feeds the parameter \"%s\", which needs a number as argument %d",
                     param->name, index + 1);
        return NULL;
    }
    g_autofree char *address = g_strconcat("/param/", param->name, NULL);
    return message_copy(&MESSAGE(address, message->atoms[index]));
}
