#include "daemon/control/level/geometry.h"

#include "daemon/acoustics/backend.h"
#include "daemon/acoustics/tracer/tracer.h"
#include "daemon/control/kinds/param.h"
#include "daemon/control/level/material.h"
#include "daemon/control/things/answers.h"
#include "daemon/control/things/dump_lines.h"
#include "daemon/control/things/travel.h"
#include "daemon/control/things/values.h"
#include "daemon/model/rules.h"

enum { NUMBERS_EACH = 9, TRIANGLES_PER_LINE = 32 };

static Scenery *scenery_of(const Geometry *geometry)
{
    return tracer_scenery(geometry->thing.tree->tracer);
}

static double swing_left(const Geometry *geometry)
{
    double elapsed = timeline_seconds(&geometry->thing.tree->timeline) - geometry->swing.began;
    return MAX(geometry->swing.seconds - elapsed, 0);
}

// Each angle glides by itself, so 0 to 720 is two whole turns.
static Vec3 rotation_of(const Geometry *geometry)
{
    Vec3 to = thing_point(&geometry->thing, KEY_SWING);
    double left = swing_left(geometry);
    return left > 0 ? vec3_between(to, geometry->swing.from, left / geometry->swing.seconds) : to;
}

static GeometrySettings settings_of(const Thing *thing)
{
    Vec3 rotation = rotation_of((const Geometry *)thing);
    const Setting *material = thing_get(thing, KEY_MATERIAL);
    return (GeometrySettings){
        .channel = thing_get(thing, KEY_CHANNEL)->words[0],
        .enabled = thing_number(thing, KEY_ENABLED),
        .db = thing_number(thing, KEY_WALL_DB),
        .lowpass = thing_number(thing, KEY_WALL_LOWPASS),
        .position = thing_point(thing, KEY_POSITION),
        .yaw = rotation.x,
        .pitch = rotation.y,
        .roll = rotation.z,
        .material = material ? material->words[0] : NULL,
        .has_own_loss = thing_own(thing, KEY_WALL_DB) || thing_own(thing, KEY_WALL_LOWPASS),
    };
}

// NULL once a message has taken its place.
static const GPtrArray *scene_shape(const Geometry *geometry)
{
    const Section *section = geometry->thing.section;
    return section && !geometry->has_dropped_scene ? section->settings : NULL;
}

static const Setting *box_of(const Geometry *geometry)
{
    return geometry->box ? geometry->box : settings_find(scene_shape(geometry), KEY_SOLID);
}

static void trace_triangles(const Geometry *geometry, const double *numbers, size_t count)
{
    scenery_add_triangles(scenery_of(geometry), geometry->number, geometry->thing.name, numbers,
                          count);
}

static void trace_box(const Geometry *geometry, const Setting *box)
{
    static const uint8_t corners[] = {0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5,
                                      2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7};
    Vec3 half = vec3_scale(vec3_from(box->numbers + 3), 0.5);
    Transform pose =
        transform_turned(&geometry->thing.tree->scene->world.axes, vec3_from(box->numbers),
                         box->count > 6 ? box->numbers[6] : 0, 0, 0);
    double numbers[3 * sizeof corners];
    for (size_t i = 0; i < sizeof corners; i++)
        vec3_store(
            numbers + 3 * i,
            transform_point(&pose, box_corner((Box){vec3_scale(half, -1), half}, corners[i])));
    trace_triangles(geometry, numbers, G_N_ELEMENTS(numbers));
}

static void stop_tracing(Geometry *geometry)
{
    if (geometry->is_traced)
        scenery_remove(scenery_of(geometry), geometry->number);
    geometry->is_traced = false;
}

void geometry_reshape(Geometry *geometry)
{
    stop_tracing(geometry);
    const GPtrArray *lines = scene_shape(geometry);
    GeometrySettings settings = settings_of(&geometry->thing);
    geometry->number = scenery_add(
        scenery_of(geometry), lines && geometry->mesh ? mesh_ref(geometry->mesh) : NULL, &settings);
    geometry->is_traced = true;
    if (box_of(geometry))
        trace_box(geometry, box_of(geometry));
    for (guint i = 0; lines && i < lines->len; i++) {
        const Setting *line = lines->pdata[i];
        if (line->key == KEY_TRIANGLES)
            trace_triangles(geometry, line->numbers, line->count);
    }
    if (geometry->triangles)
        trace_triangles(geometry, (double *)geometry->triangles->data, geometry->triangles->len);
}

void geometry_renew_tracer(Tree *tree)
{
    tracer_free(tree->tracer);
    tree->tracer =
        tracer_new(&(Space){tree->scene->world.axes, tree->scene->world.units_per_metre});
    if (tree->tasks.is_sliced)
        tracer_start(tree->tracer);
    materials_send(tree);
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY) {
        geometry->is_traced = false;
        if (thing_is_present(&geometry->thing))
            geometry_reshape(geometry);
    }
}

bool geometry_lacks_mesh(const Geometry *geometry)
{
    return !geometry->mesh && settings_find(scene_shape(geometry), KEY_MESH);
}

bool geometry_check_room(const Tree *tree, int count, int64_t triangles, GError **error)
{
    if (count == 0 && triangles == 0)
        return true;
    // Those that have gone keep their slots, so this may count too many.
    if (triangles == 0 && count <= registry_room(&tree->registries[KIND_GEOMETRY]))
        return backend_is_present(error);
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY) {
        count += thing_is_present(&geometry->thing);
        triangles += geometry->triangles ? geometry->triangles->len / NUMBERS_EACH : 0;
    }
    return backend_is_present(error) &&
           (count <= GEOMETRIES_MAX ||
            refuse(error,
                   "there may be at most %d geometries; remove some, or join them by `triangles`",
                   GEOMETRIES_MAX)) &&
           (triangles <= SENT_TRIANGLES_MAX ||
            refuse(error, "messages may add at most %d triangles; put the rest in a mesh file",
                   SENT_TRIANGLES_MAX));
}

// Nothing points to a geometry, so one that has gone can be freed for its slot.
void geometry_mention(Tree *tree, const char *name)
{
    Registry *registry = &tree->registries[KIND_GEOMETRY];
    if (things_find(tree, KIND_GEOMETRY, name) || !geometry_check_room(tree, 1, 0, NULL))
        return;
    Thing *gone = g_hash_table_lookup(registry->by_name, name);
    for (guint slot = 0; !gone && registry_room(registry) <= 0; slot++)
        if (!thing_is_present(registry->by_slot->pdata[slot]))
            gone = registry->by_slot->pdata[slot];
    if (gone)
        thing_free(gone);
    Thing *thing = thing_new(tree, KIND_GEOMETRY, name);
    thing->is_made = true;
    if (tree->tracer)
        geometry_reshape((Geometry *)thing);
    else
        geometry_renew_tracer(tree);
}

bool geometry_exists(const Tree *tree)
{
    FOR_EACH_THING (Thing, thing, tree, KIND_GEOMETRY)
        if (thing_is_present(thing))
            return true;
    return false;
}

static void forget_param(Tree *tree, const char *name, Frame frames)
{
    Thing *param = things_find(tree, KIND_PARAM, name);
    if (param)
        param_return_to_default(param, (double)frames / tree->timeline.rate);
}

void geometry_forget_params(Thing *thing, Frame frames)
{
    thing_mark(thing);
    if (thing->kind == KIND_DETECTOR)
        return forget_param(thing->tree, thing->name, frames);
    forget_param(thing->tree, INDOORINESS, frames);
    FOR_EACH_THING (Thing, detector, thing->tree, KIND_DETECTOR)
        if (detector->section)
            forget_param(thing->tree, detector->name, frames);
}

static void forget_messages(Geometry *geometry)
{
    geometry->has_dropped_scene = false;
    g_clear_pointer(&geometry->box, setting_unref);
    g_clear_pointer(&geometry->triangles, g_array_unref);
}

static void clear(Thing *thing)
{
    ((Geometry *)thing)->swing.seconds = 0;
    forget_messages((Geometry *)thing);
    g_clear_pointer(&((Geometry *)thing)->mesh, mesh_free);
}

static void start(Thing *thing)
{
    thing->is_made = false;
    forget_messages((Geometry *)thing);
    geometry_reshape((Geometry *)thing);
}

static void leave(Thing *thing, Frame frames)
{
    stop_tracing((Geometry *)thing);
    clear(thing);
    ((Geometry *)thing)->stamp = (FileStamp){0};
    bool was_made = thing->is_made;
    thing->is_made = false;
    if (!was_made || !geometry_exists(thing->tree))
        geometry_forget_params(thing, frames);
}

// One of the scene's stays, with no shape, as a stopped emitter does.
static void replace_shape(Geometry *geometry, const Setting *box)
{
    forget_messages(geometry);
    geometry->has_dropped_scene = true;
    geometry->box = box ? setting_ref(box) : NULL;
    geometry_reshape(geometry);
}

void geometry_keep_box(Geometry *geometry)
{
    const Setting *box = box_of(geometry);
    if (box && !geometry->box && !geometry->triangles)
        replace_shape(geometry, box);
}

static void add_triangles(Geometry *geometry, const Setting *setting)
{
    if (!geometry->triangles)
        geometry->triangles = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(geometry->triangles, setting->numbers, setting->count);
    trace_triangles(geometry, setting->numbers, setting->count);
}

static void send_pose(Geometry *geometry)
{
    const Thing *thing = &geometry->thing;
    const Journey *journey = thing->travel.journey;
    if (geometry->is_traced)
        scenery_move(scenery_of(geometry), geometry->number, thing_point(thing, KEY_POSITION),
                     rotation_of(geometry));
    geometry->is_gliding = swing_left(geometry) > 0 ||
                           (journey && journey_at(journey, thing->tree->timeline.now).distance <
                                           journey->course->length);
}

void geometry_step_glides(Tree *tree)
{
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY)
        if (geometry->is_gliding)
            send_pose(geometry);
}

static void begin_swing(Geometry *geometry, const Setting *target)
{
    Timeline *timeline = &geometry->thing.tree->timeline;
    geometry->swing.from = rotation_of(geometry);
    geometry->swing.began = timeline_seconds(timeline);
    geometry->swing.seconds = target->seconds;
    thing_store(&geometry->thing, target);
    timeline_extend_horizon(timeline, timeline->now + timeline_frames(timeline, target->seconds));
    send_pose(geometry);
}

static bool act(Thing *thing, const Request *request)
{
    if (request->key == KEY_TRIANGLES)
        add_triangles((Geometry *)thing, request->setting);
    else if (request->key == KEY_SOLID)
        replace_shape((Geometry *)thing, request->setting);
    else if (request->key == KEY_SWING && request->setting->seconds > 0)
        begin_swing((Geometry *)thing, request->setting);
    else if (request->key != KEY_REMOVE)
        return false;
    else if (thing->section)
        replace_shape((Geometry *)thing, NULL);
    else
        leave(thing, 0);
    return true;
}

// Only an edit or a revert applies a key of the shape. A save leaves what messages have made of it.
static void apply(Thing *thing, KeyId key, Pace pace G_GNUC_UNUSED)
{
    Geometry *geometry = (Geometry *)thing;
    if (key == KEY_POSITION)
        travel_restart(thing);
    if (key == KEY_SWING)
        geometry->swing.seconds = 0;
    if (key == KEY_MESH || key == KEY_SOLID || key == KEY_TRIANGLES) {
        bool has_own = geometry->box || geometry->triangles || geometry->has_dropped_scene;
        if (!(has_own && thing->tree->is_editing && thing->tree->is_saved))
            start(thing);
    } else if (key == KEY_POSITION || key == KEY_SWING || key == KEY_SPEED) {
        send_pose(geometry);
    } else if (geometry->is_traced) {
        GeometrySettings settings = settings_of(thing);
        scenery_set(scenery_of(geometry), geometry->number, &settings);
    }
}

// An edit is compared only at a key's first line, and `triangles` may have many.
static void review(Thing *thing)
{
    if (!thing->earlier)
        return;
    const GPtrArray *old = thing->earlier->settings, *new = thing->section->settings;
    bool differs = old->len != new->len;
    for (guint i = 0; i < new->len && !differs; i++)
        differs = !setting_equal(old->pdata[i], new->pdata[i]);
    if (differs && settings_find(new, KEY_TRIANGLES))
        geometry_reshape((Geometry *)thing);
}

static bool query(Thing *thing, const Answer *answer)
{
    const Setting *box = box_of((Geometry *)thing);
    if (answer->key == KEY_POSITION && thing->travel.journey)
        return answer_point(answer, thing_point(thing, KEY_POSITION));
    if (answer->key == KEY_SWING && swing_left((Geometry *)thing) > 0)
        return answer_point(answer, rotation_of((Geometry *)thing));
    if (answer->key != KEY_SOLID && answer->key != KEY_TRIANGLES)
        return false;
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    if (box && answer->key == KEY_SOLID)
        setting_append_atoms(box, ATOM_FLOAT, atoms);
    return answer_atoms(answer, (Atom *)atoms->data, (int)atoms->len);
}

static void dump_shape(Thing *thing, DumpLines *lines)
{
    const Geometry *geometry = (Geometry *)thing;
    if (geometry->box)
        dump_add_value(lines, geometry->box);
    if (geometry->has_dropped_scene)
        dump_line(lines, thing, geometry->box ? KEY_SOLID : KEY_REMOVE);
    const GArray *numbers = geometry->triangles;
    for (guint first = 0, most = NUMBERS_EACH * TRIANGLES_PER_LINE; numbers && first < numbers->len;
         first += most) {
        g_autoptr(Setting) some = setting_of_numbers(
            KEY_TRIANGLES, &g_array_index(numbers, double, first), MIN(most, numbers->len - first));
        dump_add_value(lines, some);
        dump_line(lines, thing, KEY_TRIANGLES);
    }
}

static void dump_rotation(DumpLines *lines, const Thing *thing, Vec3 rotation, double seconds)
{
    const Atom atoms[] = {DOUBLE_ATOM(rotation.x), DOUBLE_ATOM(rotation.y), DOUBLE_ATOM(rotation.z),
                          dump_seconds(seconds)};
    g_array_append_vals(lines->atoms, atoms, G_N_ELEMENTS(atoms));
    dump_line(lines, thing, KEY_SWING);
}

static void dump_swing(Thing *thing, DumpLines *lines)
{
    double left = swing_left((Geometry *)thing);
    if (left == 0)
        return;
    dump_rotation(lines, thing, rotation_of((Geometry *)thing), 0);
    dump_rotation(lines, thing, thing_point(thing, KEY_SWING), left);
}

// From its section alone.
static void start_afresh(Thing *thing)
{
    ((Geometry *)thing)->swing.seconds = 0;
    start(thing);
}

const KindRow GEOMETRY_ROW = {
    KIND_GEOMETRY,   sizeof(Geometry),          .free = clear,      .start = start_afresh,
    .remove = leave, .review = review,          .act = act,         .apply = apply,
    .query = query,  .dump_making = dump_shape, .dump = dump_swing,
};
