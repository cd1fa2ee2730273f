// Version 2 has <Speaker Azimuth Zenith Radius OutputPatch>. Version 3 has <SPEAKER_N>, with a
// <POSITION> and a <HIGHPASS> in it. Version 4 has <SPEAKER> in a <SPEAKER_GROUP>, which moves and
// turns it. In positions, X is rightward, Y forward and Z upward.
#include "daemon/scene/import/spatgris.h"

#include <string.h>

#include "daemon/model/world.h"
#include "daemon/scene/import/rig.h"
#include "protocol/text/name.h"

enum { DEPTH_MAX = 16 };

typedef struct {
    const char *name;
    const char **keys, **values;
} Element;

typedef struct {
    Vec3 origin;
    Basis axes;
} Group;

typedef struct {
    ImportedRig rig;
    World world;
    int depth;
    Group groups[DEPTH_MAX]; // for each element that is open, the nearest group round it
    ImportedSpeaker speaker; // the one being read
    int speaker_depth;       // 0 outside one
    bool has_place, has_solo;
} Setup;

// "" if it is absent.
static const char *text_of(const Element *element, const char *key)
{
    for (int i = 0; element->keys[i]; i++)
        if (name_equal(element->keys[i], key))
            return element->values[i];
    return "";
}

// These leave the default alone if the attribute is absent. A list is written as (1, 2, 3).
static bool read_list(const Element *element, const char *key, double *numbers, int count,
                      GError **error)
{
    const char *text = text_of(element, key), *rest = text;
    for (int i = 0; *text && i < count; i++) {
        char *end;
        rest += strspn(rest, i ? ", " : "( ");
        numbers[i] = g_ascii_strtod(rest, &end);
        if (end == rest || !isfinite(numbers[i]) || (i == count - 1 && end[strspn(end, ") ")]))
            return refuse(error, "%s is \"%.80s\", and must be %s", key, text,
                          count == 1 ? "a number, as in 0.5" : "as in (0, 1, 0.5)");
        rest = end;
    }
    return true;
}

static bool read_one(const Element *element, const char *key, double *number, GError **error)
{
    return read_list(element, key, number, 1, error);
}

static bool read_switch(const Element *element, const char *key, bool *is_on, GError **error)
{
    const char *text = text_of(element, key);
    *is_on = name_equal(text, "1") || name_equal(text, "true");
    return *is_on || !*text || name_equal(text, "0") || name_equal(text, "false") ||
           refuse(error, "%s is \"%.80s\", and must be 0 or 1", key, text);
}

static bool require(const Element *element, const char *key, GError **error)
{
    return *text_of(element, key) || refuse(error, "<%.80s> has no %s", element->name, key);
}

static bool read_root(Setup *setup, const Element *root, GError **error)
{
    setup->rig.is_dbap = name_equal(text_of(root, "SPAT_MODE"), "Cube") ||
                         name_equal(text_of(root, "SpatMode"), "1");
    return name_equal(root->name, "SPEAKER_SETUP") || name_equal(root->name, "SpeakerSetup") ||
           refuse(
               error,
               "this is <%.80s>, not a SpatGRIS speaker set-up; save that apart from the project",
               root->name);
}

// As SpatGRIS turns one, which for any angle but none at all includes half a turn about Z.
static Basis turn_group(const World *world, double yaw, double pitch, double roll)
{
    if (yaw == 0 && pitch == 0 && roll == 0)
        return world->axes;
    double half = M_PI / 360;
    double cy = cos(yaw * half), cp = cos(pitch * half), cr = cos(roll * half);
    double sy = sin(yaw * half), sp = sin(pitch * half), sr = sin(roll * half);
    return world_turn_by_quaternion(
        world, (double[]){cp * sy * sr - sp * cy * cr, cp * cy * sr - sp * sy * cr,
                          -cp * cy * cr - sp * sy * sr, cp * sy * cr + sp * cy * sr});
}

static bool read_group(Setup *setup, const Element *element, GError **error)
{
    double origin[3] = {0}, yaw = 0, pitch = 0, roll = 0;
    bool is_read = read_list(element, "CARTESIAN_POSITION", origin, 3, error) &&
                   read_one(element, "YAW", &yaw, error) &&
                   read_one(element, "PITCH", &pitch, error) &&
                   read_one(element, "ROLL", &roll, error);
    setup->groups[setup->depth] =
        (Group){vec3_from(origin), turn_group(&setup->world, yaw, pitch, roll)};
    return is_read;
}

static void place_speaker(Setup *setup, const double *position)
{
    const Group *group = &setup->groups[setup->depth];
    Vec3 turned = basis_to_world(&group->axes, world_in_metres(&setup->world, vec3_from(position)));
    setup->speaker.place = world_in_metres(&setup->world, vec3_add(group->origin, turned));
    setup->has_place = true;
}

// In a cube, the radius is along the floor, and the zenith angle stands for a height from 0 to 1.
static bool read_version_2(Setup *setup, const Element *element, GError **error)
{
    ImportedSpeaker *speaker = &setup->speaker;
    double azimuth = 0, zenith = 0, radius = 1;
    bool is_read = require(element, "Azimuth", error) &&
                   read_one(element, "Azimuth", &azimuth, error) &&
                   read_one(element, "Zenith", &zenith, error) &&
                   read_one(element, "Radius", &radius, error) &&
                   read_one(element, "OutputPatch", &speaker->channel, error) &&
                   read_one(element, "HighPassCutoff", &speaker->highpass, error) &&
                   read_switch(element, "DirectOut", &speaker->is_subwoofer, error);
    bool is_cube = setup->rig.is_dbap;
    speaker->place = vec3_scale(direction_from_angles(azimuth, is_cube ? 0 : zenith), radius);
    speaker->place.y += is_cube ? zenith / 90 : 0;
    setup->has_place = true;
    return is_read;
}

static bool read_version_4(Setup *setup, const Element *element, GError **error)
{
    double position[3] = {0};
    bool is_read = require(element, "SPEAKER_PATCH_ID", error) &&
                   require(element, "CARTESIAN_POSITION", error) &&
                   read_one(element, "SPEAKER_PATCH_ID", &setup->speaker.channel, error) &&
                   read_one(element, "HIGHPASS_FREQ", &setup->speaker.highpass, error) &&
                   read_list(element, "CARTESIAN_POSITION", position, 3, error);
    place_speaker(setup, position);
    return is_read;
}

// The first solo mutes all earlier speakers, and the later ones that are not solo too.
static void take_state(Setup *setup, const char *state)
{
    bool is_solo = name_equal(state, "solo");
    for (int i = 0; is_solo && !setup->has_solo && i < setup->rig.count; i++)
        setup->rig.speakers[i].is_muted = true;
    setup->has_solo |= is_solo;
    setup->speaker.is_muted = setup->has_solo ? !is_solo : name_equal(state, "muted");
}

// `number` is that of <SPEAKER_N>, or 0.
static bool read_speaker(Setup *setup, const Element *element, double number, GError **error)
{
    setup->speaker = (ImportedSpeaker){number};
    setup->speaker_depth = setup->depth;
    setup->has_place = false;
    take_state(setup, text_of(element, number ? "STATE" : "IO_STATE"));
    if (!read_one(element, "GAIN", &setup->speaker.db, error) ||
        !read_switch(element, "DIRECT_OUT_ONLY", &setup->speaker.is_subwoofer, error))
        return false;
    return number || (*text_of(element, "OutputPatch") ? read_version_2(setup, element, error)
                                                       : read_version_4(setup, element, error));
}

static bool read_speaker_part(Setup *setup, const Element *element, GError **error)
{
    if (name_equal(element->name, "HIGHPASS"))
        return read_one(element, "FREQ", &setup->speaker.highpass, error);
    if (!name_equal(element->name, "POSITION"))
        return true;
    static const char *const keys[] = {"X", "Y", "Z"};
    double position[3] = {0};
    for (int i = 0; i < 3; i++)
        if (!require(element, keys[i], error) || !read_one(element, keys[i], &position[i], error))
            return false;
    place_speaker(setup, position);
    return true;
}

static bool read_element(Setup *setup, const Element *element, GError **error)
{
    static const char prefix[] = "SPEAKER_";
    if (++setup->depth == DEPTH_MAX)
        return refuse(error, "elements may nest at most %d deep", DEPTH_MAX - 1);
    setup->groups[setup->depth] = setup->groups[setup->depth - 1];
    if (setup->depth == 1)
        return read_root(setup, element, error);
    if (setup->speaker_depth)
        return read_speaker_part(setup, element, error);
    if (name_equal(element->name, "SPEAKER_GROUP"))
        return read_group(setup, element, error);
    if (name_equal(element->name, "SPEAKER"))
        return read_speaker(setup, element, 0, error);
    if (g_ascii_strncasecmp(element->name, prefix, strlen(prefix)) != 0)
        return true;
    guint64 number;
    return g_ascii_string_to_unsigned(element->name + strlen(prefix), 10, 1, G_MAXINT, &number,
                                      NULL)
               ? read_speaker(setup, element, (double)number, error)
               : refuse(error, "<%.80s> must end in the speaker's channel, from 1", element->name);
}

static bool end_element(Setup *setup, const char *name, GError **error)
{
    if (setup->depth-- != setup->speaker_depth)
        return true;
    setup->speaker_depth = 0;
    return setup->has_place ? imported_rig_add(&setup->rig, setup->speaker, error)
                            : refuse(error, "<%.80s> has no <POSITION>", name);
}

// GLib can do this itself, but not at the end of an empty element.
static void name_line(GMarkupParseContext *context, GError **error)
{
    int line;
    g_markup_parse_context_get_position(context, &line, NULL);
    g_prefix_error(error, "line %d: ", line);
}

static void begin(GMarkupParseContext *context, const char *name, const char **keys,
                  const char **values, void *setup, GError **error)
{
    if (!read_element(setup, &(Element){name, keys, values}, error))
        name_line(context, error);
}

static void end(GMarkupParseContext *context, const char *name, void *setup, GError **error)
{
    if (!end_element(setup, name, error))
        name_line(context, error);
}

bool spatgris_import(const char *xml, GString *scene, GError **error)
{
    Basis axes = world_axes(AXES_BLENDER);
    Setup setup = {{"a SpatGRIS speaker set-up"}, {axes, 1}, .groups = {{.axes = axes}}};
    static const GMarkupParser parser = {begin, end};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &setup, NULL);
    return g_markup_parse_context_parse(context, xml, -1, error) &&
           g_markup_parse_context_end_parse(context, error) &&
           imported_rig_write(&setup.rig, scene, error);
}
