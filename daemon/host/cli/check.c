#include "daemon/host/cli/check.h"

#include <stdio.h>

#include "daemon/base/log.h"
#include "daemon/dsp/binaural/hrtf.h"
#include "daemon/host/cli/check_meshes.h"
#include "daemon/host/cli/commands.h"
#include "daemon/host/net/network.h"
#include "daemon/samples/sound_file.h"
#include "daemon/scene/adm.h"
#include "daemon/scene/cues.h"
#include "daemon/scene/rack.h"
#include "daemon/scene/reader.h"

enum { USUAL_RATE = 48000 };

// The reader has reported any file that is missing.
static bool is_there(const Setting *path)
{
    return g_file_test(path->words[0], G_FILE_TEST_EXISTS);
}

// The reader has compared it with an `exit` that is given.
static void check_entry(const Section *sound, const char *path, double length, Faults *faults)
{
    const Setting *entry = section_get(sound, KEY_ENTRY);
    if (length > 0 && entry->numbers[0] >= length && !section_get(sound, KEY_EXIT)->numbers[0])
        faults_error(faults, entry->line,
                     "entry: %g must come before the exit, which is the end of %s at %g",
                     entry->numbers[0], path, length);
}

// Returns the facts of the file that has most channels.
static SoundInfo check_sound(const Section *sound, Faults *faults)
{
    SoundInfo widest = {0};
    const Setting *points = section_get(sound, KEY_LOOP_POINTS);
    for (guint i = 0; i < sound->settings->len; i++) {
        const Setting *file = sound->settings->pdata[i];
        g_autoptr(GError) error = NULL;
        g_autofree char *flaw = NULL;
        int line = file->line ? file->line : sound->line;
        if (file->key != KEY_FILE || !is_there(file))
            continue;
        SoundInfo info = sound_file_check(
            file->words[0], loop_points_of(points ? points->numbers : NULL), &flaw, &error);
        if (!info.channels)
            faults_error(faults, line, "%s", error->message);
        else if (flaw)
            faults_warn(faults, line, "%s", flaw);
        check_entry(sound, file->words[0], info.seconds, faults);
        widest = info.channels > widest.channels ? info : widest;
    }
    return widest;
}

static void check_channel_list(const Section *player, const char *sound, int width, Faults *faults)
{
    const Setting *list = section_get(player, KEY_CHANNELS);
    if (width && list && list->count && width != list->count)
        faults_warn(faults, list->line, "channels: the list has %d, and \"%s\" has %d; %s",
                    list->count, sound, width,
                    width > list->count ? "the rest are dropped, which - would say"
                                        : "the last speakers get nothing");
}

static bool chooses_channels(const Section *section)
{
    return settings_find(section->settings, KEY_AMBIX) ||
           settings_find(section->settings, KEY_CHANNELS) ||
           settings_find(section->settings, KEY_SPEAKERS);
}

static bool has_speaker_for_each(const Scene *scene, const OutputPlan *plan, int channels)
{
    int mains = 0;
    for (int i = plan->first; i < plan->first + plan->channels; i++)
        mains += !speaker_is_subwoofer(scene->sections[KIND_SPEAKER]->pdata[i]);
    return channels == mains || channels == plan->channels;
}

// On a custom layout a field that does not say what it is would come from the wrong directions.
static void check_field(const Scene *scene, const Section *player, const Section *sound,
                        SoundInfo info, Faults *faults)
{
    if ((info.channels != 9 && info.channels != 16) || info.says_channels ||
        chooses_channels(player) || chooses_channels(sound))
        return;
    FOR_EACH_PLAN (plan, scene)
        if (plan->layout == LAYOUT_CUSTOM && !has_speaker_for_each(scene, plan, info.channels))
            return faults_warn(faults, player->line,
                               "a custom layout plays the %d channels of \"%s\" one by one; set "
                               "`ambix = yes` if it is ambisonic, and `ambix = no` if not",
                               info.channels, sound->name);
}

// `infos` has those of each sound, with no channels where they are not known.
static void check_channels(const Scene *scene, Kind kind, const SoundInfo *infos, Faults *faults)
{
    for (guint i = 0; i < scene->sections[kind]->len; i++) {
        const Section *section = scene->sections[kind]->pdata[i];
        const char *name = kind == KIND_SOUND ? section->name : section_word(section, KEY_SOUND);
        const Section *sound = name ? scene_find(scene, KIND_SOUND, name) : NULL;
        if (sound)
            check_channel_list(section, name, infos[sound->index].channels, faults);
        if (sound && kind != KIND_SOUND)
            check_field(scene, section, sound, infos[sound->index], faults);
    }
}

static void check_sounds(const Scene *scene, Faults *faults)
{
    const GPtrArray *sounds = scene->sections[KIND_SOUND];
    g_autofree SoundInfo *infos = g_new(SoundInfo, sounds->len);
    for (guint i = 0; i < sounds->len; i++)
        infos[i] = check_sound(sounds->pdata[i], faults);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (key_belongs(KEY_CHANNELS, kind))
            check_channels(scene, kind, infos, faults);
}

// `sofa` is NULL for the default. Each file is tried once, however many outputs name it.
static void check_head(const Setting *sofa, GHashTable *tried, Faults *faults)
{
    if (!g_hash_table_add(tried, sofa ? sofa->words[0] : "") || (sofa && !is_there(sofa)))
        return;
    GError *error = NULL;
    g_autoptr(Hrtf) hrtf =
        hrtf_load(sofa ? sofa->words[0] : NULL, USUAL_RATE, SIMD_BASELINE, &error);
    if (!hrtf)
        faults_take(faults, sofa ? sofa->line : 0, "", &error);
}

static void check_files(const Scene *scene, Faults *faults)
{
    g_autoptr(GHashTable) heads = g_hash_table_new(g_str_hash, g_str_equal);
    check_sounds(scene, faults);
    check_meshes(scene, faults);
    FOR_EACH_PLAN (plan, scene)
        if (plan->layout == LAYOUT_BINAURAL)
            check_head(section_get(plan->section, KEY_HRTF), heads, faults);
}

static void check_network(const Scene *scene, Faults *faults)
{
    GError *error = NULL;
    const Setting *allow = scene_get(scene, KEY_ALLOW);
    if (!network_check(scene_word(scene, KEY_LISTEN), scene_word(scene, KEY_ALLOW), &error))
        faults_take(faults, allow ? allow->line : scene_get(scene, KEY_LISTEN)->line, "", &error);
    else if (scene_adm_listen(scene) &&
             !network_check(scene_adm_listen(scene), scene_word(scene, KEY_ALLOW), &error))
        faults_take(faults, scene_get(scene, KEY_ADM_LISTEN)->line, "listen", &error);
}

static void print_ports(const Section *effect, const Plugin *plugin)
{
    printf("[effect %s] is %s, with %d in and %d out\n", effect->name, plugin->name, plugin->inputs,
           plugin->outputs);
    for (const PluginPort *port = plugin->ports; port < plugin->ports + plugin->port_count; port++)
        if (port_is_setting(port))
            printf("  port/%s: %s, %g to %g, default %g\n", port->symbol, port->name,
                   port_min(port, USUAL_RATE), port_max(port, USUAL_RATE),
                   port_initial(port, USUAL_RATE));
    for (guint i = 0; i < plugin->presets->len; i++)
        printf("  preset: %s\n", (const char *)plugin->presets->pdata[i]);
}

static void check_rack(const Scene *scene, Faults *faults)
{
    g_autoptr(Rack) rack = rack_try(scene, USUAL_RATE, faults);
    for (guint i = 0; i < scene->sections[KIND_EFFECT]->len; i++) {
        const Section *effect = scene->sections[KIND_EFFECT]->pdata[i];
        const Blueprint *blueprint = rack_find(rack, KIND_EFFECT, effect->name);
        if (blueprint && blueprint->plugin)
            print_ports(effect, blueprint->plugin);
    }
}

static void print_summary(const Scene *scene)
{
    printf("%s: ok", scene->path);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        guint count = scene->sections[kind]->len;
        if (kind_is_named(kind) && count > KINDS[kind].has_main && kind != KIND_SPEAKER &&
            kind != KIND_BUS && kind != KIND_MATERIAL)
            printf(", %u %s%s", count, KINDS[kind].name,
                   count == 1 || kind == KIND_GEOMETRY ? "" : "s");
    }
    printf(", %d channel%s\n", scene->channels, scene->channels == 1 ? "" : "s");
}

int command_check(char **arguments)
{
    if (!command_parse(&arguments, NULL, 1))
        return EXIT_USAGE;
    Faults faults;
    faults_init(&faults, arguments[1]);
    g_autoptr(Scene) scene = scene_read_despite_faults(&faults);
    if (scene) {
        check_files(scene, &faults);
        if (scene->channels)
            check_rack(scene, &faults);
        check_network(scene, &faults);
        scene_warn_of_loops(scene, &faults);
    }
    command_print_faults(&faults);
    if (scene && !faults.errors)
        print_summary(scene);
    faults_clear(&faults);
    return faults.errors ? EXIT_REFUSED : EXIT_DONE;
}
