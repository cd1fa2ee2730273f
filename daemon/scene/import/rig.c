#include "daemon/scene/import/rig.h"

#include <string.h>

#include "daemon/model/world.h"
#include "daemon/scene/import/values.h"
#include "protocol/schema/validate.h"

enum { CHANNEL_MAX = 4096 };

static bool is_in_range(double value, KeyId key)
{
    return value >= KEYS[key].min && value <= KEYS[key].max;
}

static bool check_speaker(const ImportedSpeaker *speaker, GError **error)
{
    if (speaker->channel != rint(speaker->channel) || speaker->channel < 1 ||
        speaker->channel > CHANNEL_MAX)
        return refuse(error, "its channel is %g, and must be a whole number from 1 to %d",
                      speaker->channel, CHANNEL_MAX);
    if (!is_in_range(vec3_length(speaker->place), KEY_SPEAKER_POLAR))
        return refuse(error, "it is too far away");
    if (speaker->db > KEYS[KEY_DB].max)
        return refuse(error, "its gain is %g dB, and may be at most %g", speaker->db,
                      KEYS[KEY_DB].max);
    return speaker->highpass == 0 || is_in_range(speaker->highpass, KEY_FREQUENCY) ||
           refuse(error, "its high-pass is at %g Hz, and must be from %g to %g", speaker->highpass,
                  KEYS[KEY_FREQUENCY].min, KEYS[KEY_FREQUENCY].max);
}

bool imported_rig_add(ImportedRig *rig, ImportedSpeaker speaker, GError **error)
{
    if (!check_speaker(&speaker, error))
        return false;
    if (rig->count == SPEAKERS_MAX)
        return refuse(error, "an output may have at most %d speakers", SPEAKERS_MAX);
    int place = 0;
    while (place < rig->count && rig->speakers[place].channel < speaker.channel)
        place++;
    if (place < rig->count && rig->speakers[place].channel == speaker.channel)
        return refuse(error, "an earlier speaker has channel %g too", speaker.channel);
    memmove(&rig->speakers[place + 1], &rig->speakers[place],
            (rig->count++ - place) * sizeof speaker);
    rig->speakers[place] = speaker;
    return true;
}

void imported_rig_line_up(ImportedRig *rig)
{
    double nearest = INFINITY, farthest = 0, quietest = INFINITY, loudest = -INFINITY;
    double speed = setting_default(KEY_SPEED_OF_SOUND)->numbers[0];
    ImportedSpeaker *end = rig->speakers + rig->count;
    for (const ImportedSpeaker *speaker = rig->speakers; speaker < end; speaker++) {
        if (speaker->is_subwoofer)
            continue;
        nearest = fmin(nearest, vec3_length(speaker->place));
        farthest = fmax(farthest, vec3_length(speaker->place));
        quietest = fmin(quietest, speaker->db);
        loudest = fmax(loudest, speaker->db);
    }
    // A centimetre is about a frame. Distances that no delay could make up for are not metres.
    rig->is_lined_up =
        farthest - nearest > 0.01 && is_in_range((farthest - nearest) / speed, KEY_DELAY);
    for (ImportedSpeaker *speaker = rig->speakers; rig->is_lined_up && speaker < end; speaker++) {
        if (speaker->is_subwoofer)
            continue;
        double distance = vec3_length(speaker->place);
        speaker->delay = (farthest - distance) / speed;
        speaker->db += quietest == loudest ? 20 * log10(distance / farthest) : 0;
    }
}

// Most files hold the rounding of floats, in numbers that were typed with a decimal or two.
static double rounded(double value, double parts)
{
    return rint(value * parts) / parts + 0;
}

static Vec3 polar_of(const ImportedSpeaker *speaker)
{
    const World world = {world_axes(AXES_UNITY), 1};
    Vec3 polar = world_to_polar(&world, speaker->place);
    polar = (Vec3){rounded(polar.x, 100), rounded(polar.y, 100), rounded(polar.z, 1000)};
    polar.x = fabs(polar.y) == 90 ? 0 : polar.x == -180 ? 180 : polar.x;
    return polar;
}

static int count_subwoofers(const ImportedRig *rig)
{
    int count = 0;
    for (int i = 0; i < rig->count; i++)
        count += rig->speakers[i].is_subwoofer;
    return count;
}

// The one high-pass that all but the subwoofers have, where that can be the crossover; else 0.
static double find_crossover(const ImportedRig *rig)
{
    double hertz = -1;
    for (const ImportedSpeaker *speaker = rig->speakers; speaker < rig->speakers + rig->count;
         speaker++)
        if (!speaker->is_subwoofer)
            hertz = hertz < 0 || hertz == speaker->highpass ? speaker->highpass : 0;
    return count_subwoofers(rig) && is_in_range(hertz, KEY_CROSSOVER) ? hertz : 0;
}

static void write_output(const ImportedRig *rig, double crossover, GString *scene)
{
    g_string_append_printf(scene, "# Imported from %s. Each speaker is named after its channel.\n",
                           rig->program);
    if (rig->is_lined_up)
        g_string_append(scene,
                        "# Nearer speakers are lined up with the farthest. If the room's own "
                        "processor does that,\n# take out `delay` and `db`.\n");
    g_string_append(scene, "\n[output]\nlayout = custom\n");
    if (rig->is_dbap)
        g_string_append(scene, "# The speakers stand in the world, in the file's own units.\n"
                               "panning = dbap\n");
    if (count_subwoofers(rig) && !rig->wants_crossover && !crossover)
        g_string_append(scene, "# Direct outputs are marked as subwoofers, so nothing is panned to "
                               "them.\n# If all of them are subwoofers, set this to 80.\n");
    if (crossover || (count_subwoofers(rig) && !rig->wants_crossover))
        append_numbers(scene, "crossover", &crossover, 1);
}

// Two Butterworth filters make a fourth-order Linkwitz-Riley one.
static void write_highpass(const ImportedSpeaker *speaker, GString *scene)
{
    g_string_append_printf(scene, "effects = ch%g_highpass_1 ch%g_highpass_2\n", speaker->channel,
                           speaker->channel);
    for (int stage = 1; stage <= 2; stage++) {
        g_string_append_printf(scene, "\n[effect ch%g_highpass_%d]\ntype = highpass\n",
                               speaker->channel, stage);
        append_numbers(scene, "frequency", &(double){rounded(speaker->highpass, 100)}, 1);
    }
}

static void write_speaker(const ImportedSpeaker *speaker, bool names_port, double crossover,
                          GString *scene)
{
    double polar[3], db = rounded(fmax(speaker->db, KEYS[KEY_DB].min), 100);
    double delay = rounded(speaker->delay, 1e6);
    vec3_store(polar, polar_of(speaker));
    g_string_append_printf(scene, "\n[speaker ch%g]\n", speaker->channel);
    if (polar[2] > 0 || !speaker->is_subwoofer)
        append_numbers(scene, "polar", polar, 3);
    if (speaker->is_subwoofer)
        g_string_append(scene, "subwoofer = yes\n");
    if (names_port)
        g_string_append_printf(scene, "port = system:playback_%g\n", speaker->channel);
    if (db != 0)
        append_numbers(scene, "db", &db, 1);
    if (delay != 0)
        append_numbers(scene, "delay", &delay, 1);
    if (speaker->is_muted)
        g_string_append(scene, "mute = yes\n");
    if (speaker->highpass && (speaker->is_subwoofer || !crossover))
        write_highpass(speaker, scene);
}

bool imported_rig_write(const ImportedRig *rig, GString *scene, GError **error)
{
    if (count_subwoofers(rig) == rig->count)
        return refuse(error, "it has no speaker that a sound can be panned to");
    const ImportedSpeaker *end = rig->speakers + rig->count;
    for (const ImportedSpeaker *speaker = rig->speakers; speaker < end; speaker++)
        if (!rig->is_dbap && !speaker->is_subwoofer && polar_of(speaker).z <= 0.001)
            return refuse(error,
                          "the speaker on channel %g is at the listener, so it has no direction",
                          speaker->channel);
    double crossover = rounded(find_crossover(rig), 100);
    bool skips_channels = end[-1].channel > rig->count;
    write_output(rig, crossover, scene);
    for (const ImportedSpeaker *speaker = rig->speakers; speaker < end; speaker++)
        write_speaker(speaker, skips_channels, crossover, scene);
    return true;
}
