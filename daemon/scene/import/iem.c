#include "daemon/scene/import/iem.h"

#include "daemon/scene/import/rig.h"

// Either kind of layout may have either kind of list.
static const json_t *either(const json_t *object, const char *key, const char *other_key)
{
    const json_t *value = json_object_get(object, key);
    return value ? value : json_object_get(object, other_key);
}

static const json_t *layout_of(const json_t *root)
{
    return either(root, "LoudspeakerLayout", "GenericLayout");
}

bool iem_is_file(const json_t *root)
{
    return layout_of(root) || json_object_get(root, "Decoder");
}

// An imaginary speaker only closes a gap in the layout, which our panner does by itself.
static bool add_speaker(ImportedRig *rig, const json_t *element, bool *has_radii, GError **error)
{
    static const char *const needed[] = {"Azimuth", "Elevation", "Channel"};
    double leftward = 0, elevation = 0, radius = 0, gain = 1, channel = 0;
    bool is_imaginary = false;
    if (!read_flag(element, "IsImaginary", &is_imaginary, error))
        return false;
    if (is_imaginary)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (!json_object_get(element, needed[i]))
            return refuse(error, "it has no \"%s\"", needed[i]);
    if (!read_number(element, "Azimuth", &leftward, error) ||
        !read_number(element, "Elevation", &elevation, error) ||
        !read_number(element, "Radius", &radius, error) ||
        !read_number(element, "Gain", &gain, error) ||
        !read_number(element, "Channel", &channel, error))
        return false;
    if (gain < 0)
        return refuse(error, "\"Gain\" is a factor, not decibels, and may not be below 0");
    // The plug-ins use only a real speaker's direction, so its radius may be anything.
    *has_radii &= radius > 0.01;
    Vec3 place =
        vec3_scale(direction_from_angles(-leftward, elevation), radius > 0.01 ? radius : 1);
    return imported_rig_add(rig, (ImportedSpeaker){channel, place, 20 * log10(gain)}, error);
}

static bool add_subwoofer(ImportedRig *rig, const json_t *decoder, GError **error)
{
    double channel = 0;
    bool is_added =
        read_number(decoder, "SubwooferChannel", &channel, error) &&
        (channel <= 0 ||
         imported_rig_add(rig, (ImportedSpeaker){channel, .is_subwoofer = true}, error));
    if (!is_added)
        g_prefix_error(error, "the subwoofer: ");
    return is_added;
}

bool iem_import(const json_t *root, GString *scene, GError **error)
{
    const json_t *list = either(layout_of(root), "Loudspeakers", "Elements");
    if (!json_is_array(list))
        return refuse(error, "it has no \"LoudspeakerLayout\" with a list of \"Loudspeakers\"; in "
                             "the AllRADecoder, tick \"Export Layout\"");
    ImportedRig rig = {"an IEM layout", .wants_crossover = true};
    bool has_radii = true;
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!add_speaker(&rig, json_array_get(list, i), &has_radii, error)) {
            g_prefix_error(error, "speaker %zu of the list: ", i + 1);
            return false;
        }
    }
    if (has_radii)
        imported_rig_line_up(&rig);
    return add_subwoofer(&rig, json_object_get(root, "Decoder"), error) &&
           imported_rig_write(&rig, scene, error);
}
