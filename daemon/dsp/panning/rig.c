#include "daemon/dsp/panning/rig.h"

#include "daemon/dsp/panning/ambisonics.h"
#include "protocol/error.h"

static const double NAMED_RADIUS = 2;  // metres from the origin to a named layout's speakers
static const double TOO_CLOSE = 0.001; // metres

static void place_named(Rig *rig)
{
    rig->count = layout_channels(rig->layout);
    for (int i = 0; i < rig->count; i++) {
        rig->channels[i] = layout_channel(rig->layout, i);
        rig->places[i] = vec3_scale(rig->channels[i].direction, NAMED_RADIUS);
        rig->names[i] = layout_is_ambix(rig->layout) ? g_strdup_printf("acn%d", i)
                                                     : g_strdup(role_name(rig->channels[i].role));
    }
}

static bool is_lfe(const SpeakerPlace *speaker)
{
    return speaker->is_subwoofer || role_from_name(speaker->name) == ROLE_LFE;
}

static void add_subwoofer(Rig *rig, const SpeakerPlace *speaker)
{
    rig->channels[rig->count] = (Channel){ROLE_LFE};
    rig->places[rig->count] = speaker->position;
    rig->names[rig->count++] = g_strdup(speaker->name);
}

// On a named output, a named layout's channels are OUTPUT.left and so on.
static int find_channel(const Rig *rig, const SpeakerPlace *speaker)
{
    const char *dot = strrchr(speaker->name, '.');
    int channel = rig_find(rig, role_from_name(dot ? dot + 1 : speaker->name));
    return channel < layout_channels(rig->layout) ? channel : -1;
}

static bool add_subwoofers(Rig *rig, const SpeakerPlace *speakers, int count, GError **error)
{
    for (int i = 0; i < count; i++)
        if (!speakers[i].is_subwoofer && find_channel(rig, &speakers[i]) < 0 &&
            vec3_length(speakers[i].position) > 0)
            return true;
    for (const SpeakerPlace *speaker = speakers; speaker < speakers + count; speaker++) {
        if (!speaker->is_subwoofer)
            continue;
        int own = find_channel(rig, speaker);
        if (own >= 0 && rig->channels[own].role != ROLE_LFE)
            return refuse(error,
                          "speaker \"%s\" is one that this layout pans to, so it cannot be a "
                          "subwoofer: give the subwoofer a name of its own",
                          speaker->name);
        if (own < 0 && rig->count == SPEAKERS_MAX)
            return refuse(error, "an output may have at most %d speakers", SPEAKERS_MAX);
        if (own < 0)
            add_subwoofer(rig, speaker);
        rig->has_subwoofer = true;
    }
    return true;
}

static bool check_custom(const SpeakerPlace *custom, int count, bool is_dbap, GError **error)
{
    if (count < 1 || count > SPEAKERS_MAX)
        return refuse(error, "a custom layout needs 1 to %d speakers, not %d", SPEAKERS_MAX, count);
    bool can_pan = false;
    for (int i = 0; i < count; i++) {
        double distance = vec3_length(custom[i].position);
        if (!isfinite(distance))
            return refuse(error, "speaker \"%s\" is too far away", custom[i].name);
        if (distance < TOO_CLOSE && !is_dbap && !is_lfe(&custom[i]) && count > 1)
            return refuse(error,
                          "speaker \"%s\" is at the listener, so it has no direction: "
                          "give it a position, or use panning = dbap",
                          custom[i].name);
        can_pan |= !is_lfe(&custom[i]);
    }
    if (!can_pan)
        return refuse(error,
                      "speaker \"%s\" is alone, and nothing is panned to an LFE or a subwoofer: "
                      "add another",
                      custom[0].name);
    return true;
}

static Vec3 middle_of(const SpeakerPlace *custom, int count)
{
    Vec3 sum = {0};
    int speakers = 0;
    for (int i = 0; i < count; i++) {
        if (!is_lfe(&custom[i])) {
            sum = vec3_add(sum, custom[i].position);
            speakers++;
        }
    }
    return vec3_scale(sum, 1.0 / speakers);
}

// A speaker in the very middle is taken to hang overhead.
static void place_custom(Rig *rig, const SpeakerPlace *custom, int count, Vec3 middle)
{
    rig->count = count;
    for (int i = 0; i < count; i++) {
        Vec3 offset = vec3_sub(custom[i].position, middle);
        Vec3 direction = vec3_length(offset) < TOO_CLOSE ? (Vec3){0, 1, 0} : vec3_unit(offset);
        rig->channels[i] = is_lfe(&custom[i])
                               ? (Channel){ROLE_LFE}
                               : (Channel){role_from_name(custom[i].name), direction};
        rig->has_subwoofer |= custom[i].is_subwoofer;
        rig->places[i] = custom[i].position;
        rig->names[i] = g_strdup(custom[i].name);
    }
}

bool rig_init(Rig *rig, Layout layout, bool is_dbap, const SpeakerPlace *custom, int count,
              GError **error)
{
    *rig = (Rig){.layout = layout};
    Vec3 middle = {0};
    bool has_speakers = layout != LAYOUT_BINAURAL && !layout_is_ambix(layout);
    if (layout == LAYOUT_CUSTOM) {
        if (!check_custom(custom, count, is_dbap, error))
            return false;
        if (is_dbap)
            middle = middle_of(custom, count);
        place_custom(rig, custom, count, middle);
    } else {
        place_named(rig);
        if (has_speakers && !add_subwoofers(rig, custom, count, error)) {
            rig_clear(rig);
            return false;
        }
    }
    for (int i = 0; i < rig->count; i++) {
        if (rig->channels[i].role != ROLE_LFE) {
            rig->everywhere[i] = 1;
            rig->mains[rig->main_count++] = i;
        }
    }
    gains_normalise(rig->everywhere, rig->count);

    if (has_speakers && layout != LAYOUT_STEREO)
        rig->vbap = vbap_new(rig->channels, rig->count);
    if (has_speakers && is_dbap)
        rig->dbap = dbap_new(rig->channels, rig->places, rig->count, middle);
    return true;
}

void rig_clear(Rig *rig)
{
    vbap_free(rig->vbap);
    g_free(rig->dbap);
    for (int i = 0; i < rig->count; i++)
        g_free(rig->names[i]);
    *rig = (Rig){0};
}

int rig_find(const Rig *rig, Role role)
{
    for (int i = 0; i < rig->count && role != ROLE_NONE; i++)
        if (rig->channels[i].role == role)
            return i;
    return -1;
}

void rig_pan(const Rig *rig, const float direction[3], float spread, PanHint *hint, float *gains)
{
    if (rig->vbap) {
        vbap_pan(rig->vbap, direction, hint, gains);
        if (spread > 0) {
            gains_blend(gains, 1 - spread, rig->everywhere, spread, rig->count);
            gains_normalise(gains, rig->count);
        }
    } else if (rig->layout == LAYOUT_STEREO) {
        gains_clear(gains, rig->count);
        rig_pan_stereo(direction, spread, gains);
    } else if (rig->layout == LAYOUT_BINAURAL) {
        gains[0] = gains[1] = 1; // the HRTF has done the panning
    } else {
        ambisonics_encode(direction, spread, rig->count, gains);
    }
}

void rig_pan_towards(const Rig *rig, Vec3 direction, float *gains)
{
    float towards[] = {direction.x, direction.y, direction.z};
    if (rig->layout == LAYOUT_BINAURAL)
        rig_pan_stereo(towards, 0, gains);
    else
        rig_pan(rig, towards, 0, &(PanHint){0}, gains);
}
