#include "daemon/control/state.h"

double param_value(const Control *control, const Thing *param)
{
    const Setting *set = thing_given(param, KEY_VALUE), *range = thing_given(param, KEY_RANGE);
    double value = set ? set->numbers[0] : thing_number(control, param, KEY_DEFAULT, 0);
    return range ? CLAMP(value, range->numbers[0], range->numbers[1]) : value;
}

static Pace own_pace(const Control *control, const Thing *param)
{
    return (Pace){.seconds = thing_number(control, param, KEY_GLIDE, 0)};
}

static void go_stale(Control *control, void *owner)
{
    Thing *param = owner;
    property_pin(control, param, KEY_VALUE);
    thing_forget(param, KEY_VALUE);
    property_send(control, param, KEY_VALUE, own_pace(control, param));
}

void param_go_stale_in(Control *control, Thing *param, double seconds)
{
    Timer *timer = &((Param *)param)->stale;
    Frame frames = control_frames(control, seconds);
    if (frames > 0 && thing_given(param, KEY_VALUE))
        timer_set(control, timer, control->draft.frame + frames, go_stale, param);
    else
        timer_cancel(timer);
}

static void watch_for_staleness(Control *control, Thing *param)
{
    param_go_stale_in(control, param, thing_number(control, param, KEY_STALE, 0));
}

void param_set(Control *control, Thing *param, double value, double seconds)
{
    property_pin(control, param, KEY_VALUE);
    thing_store_numbers(param, KEY_VALUE, &value, 1);
    property_send(control, param, KEY_VALUE,
                  seconds >= 0 ? (Pace){.seconds = seconds} : own_pace(control, param));
    watch_for_staleness(control, param);
}

void param_follow_settings(Control *control, Thing *param, KeyId key, Pace pace)
{
    if (key == KEY_RANGE || (key == KEY_DEFAULT && !thing_given(param, KEY_VALUE)))
        property_send(control, param, KEY_VALUE, pace);
    else if (key == KEY_STALE)
        watch_for_staleness(control, param);
    else if (key == KEY_ADDRESS || param->section)
        g_clear_pointer(&control->foreign, g_hash_table_unref);
}

static GHashTable *index_foreign_addresses(Control *control)
{
    GHashTable *index = g_hash_table_new_full(name_hash_func, name_equal_func, g_free,
                                              (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH_THING (Thing, param, control, KIND_PARAM) {
        const Setting *address = thing_given(param, KEY_ADDRESS);
        if (!address)
            continue;
        if (!g_hash_table_contains(index, address->words[0]))
            g_hash_table_insert(index, g_strdup(address->words[0]), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(index, address->words[0]), param);
    }
    return index;
}

const GPtrArray *params_fed_by(Control *control, const char *address)
{
    if (!control->foreign)
        control->foreign = index_foreign_addresses(control);
    return g_hash_table_size(control->foreign) ? g_hash_table_lookup(control->foreign, address)
                                               : NULL;
}
