#include "protocol/schema/members.h"

#include <pthread.h>
#include <string.h>

#include "protocol/osc/pattern.h"
#include "protocol/text/name.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *members[KEY_COUNT]; // of each stem, by name

static int stem_length(KeyId key)
{
    return (int)strcspn(KEYS[key].name, "/");
}

bool member_split(Kind kind, const char *text, KeyId *stem, const char **name)
{
    const char *slash = strchr(text, '/');
    for (KeyId key = 0; slash && key < KEY_COUNT; key++) {
        if (KEYS[key].is_stem && key_belongs(key, kind) &&
            g_ascii_strncasecmp(text, KEYS[key].name, stem_length(key) + 1) == 0) {
            *stem = key;
            *name = slash + 1;
            return true;
        }
    }
    return false;
}

static KeyId look_up(KeyId stem, const char *name)
{
    // The name of a thing has no case, but a plug-in's symbol has.
    if (!members[stem])
        members[stem] =
            KEYS[stem].member_of ? name_table_new(NULL) : g_hash_table_new(g_str_hash, g_str_equal);
    return GPOINTER_TO_INT(g_hash_table_lookup(members[stem], name));
}

KeyId member_find(KeyId stem, const char *name)
{
    pthread_mutex_lock(&lock);
    KeyId key = look_up(stem, name);
    pthread_mutex_unlock(&lock);
    return key ? key : stem;
}

static bool declare(KeyId stem, const char *name, KeyId *key, GError **error)
{
    *key = look_up(stem, name);
    if (*key)
        return true;
    Key *row = schema_add_row(key);
    if (!row)
        return refuse(error,
                      "over %d buses, parameters and plug-in ports have been named since the start",
                      MEMBERS_MAX);
    *row = KEYS[stem];
    row->name = g_strdup_printf("%.*s/%s", stem_length(stem), KEYS[stem].name, name);
    row->member = row->name + stem_length(stem) + 1;
    row->stem = stem;
    row->is_stem = false;
    g_hash_table_insert(members[stem], (gpointer)row->member, GINT_TO_POINTER(*key));
    return true;
}

bool member_declare(KeyId stem, const char *name, KeyId *key, GError **error)
{
    pthread_mutex_lock(&lock);
    bool is_declared = declare(stem, name, key, error);
    pthread_mutex_unlock(&lock);
    return is_declared;
}

bool member_or_key_find(Kind kind, const char *text, bool is_scene, KeyId *key, GError **error)
{
    KeyId stem;
    const char *typed;
    if (!member_split(kind, text, &stem, &typed))
        return schema_find_key(kind, text, is_scene, key, error);
    g_autofree char *name = g_strdup(typed);
    name_normalise(name);
    if (!name_check(name, false, error))
        return false;
    *key = member_find(stem, name);
    return !is_scene || member_declare(stem, name, key, error);
}

bool member_matches(KeyId key, const char *pattern)
{
    g_autofree char *stem = g_strndup(KEYS[key].name, stem_length(key));
    return pattern_matches(pattern, KEYS[key].name) || pattern_matches(pattern, stem);
}
