#include "clients/ctl/web/census.h"

#include "clients/ctl/web/json.h"
#include "protocol/text/name.h"

// As deep as the server looks.
enum { SOUND_FOLDERS_MAX = 16 };

// The first in the schema is a plain property wherever the kind has one, which the server can
// answer without its audio thread.
static KeyId roll_call_key(Kind kind)
{
    KeyId key = 0;
    while (key < KEY_COUNT && !(key_is_offered(key, kind) && key_is_readable(key)))
        key++;
    return key;
}

static void queue_query(Connection *connection, Kind kind, const char *name, KeyId key)
{
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, kind, name, key);
    connection_queue(connection, TIMETAG_NOW, &(Message){.address = address->str}, NULL);
}

void census_queue(Connection *connection, Kind kind, const char *only)
{
    KeyId key = roll_call_key(kind);
    if (key == KEY_COUNT)
        return;
    // A wildcard never crosses the '/' in a sound's name.
    g_autoptr(GString) pattern = g_string_new("*");
    for (int depth = 0; kind == KIND_SOUND && depth < SOUND_FOLDERS_MAX; depth++)
        queue_query(connection, kind, g_string_append(pattern, "/*")->str, key);
    // To name a tag or a parameter would create it, and an unknown name counts as an error. A
    // pattern does neither, and empty braces make one.
    bool is_narrowed = only && kind != KIND_SOUND && name_check(only, false, NULL);
    g_autofree char *narrowed = is_narrowed ? g_strconcat(only, "{}", NULL) : g_strdup("*");
    queue_query(connection, kind, narrowed, key);
}

static json_t *names_of(const Snapshot *snapshot, Kind kind)
{
    json_t *names = json_array();
    const GPtrArray *entries = snapshot_entries(snapshot, kind);
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(names, text_to_json(((const Entry *)entries->pdata[i])->name));
    return names;
}

Outcome serve_names(const Call *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Snapshot) snapshot = snapshot_new();
    Connection *connection = call_connect(call, &error);
    if (!connection)
        return answer_unreachable(call, error);
    census_queue(connection, KIND_SOUND, NULL);
    census_queue(connection, KIND_CUE, NULL);
    if (!connection_sync(connection, snapshot_take, snapshot, &error))
        return answer_unreachable(call, error);
    return answer_json(call, json_pack("{soso}", "sounds", names_of(snapshot, KIND_SOUND), "cues",
                                       names_of(snapshot, KIND_CUE)));
}
