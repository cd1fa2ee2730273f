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
        foreign_clear(&control->foreign);
}
