#include "daemon/control/kinds/param.h"

#include "daemon/control/kinds/foreign.h"
#include "daemon/control/players/own_params.h"
#include "daemon/control/things/dump_lines.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"

typedef struct {
    Thing thing;
    Timer stale;
    uint64_t traced_on; // the outputs that have values of their own
    float *traced;      // those, by output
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

void param_set_traced(Thing *thing, const Thing *output, float value, double seconds)
{
    Param *param = (Param *)thing;
    int index = output_index(output);
    const Setting *set = thing_given(thing, KEY_VALUE);
    if (index == 0)
        return !set || set->numbers[0] != value ? param_set(thing, value, seconds) : (void)0;
    value = (float)param_hold_in_range(thing, value);
    if (param->traced_on & bit_of(index) && param->traced[index] == value)
        return;
    param->traced = param->traced ? param->traced : g_new(float, OUTPUTS_MAX);
    param->traced_on |= bit_of(index);
    param->traced[index] = value;
    Move move = {value, timeline_frames(&thing->tree->timeline, seconds), FADE_LINEAR};
    thing_send(thing, (Command){COMMAND_GLIDE, GLIDE_OUTPUT_PARAM, .move = move, .output = index});
}

static void forget_traced(Thing *param)
{
    if (((Param *)param)->traced_on)
        thing_send(param, (Command){.type = COMMAND_SHARE_PARAM});
    ((Param *)param)->traced_on = 0;
}

void param_return_to_default(Thing *param, double seconds)
{
    forget_traced(param);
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

static void clear(Thing *param)
{
    timer_cancel(&((Param *)param)->stale);
    g_clear_pointer(&((Param *)param)->traced, g_free);
}

// Its value is always pinned, since several keys can move it.
static void start(Thing *param)
{
    timer_cancel(&((Param *)param)->stale);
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
    if (key == ALL_KEYS)
        forget_traced(param);
    if (key == KEY_RANGE)
        own_params_follow_range(param);
    if (key == KEY_RANGE || (key == KEY_DEFAULT && !thing_given(param, KEY_VALUE)))
        property_apply(param, KEY_VALUE, pace);
    else if (key == KEY_STALE)
        go_stale_in(param, thing_number(param, KEY_STALE));
    else if ((key == KEY_ADDRESS || key == ALL_KEYS) &&
             (thing_own(param, KEY_ADDRESS) || foreign_has(param)))
        foreign_forget(param->tree);
}

static bool query(Thing *thing, const Answer *answer)
{
    const Param *param = (Param *)thing;
    int index = output_index(answer->output);
    return answer->key == KEY_VALUE && param->traced_on & bit_of(index) &&
           ANSWER(answer, FLOAT_ATOM(param->traced[index]));
}

static void dump(Thing *param, DumpLines *lines)
{
    dump_timer(lines, param, &((Param *)param)->stale, KEY_DUE);
}

const KindRow PARAM_ROW = {
    KIND_PARAM,       sizeof(Param), {{KEY_VALUE, GLIDE_PARAM, value_in_range}},
    .create = create, .free = clear, .query = query,
    .start = start,   .act = act,    .apply = apply,
    .dump = dump,
};
