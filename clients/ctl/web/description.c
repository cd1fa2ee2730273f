#include "clients/ctl/web/description.h"

#include "clients/ctl/web/json.h"
#include "protocol/schema/schema.h"

static const char *const ACCESSES[ACCESS_EVENT + 1] = {
    [ACCESS_PROPERTY] = "property", [ACCESS_LIVE] = "property", [ACCESS_SCENE] = "scene",
    [ACCESS_READING] = "reading",   [ACCESS_VERB] = "verb",
};

static const char *const TYPES[TYPE_ANYTHING + 1] = {
    [TYPE_NOTHING] = "nothing", [TYPE_BUTTON] = "nothing",  [TYPE_NUMBERS] = "numbers",
    [TYPE_INTEGER] = "numbers", [TYPE_BOOLEAN] = "boolean", [TYPE_CHOICE] = "choice",
    [TYPE_POINTS] = "points",
};

static json_t *describe_key(KeyId id)
{
    const Key *key = &KEYS[id];
    g_autofree char *usage = schema_usage(id, true);
    json_t *choices = key->choices ? json_array() : NULL;
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    return json_pack("{ss ss ss ss ss ss sf sf si sb sb ss* ss* ss* so*}", "name", key->name,
                     "family", KEYS[key_family(id)].name, "access", ACCESSES[key->access], "type",
                     TYPES[key->type] ? TYPES[key->type] : "other", "usage", usage, "help",
                     key->help, "min", key->min, "max", key->max, "most", key->most, "glides",
                     key->timing != TIMING_NONE, "isStem", key->is_stem, "unit", key->unit, "word",
                     key->word, "initial", key->initial, "choices", choices);
}

Outcome serve_description(const Call *call)
{
    json_t *kinds = json_object();
    for (Kind kind = KIND_ROOT + 1; kind < KIND_COUNT; kind++) {
        json_t *keys = json_array();
        for (KeyId key = 0; key < KEY_COUNT; key++)
            if (key_is_offered(key, kind) && ACCESSES[KEYS[key].access])
                json_array_append_new(keys, describe_key(key));
        json_object_set_new(kinds, KINDS[kind].name,
                            json_pack("{sbso}", "isNamed", kind_is_named(kind), "keys", keys));
    }
    const char *scene = call->site->scene;
    return answer_json(
        call, json_pack("{soso?}", "kinds", kinds, "scene", scene ? text_to_json(scene) : NULL));
}
