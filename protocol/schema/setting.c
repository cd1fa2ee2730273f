#include "protocol/schema/setting.h"

#include <math.h>
#include <string.h>

Setting *setting_of_numbers(KeyId key, const double *numbers, int count)
{
    Setting *setting = g_malloc(sizeof(Setting) + count * sizeof(double));
    *setting = (Setting){.key = key, .seconds = NO_SECONDS, .count = count, .holders = 1};
    for (int i = 0; i < count; i++)
        setting->numbers[i] = numbers[i];
    return setting;
}

Setting *setting_of_word(KeyId key, const char *word)
{
    Setting *setting = setting_of_numbers(key, NULL, 0);
    setting->words = g_new0(char *, 2);
    setting->words[0] = g_strdup(word);
    setting->count = 1;
    return setting;
}

Setting *setting_ref(const Setting *setting)
{
    Setting *shared = (Setting *)setting;
    atomic_fetch_add_explicit(&shared->holders, 1, memory_order_relaxed);
    return shared;
}

// Every message makes a setting and frees one, so the last holder is spared an atomic write.
void setting_unref(Setting *setting)
{
    if (atomic_load_explicit(&setting->holders, memory_order_acquire) > 1 &&
        atomic_fetch_sub_explicit(&setting->holders, 1, memory_order_acq_rel) > 1)
        return;
    g_clear_pointer(&setting->words, g_strfreev);
    g_clear_pointer(&setting->choice, g_free);
    g_clear_pointer(&setting->message, g_free);
    g_free(setting);
}

// For messages from a scene, whose atoms are all text.
static bool message_equal(const Message *a, const Message *b)
{
    if (a->count != b->count || strcmp(a->address, b->address) != 0)
        return false;
    for (int i = 0; i < a->count; i++)
        if (strcmp(a->atoms[i].text, b->atoms[i].text) != 0)
            return false;
    return true;
}

bool setting_equal(const Setting *a, const Setting *b)
{
    if (!a || !b || a->key != b->key || a->count != b->count)
        return a == b;
    if (KEYS[a->key].type == TYPE_MESSAGE)
        return message_equal(a->message, b->message);
    for (int i = 0; i < a->count; i++)
        if (a->words ? strcmp(a->words[i], b->words[i]) != 0 : a->numbers[i] != b->numbers[i])
            return false;
    return true;
}

static Atom atom_at(const Setting *setting, int index, AtomType real_type)
{
    if (setting->words)
        return TEXT_ATOM(setting->words[index]);
    const Key *key = &KEYS[setting->key];
    double number = setting->numbers[index];
    if (key->type == TYPE_CHOICE)
        return TEXT_ATOM(key->choices[(int)number]);
    if (key->type == TYPE_POINTS && index % 3 == 2)
        return TEXT_ATOM(POINT_SHAPES[(int)number]);
    if (key->word && setting->count == 1 && number == THE_WORD)
        return TEXT_ATOM(key->word);
    if (key->type == TYPE_INTEGER || key->type == TYPE_BOOLEAN)
        return INTEGER_ATOM((int64_t)number);
    return real_type == ATOM_FLOAT ? FLOAT_ATOM(number) : DOUBLE_ATOM(number);
}

void setting_append_atoms(const Setting *setting, AtomType real_type, GArray *atoms)
{
    for (int i = 0; i < setting->count; i++) {
        Atom atom = atom_at(setting, i, real_type);
        g_array_append_val(atoms, atom);
    }
    if (setting->words && setting->count == 0)
        g_array_append_vals(atoms, &TEXT_ATOM(""), 1);
}

// Most numbers arrived as floats, and 0.3 reads better than 0.30000001192092896. A place keeps
// every digit, as a float's shortest spelling can be off by a lot far from the origin.
AtomType setting_real_type(const Setting *setting)
{
    bool are_floats = !setting->words;
    for (int i = 0; i < setting->count && are_floats; i++)
        are_floats =
            (float)setting->numbers[i] == setting->numbers[i] && fabs(setting->numbers[i]) < 1024;
    return are_floats ? ATOM_FLOAT : ATOM_DOUBLE;
}

char *setting_to_text(const Setting *setting)
{
    const Key *key = &KEYS[setting->key];
    if (key->type == TYPE_BOOLEAN)
        return g_strdup(setting->numbers[0] ? "yes" : "no");
    // A gain that came as decibels has more digits than the engine keeps.
    AtomType real_type = setting->key == KEY_GAIN ? ATOM_FLOAT : setting_real_type(setting);
    bool is_in_threes = key->arguments && strchr(key->arguments, ',');
    GString *text = g_string_new(NULL);
    for (int i = 0; i < setting->count; i++) {
        if (key->type == TYPE_POINTS && i % 3 == 2 && setting->numbers[i] == POINT_LINEAR)
            continue;
        char buffer[ATOM_TEXT_SIZE];
        Atom atom = atom_at(setting, i, real_type);
        if (i > 0)
            g_string_append(text, is_in_threes && i % 3 == 0 ? ", " : " ");
        g_string_append(text, atom_to_text(&atom, buffer));
    }
    return g_string_free(text, FALSE);
}

void key_filter_add(KeyFilter *filter, KeyId key)
{
    const KeyId both[] = {key, key_family(key)};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        filter->bits[both[i] / 64 % G_N_ELEMENTS(filter->bits)] |= UINT64_C(1) << both[i] % 64;
}

bool setting_is_alike(const Setting *a, const Setting *b)
{
    static const double SILENT_GAIN = 1.5849e-5, SAME_RATIO = 1e-5;
    if (!a || !b || a->key != b->key)
        return false;
    if (a->key == KEY_GAIN)
        return fabs(fmax(a->numbers[0], SILENT_GAIN) / fmax(b->numbers[0], SILENT_GAIN) - 1) <
               SAME_RATIO;
    g_autofree char *first = setting_to_text(a), *second = setting_to_text(b);
    return g_str_equal(first, second);
}

GPtrArray *settings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)setting_unref);
}

const Setting *settings_find(const GPtrArray *settings, KeyId key)
{
    for (guint i = 0; settings && i < settings->len; i++) {
        const Setting *setting = settings->pdata[i];
        if (setting->key == key)
            return setting;
    }
    return NULL;
}

const Setting *settings_find_family(const GPtrArray *settings, KeyId key)
{
    for (guint i = 0; settings && i < settings->len; i++) {
        const Setting *setting = settings->pdata[i];
        if (setting->key == key || key_family(setting->key) == key_family(key))
            return setting;
    }
    return NULL;
}
