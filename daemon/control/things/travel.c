#include "daemon/control/things/travel.h"

#include "daemon/control/things/properties.h"

const Course *path_course(Thing *path)
{
    Course **course = &((PathThing *)path)->course;
    const Setting *points = thing_get(path, KEY_WAYPOINTS);
    if (!*course)
        *course = course_new(points->numbers, points->count / 3, thing_number(path, KEY_CLOSED),
                             thing_number(path, KEY_PATH_SHAPE) == PATH_SMOOTH);
    return *course;
}

static Thing *path_of(const Thing *thing)
{
    const Setting *place = thing_family(thing, KEY_POSITION);
    return place && place->key == KEY_PATH ? things_find_named(thing->tree, place) : NULL;
}

static Frame frames_of_path_left(const Journey *journey)
{
    double speed = journey->last_speed;
    double left = speed > 0 ? journey->course->length - journey->covered : journey->covered;
    return journey->course->is_closed || speed == 0 ? 0 : (Frame)MIN(left / fabs(speed), 1e15);
}

// Sets it going at the present speed from `covered`.
static void set_out(Thing *thing, const Course *course, double covered)
{
    Timeline *timeline = &thing->tree->timeline;
    Frame now = timeline->now;
    Journey next = {course, course_fold(course, covered), now, now};
    bool is_on_path = path_of(thing);
    next.steers = is_on_path && course->length > 0 && thing_number(thing, KEY_STEER);
    if (is_on_path && !thing->is_held) {
        Glide speed = property_as_glide(thing, KEY_SPEED);
        next.until = MAX(speed.end, now);
        next.first_speed = (double)glide_at(&speed, now) / timeline->rate;
        next.last_speed = (double)speed.to / timeline->rate;
    } else if (!thing->is_held) {
        next.first_speed = next.last_speed = thing->travel.pace / timeline->rate;
    }
    // A walk is worth waiting for. An emitter may well end before its path does.
    if (!is_on_path || thing->kind == KIND_LISTENER)
        timeline_extend_horizon(timeline, now + frames_of_path_left(&next));
    const Journey *old = thing->travel.journey;
    thing->travel.journey = journey_copy(&next);
    journey_free(old);
    thing->row->apply(thing, KEY_SPEED, AT_ONCE);
}

static void glide_from(Thing *thing, Vec3 from, double seconds)
{
    double ends[6];
    vec3_store(ends, from);
    vec3_store(ends + 3, vec3_from(thing_own(thing, KEY_POSITION)->numbers));
    const Course *line = course_new(ends, 2, false, false);
    thing->travel.pace = line->length / MAX(seconds, 1.0 / thing->tree->timeline.rate);
    set_out(thing, line, 0);
    course_unref(line);
}

// An emitter that has no place yet has nowhere to glide from.
bool travel_act(Thing *thing, const Request *request)
{
    const Setting *target = request->setting;
    if (target->key != KEY_POSITION || target->seconds <= 0 || thing->is_dormant ||
        (thing->kind == KIND_EMITTER && !thing_is_placed(thing)))
        return false;
    Vec3 from = thing_point(thing, KEY_POSITION);
    thing_store(thing, target);
    glide_from(thing, from, target->seconds);
    return true;
}

void travel_restart(Thing *thing)
{
    Thing *path = path_of(thing);
    if (path) {
        set_out(thing, path_course(path), thing_number(thing, KEY_PATH_OFFSET));
    } else if (thing->travel.journey) {
        journey_free(g_steal_pointer(&thing->travel.journey));
        thing->row->apply(thing, KEY_SPEED, AT_ONCE);
    }
}

void travel_update(Thing *thing)
{
    const Journey *journey = thing->travel.journey;
    if (!journey)
        return;
    Thing *path = path_of(thing);
    set_out(thing, path ? path_course(path) : journey->course,
            journey_at(journey, thing->tree->timeline.now).distance);
}

void travel_send(Thing *thing)
{
    (thing->travel.journey ? travel_update : travel_restart)(thing);
}

void travel_follow_speed(Thing *thing, Move move G_GNUC_UNUSED)
{
    travel_update(thing);
}

static bool is_about(const Message *verb, KeyId key)
{
    return verb->count && verb->atoms->type == ATOM_TEXT &&
           name_equal(verb->atoms->text, KEYS[key].name);
}

bool travel_is_underway(const Message *verb)
{
    return is_about(verb, KEY_POSITION) || is_about(verb, KEY_PATH);
}

static Setting *read_underway(const Message *verb, GError **error)
{
    return setting_parse(is_about(verb, KEY_PATH) ? KEY_PATH_OFFSET : KEY_POSITION, verb->atoms + 1,
                         verb->count - 1, FROM_MESSAGE, error);
}

bool travel_check_underway(const Message *verb, GError **error)
{
    g_autoptr(Setting) from = read_underway(verb, error);
    return from;
}

bool travel_resume(Thing *thing, const Message *verb)
{
    g_autoptr(Setting) from = read_underway(verb, NULL);
    const Setting *place = thing_family(thing, KEY_POSITION);
    if (!from || !place || thing->is_dormant)
        return false;
    if (from->key == KEY_PATH_OFFSET && path_of(thing))
        set_out(thing, path_course(path_of(thing)), from->numbers[0]);
    else if (from->key == KEY_POSITION && place->key == KEY_POSITION)
        glide_from(thing, vec3_from(from->numbers), from->seconds);
    return true;
}

void travel_dump(DumpLines *lines, const Thing *thing)
{
    const Journey *journey = thing->travel.journey;
    if (!journey)
        return;
    Waypoint here = journey_at(journey, lines->frame);
    double left = journey->course->length - here.distance;
    if (path_of(thing)) {
        dump_add(lines, TEXT_ATOM(KEYS[KEY_PATH].name));
        dump_add(lines, DOUBLE_ATOM(here.distance));
    } else if (left > 0) {
        const Atom atoms[] = {TEXT_ATOM(KEYS[KEY_POSITION].name), DOUBLE_ATOM(here.place.x),
                              DOUBLE_ATOM(here.place.y), DOUBLE_ATOM(here.place.z),
                              dump_seconds(left / thing->travel.pace)};
        g_array_append_vals(lines->atoms, atoms, G_N_ELEMENTS(atoms));
    } else {
        return;
    }
    dump_line(lines, thing, KEY_UNDERWAY);
}
