#include "daemon/control/desk/sends.h"

#include "daemon/control/things/properties.h"

static bool is_open(const Thing *thing, const Glide *gain)
{
    return gain->to > 0 || thing->tree->timeline.now < gain->end;
}

int sends_list(const Thing *thing, Send sends[SENDS_EACH_MAX])
{
    g_autoptr(GArray) keys = property_members(thing, true);
    int count = 0;
    for (guint i = 0; keys && i < keys->len; i++) {
        KeyId key = g_array_index(keys, KeyId, i);
        if (key_stem(key) != KEY_SEND)
            continue;
        const Thing *bus = things_find(thing->tree, KIND_BUS, KEYS[key].member);
        Glide gain = property_as_glide(thing, key);
        if (!bus || !is_open(thing, &gain))
            continue;
        if (count < SENDS_EACH_MAX)
            sends[count++] = (Send){bus->slot, gain};
        else
            replies_log(&thing->tree->replies, true,
                        "%s is left out: with those of its sound, "
                        "an emitter may have %d sends",
                        KEYS[key].name, SENDS_EACH_MAX);
    }
    return count;
}

static bool refuse_excess(GError **error)
{
    return refuse(error, "there may be at most %d sends from each; set another to 0 first",
                  SENDS_EACH_MAX);
}

bool sends_check_room(const Thing *thing, const Setting *send, GError **error)
{
    Send sends[SENDS_EACH_MAX];
    Glide gain = property_as_glide(thing, send->key);
    return send->numbers[0] == 0 || is_open(thing, &gain) ||
           sends_list(thing, sends) < SENDS_EACH_MAX || refuse_excess(error);
}

bool sends_check_spawn(const GPtrArray *overrides, GError **error)
{
    int count = 0;
    for (guint i = 0; i < overrides->len; i++) {
        const Setting *setting = overrides->pdata[i];
        count += key_stem(setting->key) == KEY_SEND && setting->numbers[0] > 0;
    }
    return count <= SENDS_EACH_MAX || refuse_excess(error);
}
