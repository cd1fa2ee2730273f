#include "daemon/control/kinds/path.h"

#include "daemon/control/things/properties.h"
#include "daemon/control/things/travel.h"
#include "daemon/control/things/users.h"

static void forget_course(Thing *path)
{
    g_clear_pointer(&((PathThing *)path)->course, course_unref);
}

static bool names(const Setting *setting, const Thing *path)
{
    return setting && setting->words && name_equal(setting->words[0], path->name);
}

static void visit_users(Thing *path, void (*traveller)(Thing *thing), void (*line)(Thing *thing))
{
    if (!((PathThing *)path)->course)
        return;
    g_autoptr(GPtrArray) users = users_of(path);
    for (guint i = 0; i < users->len; i++) {
        Thing *user = users->pdata[i];
        if (names(thing_family(user, KEY_POSITION), path))
            traveller(user);
        if (names(thing_family(user, KEY_SPHERE), path))
            line(user);
    }
}

// Its travellers go on from the same distance along it.
static void apply(Thing *path, KeyId key G_GNUC_UNUSED, Pace pace G_GNUC_UNUSED)
{
    if (!((PathThing *)path)->course)
        return;
    forget_course(path);
    path_course(path);
    visit_users(path, travel_update, thing_mark);
}

// These two leave what the scene has put on the path to the edit. Of the rest, one that was left
// with no place would be heard at full level, wherever the listener is.
static void halt(Thing *thing)
{
    double place[3];
    vec3_store(place, thing_point(thing, KEY_POSITION));
    g_autoptr(Setting) position = setting_of_numbers(KEY_POSITION, place, 3);
    if (settings_find(thing->settings, KEY_PATH))
        property_set(thing, position);
}

static void end(Thing *emitter)
{
    if (!emitter->section)
        emitter->row->stop(emitter, 0, END_STOPPED);
}

static void leave(Thing *path, Frame frames G_GNUC_UNUSED)
{
    visit_users(path, halt, end);
    forget_course(path);
}

static bool query(Thing *path, const Answer *answer)
{
    return answer->key == KEY_PATH_LENGTH && ANSWER(answer, FLOAT_ATOM(path_course(path)->length));
}

const KindRow PATH_ROW = {KIND_PATH,       sizeof(PathThing), .free = forget_course,
                          .remove = leave, .apply = apply,    .query = query};
