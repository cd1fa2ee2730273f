#include "clients/ctl/web/method.h"

#include <string.h>

#include "clients/ctl/web/json.h"

// A bound this large in the schema stands for none, and would make a useless slider.
static const double BOUNDLESS = 1e6;

// OSC's impulse, which carries no value.
static const char BUTTON_TAG[] = "I";

// The proposal's names for the schema's units.
static const char *const UNITS[][2] = {
    {"s", "time.second"},        {"Hz", "time.hz"},    {"beats a minute", "time.bpm"},
    {"degrees", "angle.degree"}, {"dB", "gain.db"},    {"dBFS", "gain.db"},
    {"dBTP", "gain.db"},         {"m/s", "speed.m/s"},
};

bool method_exists(KeyId key)
{
    return KEYS[key].access != ACCESS_PRIVATE && KEYS[key].access != ACCESS_EVENT &&
           !strchr(KEYS[key].name, '/');
}

static int access_of(KeyId key)
{
    Access access = KEYS[key].access;
    bool is_writable = access != ACCESS_SCENE && access != ACCESS_READING;
    return (key_is_readable(key) ? MAY_READ : 0) | (is_writable ? MAY_WRITE : 0);
}

static char number_tag(const Key *key)
{
    return key->type == TYPE_INTEGER || key->type == TYPE_BOOLEAN ? 'i' : 'f';
}

static char *usual_tags(const Key *key)
{
    switch (key->type) {
    case TYPE_NOTHING:
    case TYPE_BUTTON:
        return g_strdup(BUTTON_TAG);
    case TYPE_NUMBERS:
        return g_strnfill(key->most <= 3 ? key->most : key->fewest, 'f');
    case TYPE_INTEGER:
    case TYPE_BOOLEAN:
        return g_strnfill(1, number_tag(key));
    case TYPE_AT:
        return g_strdup("fs");
    default:
        return g_strdup("s");
    }
}

// Lists vary in length, so a value decides its own type.
static char *tags_of(const Key *key, const Message *value)
{
    if (!value)
        return usual_tags(key);
    char *tags = g_strnfill(value->count, number_tag(key));
    for (int i = 0; i < value->count; i++)
        if (value->atoms[i].type == ATOM_TEXT)
            tags[i] = 's';
    return tags;
}

static json_t *span(double min, double max)
{
    json_t *range = json_object();
    if (min < max && min > -BOUNDLESS)
        json_object_set_new(range, "MIN", json_real(min));
    if (min < max && max < BOUNDLESS)
        json_object_set_new(range, "MAX", json_real(max));
    return range;
}

// NULL if it has none.
static const Message *given(const Entry *entry, KeyId key)
{
    const Message *reply = entry_reply(entry, key);
    return reply && reply->count ? reply : NULL;
}

// A fader needs two ends, though a parameter without a range takes any value.
static json_t *param_range(const Entry *param)
{
    const Message *range = given(param, KEY_RANGE), *choices = given(param, KEY_CHOICES);
    if (range)
        return span(reply_number(range, 0), reply_number(range, 1));
    double value = given(param, KEY_VALUE) ? reply_number(given(param, KEY_VALUE), 0) : 0;
    return span(MIN(value, 0), MAX(value, choices ? MAX(choices->count - 1, 1) : 1));
}

static json_t *range_of(KeyId id, const Entry *entry)
{
    const Key *key = &KEYS[id];
    if (key->choices) {
        json_t *choices = json_array();
        for (const char *const *choice = key->choices; *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        return json_pack("{so}", "VALS", choices);
    }
    if (id == KEY_VALUE)
        return param_range(entry);
    return key->type == TYPE_BOOLEAN || id == KEY_SHARE ? span(0, 1) : span(key->min, key->max);
}

static const char *clip_mode(const json_t *range)
{
    bool has_min = json_object_get(range, "MIN"), has_max = json_object_get(range, "MAX");
    return has_min ? (has_max ? "both" : "low") : (has_max ? "high" : "none");
}

static const char *unit_of(const Key *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (!g_strcmp0(key->unit, UNITS[i][0]))
            return UNITS[i][1];
    return NULL;
}

// Sets an attribute that has an item for each argument. It takes the item.
static void set_for_each(json_t *node, const char *attribute, size_t count, json_t *item)
{
    json_t *items = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(items, item);
    json_decref(item);
    json_object_set_new(node, attribute, items);
}

static void describe_arguments(json_t *node, KeyId key, const Entry *entry, size_t count)
{
    json_auto_t *range = range_of(key, entry);
    if (json_object_size(range))
        set_for_each(node, "RANGE", count, json_incref(range));
    bool is_held = key == KEY_VALUE ? given(entry, KEY_RANGE) != NULL : !KEYS[key].choices;
    if (json_object_size(range) && (access_of(key) & MAY_WRITE) && is_held)
        set_for_each(node, "CLIPMODE", count, json_string(clip_mode(range)));
    if (unit_of(&KEYS[key]))
        set_for_each(node, "UNIT", count, json_string(unit_of(&KEYS[key])));
    // The schema has one range for a key, and these two have an argument of another kind.
    if (key == KEY_CONE)
        json_array_set_new(json_object_get(node, "RANGE"), 2, span(0, 1));
    if (key == KEY_AT) {
        json_array_set_new(json_object_get(node, "RANGE"), 1, json_object());
        json_array_set_new(json_object_get(node, "CLIPMODE"), 1, json_string("none"));
    }
}

void method_describe(json_t *node, KeyId key, const Entry *entry, const Message *reply)
{
    // A point that reads "none" is still set by numbers, and a control for it must take those.
    bool is_word = reply && reply->count && KEYS[key].word && reply->atoms[0].type == ATOM_TEXT;
    const Message *value = reply && reply->count && !(is_word && KEYS[key].most > 1) ? reply : NULL;
    g_autofree char *tags = tags_of(&KEYS[key], value);
    json_object_set_new(node, "DESCRIPTION", json_string(KEYS[key].help));
    json_object_set_new(node, "ACCESS", json_integer(access_of(key)));
    json_object_set_new(node, "TYPE", json_string(tags));
    if (strcmp(tags, BUTTON_TAG) != 0)
        describe_arguments(node, key, entry, strlen(tags));
    if (!value)
        return;
    json_t *items = message_to_json(value);
    json_array_remove(items, 0);
    json_object_set_new(node, "VALUE", items);
}
