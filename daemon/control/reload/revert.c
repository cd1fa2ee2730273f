#include "daemon/control/reload/revert.h"

#include "daemon/control/desk/loops.h"
#include "daemon/control/reload/edit.h"
#include "daemon/control/reload/saving.h"
#include "daemon/control/things/properties.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/members.h"

bool revert_check(const Tree *tree, const char *address, GError **error)
{
    Request request;
    bool is_valid = scene_parse_request(tree->scene, &request, &(Message){address}, error);
    Access access = KEYS[request.key].access;
    if (is_valid && !request.key_pattern && access != ACCESS_PROPERTY && access != ACCESS_LIVE)
        is_valid = refuse(error, "no message can have given %s a value", address);
    request_clear(&request);
    return is_valid;
}

static bool is_meant(const Thing *thing, const Request *request, KeyId key)
{
    // What a message has started has no other sound to go back to.
    if (key == KEY_SOUND && !thing->section)
        return false;
    if (!request->key_pattern)
        return key_family(key) == key_family(request->key);
    return KEYS[key].member ? member_matches(key, request->key_pattern)
                            : pattern_matches(request->key_pattern, KEYS[key].name);
}

// Applying one key may store or forget others, so the keys are gathered first.
static void revert_thing(Thing *thing, const Request *request)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(KeyId));
    // A geometry keeps its shape apart from its settings.
    if (thing->kind == KIND_GEOMETRY && thing->section && is_meant(thing, request, KEY_SOLID))
        g_array_append_vals(keys, &(KeyId){KEY_SOLID}, 1);
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        KeyId key = ((const Setting *)thing->settings->pdata[i])->key;
        if (is_meant(thing, request, key))
            g_array_append_val(keys, key);
    }
    for (guint i = 0; i < keys->len; i++) {
        saving_note_revert(thing, g_array_index(keys, KeyId, i));
        property_pin(thing, g_array_index(keys, KeyId, i));
        thing_forget(thing, g_array_index(keys, KeyId, i));
    }
    for (guint i = 0; i < keys->len; i++)
        property_apply(thing, g_array_index(keys, KeyId, i), EDIT_PACE);
}

void revert(Tree *tree, const char *address)
{
    Request request;
    Message query = {address};
    scene_parse_request(tree->scene, &request, &query, NULL);
    if (request.is_pattern && things_find(tree, request.kind, request.name))
        request.is_pattern = false; // a file's name may hold what looks like a wildcard
    FOR_EACH_MATCH (thing, tree, &request)
        revert_thing(thing, &request);
    if (request.kind == KIND_BUS || request.kind == KIND_EFFECT)
        loops_undo(tree);
    request_clear(&request);
}
