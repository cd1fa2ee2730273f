#include "daemon/control/kinds/param.h"

#include "daemon/control/kinds/foreign.h"
#include "daemon/control/players/own_params.h"
#include "daemon/control/things/dump_lines.h"
#include "daemon/control/things/properties.h"

typedef struct {
    Thing thing;
    Timer stale;
} Param;

static double value_in_range(const Thing *param, KeyId key G_GNUC_UNUSED)
{
    const Setting *set = thing_given(param, KEY_VALUE);
    return param_hold_in_range(param, set ? set->numbers[0] : thing_number(param, KEY_DEFAULT));
}

static void go_stale_in(Thing *param, double seconds)
{
    timer_set_after(&param->tree->timeline, &((Param *)param)->stale,
                    thing_given(param, KEY_VALUE) ? seconds : 0);
}

static void send_value(Thing *param, double seconds)
{
    property_apply(param, KEY_VALUE,
                   (Pace){seconds >= 0 ? seconds : thing_number(param, KEY_GLIDE)});
    go_stale_in(param, thing_number(param, KEY_STALE));
}

void param_set(Thing *param, double value, double seconds)
{
    thing_store_numbers(param, KEY_VALUE, &value, 1);
    send_value(param, seconds);
}

void param_return_to_default(Thing *param, double seconds)
{
    thing_forget(param, KEY_VALUE);
    send_value(param, seconds);
}

static void go_stale(void *param)
{
    param_return_to_default(param, NO_SECONDS);
}

static void create(Thing *param)
{
    ((Param *)param)->stale = (Timer){go_stale, param};
}

static void cancel_timer(Thing *param)
{
    timer_cancel(&((Param *)param)->stale);
}

// Its value is always pinned, since several keys can move it.
static void start(Thing *param)
{
    cancel_timer(param);
    property_pin(param, KEY_VALUE);
    properties_send_all(param);
}

static bool act(Thing *param, const Request *request)
{
    if (request->key == KEY_VALUE)
        param_set(param, request->setting->numbers[0], request->setting->seconds);
    if (request->key == KEY_DUE)
        go_stale_in(param, request->setting->numbers[0]);
    return request->key == KEY_VALUE || request->key == KEY_DUE;
}

static void apply(Thing *param, KeyId key, Pace pace)
{
    if (key == KEY_RANGE)
        own_params_follow_range(param);
    if (key == KEY_RANGE || (key == KEY_DEFAULT && !thing_given(param, KEY_VALUE)))
        property_apply(param, KEY_VALUE, pace);
    else if (key == KEY_STALE)
        go_stale_in(param, thing_number(param, KEY_STALE));
    else if (thing_own(param, KEY_ADDRESS) || foreign_has(param))
        foreign_forget(param->tree);
}

static void dump(Thing *param, DumpLines *lines)
{
    dump_timer(lines, param, &((Param *)param)->stale, KEY_DUE);
}

const KindRow PARAM_ROW = {
    KIND_PARAM,       sizeof(Param),        {{KEY_VALUE, GLIDE_PARAM, value_in_range}},
    .create = create, .free = cancel_timer, .start = start,
    .act = act,       .apply = apply,       .dump = dump,
};
