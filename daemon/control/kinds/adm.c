#include "daemon/control/kinds/adm.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/rules.h"
#include "protocol/osc/pattern.h"

typedef struct {
    Thing thing;
    Setting *last_change; // no setting of the thing's, since a dump would then fire its cue again
} Adm;

// Each address reads or sets some of the numbers of one view.
typedef enum { VIEW_AED, VIEW_XYZ, VIEW_LISTENER_XYZ, VIEW_LISTENER_YPR, VIEW_OF_ONE_KEY } View;

typedef struct {
    KeyId key;
    View view;
    int first;
    KeyId own; // the emitter's, in VIEW_OF_ONE_KEY
} Address;

static const Address ADDRESSES[] = {
    {KEY_ADM_AED, VIEW_AED},
    {KEY_ADM_AZIM, VIEW_AED, 0},
    {KEY_ADM_ELEV, VIEW_AED, 1},
    {KEY_ADM_DIST, VIEW_AED, 2},
    {KEY_ADM_XYZ, VIEW_XYZ},
    {KEY_ADM_XY, VIEW_XYZ},
    {KEY_ADM_X, VIEW_XYZ, 0},
    {KEY_ADM_Y, VIEW_XYZ, 1},
    {KEY_ADM_Z, VIEW_XYZ, 2},
    {KEY_ADM_LISTENER_XYZ, VIEW_LISTENER_XYZ},
    {KEY_ADM_LISTENER_X, VIEW_LISTENER_XYZ, 0},
    {KEY_ADM_LISTENER_Y, VIEW_LISTENER_XYZ, 1},
    {KEY_ADM_LISTENER_Z, VIEW_LISTENER_XYZ, 2},
    {KEY_ADM_YPR, VIEW_LISTENER_YPR},
    {KEY_ADM_YAW, VIEW_LISTENER_YPR, 0},
    {KEY_ADM_PITCH, VIEW_LISTENER_YPR, 1},
    {KEY_ADM_ROLL, VIEW_LISTENER_YPR, 2},
    {KEY_ADM_GAIN, VIEW_OF_ONE_KEY, .own = KEY_GAIN},
    {KEY_ADM_MUTE, VIEW_OF_ONE_KEY, .own = KEY_MUTE},
    {KEY_ADM_WIDTH, VIEW_OF_ONE_KEY, .own = KEY_SPREAD},
    {KEY_ADM_DREF, VIEW_OF_ONE_KEY, .own = KEY_OBJECT_DREF},
    {KEY_ADM_DMAX, VIEW_OF_ONE_KEY, .own = KEY_OBJECT_DMAX},
    {KEY_ADM_NAME, VIEW_OF_ONE_KEY, .own = KEY_LABEL},
};

static const Address *find_address(KeyId key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ADDRESSES); i++)
        if (ADDRESSES[i].key == key)
            return &ADDRESSES[i];
    return NULL;
}

static Vec3 hold_in_range(View view, Vec3 v)
{
    if (view == VIEW_LISTENER_YPR)
        return v;
    return view == VIEW_AED ? vec3_clamp(v, (Vec3){-180, -90, 0}, (Vec3){180, 90, 1})
                            : vec3_clamp(v, (Vec3){-1, -1, -1}, (Vec3){1, 1, 1});
}

static Vec3 turned_the_other_way(Vec3 angles)
{
    return (Vec3){0 - angles.x, angles.y, angles.z};
}

// Its place in the world, if 1 stands for one unit. An emitter that has none is straight ahead.
static Vec3 normal_place(const Thing *thing)
{
    const World *world = &thing->tree->scene->world;
    const Setting *place = thing_family(thing, KEY_POSITION);
    if (place && (place->key == KEY_OBJECT_AED || place->key == KEY_OBJECT_XYZ))
        return rule_adm_place(world, place);
    if (!place && thing->kind == KIND_EMITTER)
        return world->axes.forward;
    return vec3_scale(thing_point(thing, KEY_POSITION), 1 / fmax(thing_adm_scale(thing), 1e-9));
}

static Vec3 read_rotation(const Thing *listener)
{
    const Setting *turn = thing_family(listener, KEY_FORWARD);
    const Basis *axes = &listener->tree->scene->world.axes;
    Basis facing = listener_facing(listener, axes);
    bool is_as_sent = turn && turn->key == KEY_ROTATION;
    for (int i = 0; is_as_sent && i < 3; i++)
        is_as_sent = fabs(turn->numbers[i]) <= 180;
    return is_as_sent ? vec3_from(turn->numbers) : basis_angles(axes, &facing);
}

// What was sent in a view is read back as it was, since an azimuth outlasts a distance of 0.
static Vec3 read_view(const Thing *thing, View view)
{
    if (view == VIEW_LISTENER_YPR)
        return turned_the_other_way(read_rotation(thing));
    const Setting *place = thing_family(thing, KEY_POSITION);
    if (view == VIEW_AED && place && place->key == KEY_OBJECT_AED)
        return hold_in_range(view, vec3_from(place->numbers));
    const World *world = &thing->tree->scene->world;
    Vec3 normal = normal_place(thing), local = basis_to_local(&world->axes, normal);
    return hold_in_range(view, view == VIEW_AED
                                   ? turned_the_other_way(world_to_polar(world, normal))
                                   : (Vec3){local.x + 0, local.z + 0, local.y + 0});
}

static void set_numbers(Thing *thing, KeyId key, Vec3 value)
{
    g_autoptr(Setting) setting =
        setting_of_numbers(key, (double[]){value.x, value.y, value.z}, KEYS[key].most);
    property_set(thing, setting);
}

static void write_view(Thing *thing, View view, Vec3 v)
{
    if (view == VIEW_LISTENER_YPR) {
        thing_forget(thing, KEY_UP);
        set_numbers(thing, KEY_ROTATION, turned_the_other_way(v));
    } else if (view == VIEW_LISTENER_XYZ) {
        Vec3 local = vec3_scale((Vec3){v.x, v.z, v.y}, thing_adm_scale(thing));
        set_numbers(thing, KEY_POSITION, basis_to_world(&thing->tree->scene->world.axes, local));
    } else {
        // ADM's whole space is at full level, until something says otherwise.
        if (!thing_family(thing, KEY_MIN_DISTANCE) && !thing_given(thing, KEY_MIN_DISTANCE))
            set_numbers(thing, KEY_OBJECT_DREF, (Vec3){1});
        set_numbers(thing, view == VIEW_AED ? KEY_OBJECT_AED : KEY_OBJECT_XYZ, v);
    }
}

static void set(Thing *thing, const Address *address, const Setting *sent)
{
    if (address->own == KEY_LABEL) {
        g_autoptr(Setting) label = setting_of_word(KEY_LABEL, sent->words[0]);
        return property_set(thing, label);
    }
    if (address->view == VIEW_OF_ONE_KEY)
        return set_numbers(thing, address->own, (Vec3){sent->numbers[0]});
    double numbers[3];
    vec3_store(numbers, read_view(thing, address->view));
    memcpy(numbers + address->first, sent->numbers, sent->count * sizeof(double));
    write_view(thing, address->view, hold_in_range(address->view, vec3_from(numbers)));
}

static Atom read_one_key(const Thing *emitter, KeyId key)
{
    const Setting *label = thing_own(emitter, KEY_LABEL);
    const Setting *near = thing_family(emitter, KEY_MIN_DISTANCE);
    double scale = thing_adm_scale(emitter);
    if (key == KEY_LABEL)
        return TEXT_ATOM(label ? label->words[0] : "");
    if (key == KEY_MUTE)
        return INTEGER_ATOM((int64_t)thing_number(emitter, key));
    if (key == KEY_OBJECT_DMAX)
        return FLOAT_ATOM(scale / emitter->tree->scene->world.units_per_metre);
    if (key == KEY_OBJECT_DREF && (!near || near->key != key))
        return FLOAT_ATOM(fmin(traits_rolloff(emitter).min_distance / scale, 1));
    return FLOAT_ATOM(property_value(emitter, key));
}

static void answer_for(const Thing *thing, const Address *address, const Answer *answer)
{
    if (address->view == VIEW_OF_ONE_KEY)
        return (void)ANSWER(answer, read_one_key(thing, address->own));
    Vec3 value = read_view(thing, address->view);
    const Atom atoms[] = {POINT_ATOMS(value)};
    answer_atoms(answer, atoms + address->first, KEYS[address->key].most);
}

static bool is_missing(const Tree *tree, const char *object)
{
    return !pattern_has_wildcard(object) && !things_find(tree, KIND_EMITTER, object);
}

bool adm_names_nothing(const Tree *tree, const Request *request)
{
    if (request->object)
        return is_missing(tree, request->object);
    return request->key == KEY_ADM_CHANGE && request->setting &&
           !things_find_named(tree, request->setting);
}

static GPtrArray *find_objects(Tree *tree, const char *object, const char *address)
{
    GPtrArray *found = g_ptr_array_new();
    bool is_pattern = pattern_has_wildcard(object);
    for (int number = 1; number <= (is_pattern ? ADM_WILDCARD_MAX : 1); number++) {
        char name[16];
        g_snprintf(name, sizeof name, "%d", number);
        Thing *emitter = things_find(tree, KIND_EMITTER, is_pattern ? name : object);
        if (emitter &&
            (!is_pattern || (emitter->row->is_visible(emitter) && pattern_matches(object, name))))
            g_ptr_array_add(found, emitter);
    }
    if (is_missing(tree, object)) {
        g_autofree char *text = g_strdup_printf(
            "there is no emitter \"%s\"; `objects` in [adm] makes one for each live input", object);
        publish_refusal(&tree->replies, &tree->timeline.cause.peer, address, text);
    }
    return found;
}

static void forget_change(Thing *adm)
{
    g_clear_pointer(&((Adm *)adm)->last_change, setting_unref);
}

// Its cue is the next step.
static void note_change(Thing *adm, const Request *request)
{
    Tree *tree = adm->tree;
    if (adm_names_nothing(tree, request)) {
        g_autofree char *text =
            g_strdup_printf("there is no cue \"%s\"", request->setting->words[0]);
        return publish_refusal(&tree->replies, &tree->timeline.cause.peer,
                               request->message->address, text);
    }
    forget_change(adm);
    ((Adm *)adm)->last_change = setting_ref(request->setting);
}

static bool act(Thing *adm, const Request *request)
{
    const Address *address = find_address(request->key);
    if (request->key == KEY_ADM_CHANGE) {
        note_change(adm, request);
    } else if (request->object) {
        g_autoptr(GPtrArray) objects =
            find_objects(adm->tree, request->object, request->message->address);
        for (guint i = 0; i < objects->len; i++)
            set(objects->pdata[i], address, request->setting);
    } else if (address) {
        set(listener_main(adm->tree), address, request->setting);
    }
    return address || request->key == KEY_ADM_CHANGE;
}

static void answer_for_objects(Tree *tree, const Address *address, const Answer *answer)
{
    g_autoptr(GPtrArray) objects = find_objects(tree, answer->object, answer->address);
    for (guint i = 0; i < objects->len; i++) {
        const Thing *emitter = objects->pdata[i];
        g_autofree char *own =
            g_strconcat("/adm/obj/", emitter->name, strrchr(KEYS[address->key].name, '/'), NULL);
        Answer each = *answer;
        each.address = pattern_has_wildcard(answer->object) ? own : answer->address;
        answer_for(emitter, address, &each);
    }
}

static bool query(Thing *adm, const Answer *answer)
{
    const Address *address = find_address(answer->key);
    const Setting *change = ((Adm *)adm)->last_change;
    if (answer->key == KEY_ADM_CHANGE)
        return ANSWER(answer, TEXT_ATOM(change ? change->words[0] : ""));
    if (address && answer->object)
        answer_for_objects(adm->tree, address, answer);
    else if (address && (address->view == VIEW_LISTENER_XYZ || address->view == VIEW_LISTENER_YPR))
        answer_for(listener_main(adm->tree), address, answer);
    return address;
}

static void apply(Thing *adm, KeyId key, Pace pace)
{
    if (key == KEY_ADM_RADIUS)
        FOR_EACH_THING (Thing, emitter, adm->tree, KIND_EMITTER)
            if (thing_own(emitter, KEY_OBJECT_AED) || thing_own(emitter, KEY_OBJECT_XYZ) ||
                thing_own(emitter, KEY_OBJECT_DREF))
                property_apply(emitter, KEY_OBJECT_DMAX, pace);
}

const KindRow ADM_ROW = {KIND_ADM,   sizeof(Adm),    .free = forget_change, .start = forget_change,
                         .act = act, .apply = apply, .query = query};
