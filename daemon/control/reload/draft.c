#include "daemon/control/reload/draft.h"

#include "daemon/base/log.h"
#include "daemon/control/players/players.h"
#include "daemon/control/players/sounds.h"
#include "daemon/scene/reader.h"
#include "daemon/scene/settling.h"

void holdings_clear(void *data)
{
    Holdings *holdings = data;
    engine_kit_clear(&holdings->kit);
    g_clear_pointer(&holdings->watch, watch_free);
    g_clear_pointer(&holdings->rack, rack_free);
    g_clear_pointer(&holdings->loader, loader_free);
    g_clear_pointer(&holdings->scene, scene_free);
}

Loader *holdings_new_loader(const Tree *tree, const Scene *scene, int rate)
{
    Loader *loader =
        loader_new(rate, (size_t)scene_number(scene, KEY_MEMORY) << 20, tree->timeline.now);
    if (loader && tree->tasks.is_sliced)
        loader_start(loader);
    return loader;
}

Loader *draft_loader(const Draft *draft)
{
    return draft->next.loader ? draft->next.loader : draft->tree->loader;
}

static void refuse_for_faults(GStrv lines, int errors, GError **error)
{
    while (lines[0] && lines[1] && strstr(*lines, ": warning: "))
        lines++;
    (void)refuse(error, "%s%s", *lines, errors > 1 ? " (and more; see the log)" : "");
}

// A running server plays what it can, unless an edit has asked for it.
static Faults rack_faults(const Tree *tree, const Scene *scene, const Scene *edited)
{
    Faults faults;
    faults_init(&faults, scene->path);
    faults.is_forgiving = tree->tasks.is_sliced;
    faults.playing = edited;
    return faults;
}

static void conclude(Faults *faults, bool is_logged, GError **error)
{
    g_auto(GStrv) lines = faults_list(faults);
    for (char **line = lines; is_logged && *line; line++)
        if (faults->errors != 1 || faults->warnings)
            log_plain("%s", *line);
    if (faults->errors)
        refuse_for_faults(lines, faults->errors, error);
    faults_clear(faults);
}

bool holdings_load_first_rack(Tree *tree, GError **error)
{
    Faults faults = rack_faults(tree, tree->scene, NULL);
    tree->rack = rack_load(tree->scene, tree->timeline.rate, tree->tasks.is_sliced, NULL, &faults);
    bool is_loaded = !faults.errors;
    conclude(&faults, true, error);
    return is_loaded;
}

Draft draft_new(Tree *tree, int rate)
{
    return (Draft){tree, rate, .awaited = g_ptr_array_new_with_free_func(g_free),
                   .samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_release)};
}

Holdings draft_clear(Draft *draft)
{
    g_ptr_array_unref(draft->samples);
    g_ptr_array_unref(draft->awaited);
    g_clear_pointer(&draft->changed_files, g_ptr_array_unref);
    g_clear_pointer(&draft->meshes, meshes_free);
    g_strfreev(draft->faults);
    g_free(draft->copy);
    g_clear_error(&draft->error);
    return draft->next;
}

// A sound that only the folder held would leave the scene with its file, and end what waits for it.
static void list_awaited_sounds(const Tree *tree, GPtrArray *names)
{
    for (const GList *link = tree->players->waiting.head; link; link = link->next) {
        const Thing *sound = ((const Thing *)link->data)->sound;
        if (sound->section && !sound->section->line)
            g_ptr_array_add(names, g_strdup(sound->name));
    }
}

void draft_begin(Draft *draft, bool is_asked, const char *copy)
{
    Tree *tree = draft->tree;
    draft->is_asked = is_asked;
    draft->rate = draft->rate ? draft->rate : tree->timeline.rate;
    draft->playing = tree->scene;
    draft->playing_rack = tree->rack;
    draft->copy = g_strdup(copy);
    list_awaited_sounds(tree, draft->awaited);
    draft->meshes = meshes_new(tree);
    draft->changed_files = loader_list(tree->loader);
}

static void keep_awaited_sounds(Scene *scene, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++)
        if (!scene_find(scene, KIND_SOUND, names->pdata[i]) &&
            (int)scene->sections[KIND_SOUND]->len < KINDS[KIND_SOUND].most) {
            scene_add(scene, KIND_SOUND, names->pdata[i], 0);
            scene->absences++;
        }
}

static void read_scene(Draft *draft)
{
    const char *path = draft->playing->path;
    Faults faults;
    faults_init(&faults, draft->copy ? draft->copy : path);
    faults.is_forgiving = draft->tree->tasks.is_sliced;
    faults.playing = draft->playing;
    // A sound whose file has left the folder stays until a reload, since it may be playing.
    draft->next.scene = draft->is_refresh
                            ? scene_read_text(&faults, draft->playing->text, draft->playing)
                        : draft->copy                  ? scene_read_earlier(&faults, path)
                        : draft->tree->tasks.is_sliced ? scene_read_settled(&faults)
                                                       : scene_read(&faults);
    draft->faults = faults_list(&faults);
    if (!draft->next.scene)
        refuse_for_faults(draft->faults, faults.errors, &draft->error);
    else if (scene_is_blank(draft->next.scene) && !scene_is_blank(draft->playing))
        (void)refuse(&draft->error, "%s is empty, as a file is while it is being saved", path);
    else
        keep_awaited_sounds(draft->next.scene, draft->awaited);
    faults_clear(&faults);
}

void draft_read(void *data)
{
    Draft *draft = data;
    if (draft->is_asked || draft->is_refresh)
        read_scene(draft);
    else
        draft->next.scene = scene_ref(draft->playing);
    if (!draft->error)
        meshes_load(draft->meshes, draft->next.scene, !draft->is_asked, &draft->error);
    if (!draft->error) {
        Faults faults =
            rack_faults(draft->tree, draft->next.scene, draft->is_asked ? draft->playing : NULL);
        draft->next.rack = rack_load(draft->next.scene, draft->rate, faults.is_forgiving,
                                     draft->playing_rack, &faults);
        conclude(&faults, !draft->is_refresh, &draft->error);
    }
    loader_keep_changed(draft->changed_files, draft->is_refresh);
}

static bool has_news(const Draft *draft)
{
    const Scene *old = draft->tree->scene, *new = draft->next.scene;
    // A new file may be one that is left out.
    for (char **line = draft->faults; new->listing.names != old->listing.names &&*line; line++)
        log_limited(LOG_SOUND_FILE, "%s", *line);
    return meshes_have_news(draft->meshes) || new->absences != old->absences ||
           new->listing.names != old->listing.names || draft->changed_files->len;
}

bool draft_review(Draft *draft)
{
    Tree *tree = draft->tree;
    for (char **line = draft->faults; draft->is_asked && *line; line++)
        replies_log(&tree->replies, false, "%s", *line);
    if (!draft->error && draft->rate != tree->timeline.rate &&
        !(draft->next.loader = holdings_new_loader(tree, draft->next.scene, draft->rate)))
        (void)refuse(&draft->error, "there is not enough memory");
    if (draft->error || (draft->is_refresh && !has_news(draft)))
        return false;
    loader_forget(tree->loader, draft->changed_files);
    return true;
}

// Asks for the files of one sound, or checks that each can be played. A bad one refuses the edit,
// unless the scene that plays names it too.
static void visit_sound(Draft *draft, const Section *sound, bool is_checking)
{
    Loader *loader = draft_loader(draft);
    const Section *old = scene_find(draft->playing, KIND_SOUND, sound->name);
    const Thing *unedited =
        draft->is_refresh ? things_find(draft->tree, KIND_SOUND, sound->name) : NULL;
    g_autoptr(GPtrArray) samples = sound_find_samples(loader, sound, unedited);
    for (guint i = 0; i < samples->len && !draft->error; i++) {
        Sample *sample = samples->pdata[i];
        if (!is_checking) {
            sample_retain(sample);
            g_ptr_array_add(draft->samples, sample);
        }
        if (loader_require(loader, sample) == LOAD_FAILED && is_checking && draft->is_asked &&
            !(old && old->is_used && section_names(old, loader_path(sample))))
            (void)refuse(&draft->error, "%s", loader_failure(loader, sample));
    }
}

// Two rounds of the scene's sounds, with the wait for their files between.
bool draft_load_sounds(Draft *draft)
{
    const GPtrArray *sounds = draft->next.scene->sections[KIND_SOUND];
    while (draft->sections_asked < 2 * sounds->len) {
        bool is_checking = draft->sections_asked >= sounds->len;
        if (!tasks_have_time(&draft->tree->tasks))
            return false;
        if (is_checking && draft->samples_arrived < draft->samples->len) {
            if (loader_require(draft_loader(draft),
                               draft->samples->pdata[draft->samples_arrived]) == LOAD_PENDING)
                return false;
            draft->samples_arrived++;
            continue;
        }
        const Section *sound = sounds->pdata[draft->sections_asked++ % sounds->len];
        if (sound->is_used)
            visit_sound(draft, sound, is_checking);
    }
    return true;
}

void draft_build_engine(void *data)
{
    Draft *draft = data;
    engine_kit_clear(&draft->next.kit);
    if (!engine_kit_build(&draft->next.kit, draft->next.scene, draft->rate, draft_loader(draft),
                          &draft->error))
        return;
    Faults faults = rack_faults(draft->tree, draft->next.scene, NULL);
    rack_restock(draft->next.rack, draft->next.scene, &faults);
    conclude(&faults, true, &draft->error);
}
