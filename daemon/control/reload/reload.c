#include "daemon/control/reload/reload.h"

#include "daemon/base/job.h"
#include "daemon/base/log.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/players/players.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/reload/edit.h"
#include "daemon/control/reload/engines.h"
#include "daemon/control/reload/watch.h"
#include "daemon/control/things/batch.h"
#include "daemon/scene/reader.h"
#include "daemon/scene/settling.h"

enum { ASKERS_MAX = 64 };
static const double REFRESH_SECONDS = 2, WATCH_SECONDS = 0.25;

// What is slow to free.
typedef struct {
    Scene *scene;
    EngineKit kit;
    Loader *loader;
    Watch *watch; // of that loader
    Rack *rack;
} Holdings;

typedef struct Reloads {
    EngineKit kit;         // that plays
    char *copy;            // see reloads_read_from()
    struct Reload *queued; // one that has yet to read the file, and so can serve more askers
    Timer refresh, look;
    Watch *watch;
    Job disposal;
    Holdings disposed;
} Reloads;

typedef struct Reload Reload;
// Goes on to a later phase, or returns false to wait.
typedef bool Phase(Reload *reload);

struct Reload {
    Task task;
    Tree *tree;
    Phase *phase; // NULL once it has ended
    int rate;
    bool is_refresh; // it reads the same text, for files that were missing, are new or have changed
    Peer askers[ASKERS_MAX];
    int asker_count;

    Job job; // the rest is the job's while that runs
    const Scene *playing;
    const Rack *playing_rack;
    char *copy;
    GPtrArray *awaited; // names of sounds that stay in the scene without a file
    Holdings next;      // the engine and the loader are NULL unless new ones are needed
    GStrv faults;
    Meshes *meshes;
    GPtrArray *changed_files, *samples;
    guint sections_asked, samples_arrived;
    GError *error;
};

static void clear_holdings(void *data)
{
    Holdings *holdings = data;
    engine_kit_clear(&holdings->kit);
    g_clear_pointer(&holdings->watch, watch_free);
    g_clear_pointer(&holdings->rack, rack_free);
    g_clear_pointer(&holdings->loader, loader_free);
    g_clear_pointer(&holdings->scene, scene_free);
}

static void dispose_of(Tree *tree, Holdings holdings)
{
    job_join(&tree->reloads->disposal);
    tree->reloads->disposed = holdings;
    job_start(&tree->reloads->disposal, clear_holdings, &tree->reloads->disposed,
              tree->tasks.is_sliced);
}

static Loader *new_loader(const Tree *tree, const Scene *scene, int rate)
{
    Loader *loader =
        loader_new(rate, (size_t)scene_number(scene, KEY_MEMORY) << 20, tree->timeline.now);
    if (loader && tree->tasks.is_sliced)
        loader_start(loader);
    return loader;
}

static Loader *loader_of(const Reload *reload)
{
    return reload->next.loader ? reload->next.loader : reload->tree->loader;
}

static void watch_absences(Tree *tree)
{
    bool lacks_any = tree->scene->absences;
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY)
        lacks_any |= geometry_lacks_mesh(geometry);
    timer_set_after(&tree->timeline, &tree->reloads->refresh, lacks_any ? REFRESH_SECONDS : 0);
}

static void note_outcome(const Reload *reload)
{
    Tree *tree = reload->tree;
    const Scene *read = reload->next.scene;
    bool differs = reload->error && (!read || g_strcmp0(read->text, tree->scene->text));
    g_free(tree->refused_edit);
    tree->refused_edit = differs ? g_strdup(reload->error->message) : NULL;
}

// The old engine goes with the reload.
static bool await_old_engines_end(Reload *reload)
{
    const Host *host = &reload->tree->replies.host;
    if (host->plays_old_engine && host->plays_old_engine(host->context))
        return false;
    reload->phase = NULL;
    return true;
}

static bool end(Reload *reload, const Scene *replaced)
{
    Tree *tree = reload->tree;
    Replies *replies = &tree->replies;
    watch_absences(tree);
    if (reload->asker_count)
        note_outcome(reload);
    if (reload->error && !reload->is_refresh) {
        g_prefix_error(&reload->error, "the old scene plays on: ");
        for (int i = 0; i < MAX(reload->asker_count, 1); i++)
            publish_refusal(replies, &reload->askers[i], "/server/reload", reload->error->message);
    } else if (reload->asker_count) {
        replies_log(replies, false, "reloaded %s", tree->scene->path);
        publish(replies, tree->timeline.now, &(Message){.address = "/event/reloaded"});
    }
    batch_commit(tree);
    if (replies->host.end_edit)
        replies->host.end_edit(replies->host.context, replaced);
    reload->phase = await_old_engines_end;
    return true;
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

static void build_engine(void *data)
{
    Reload *reload = data;
    engine_kit_clear(&reload->next.kit);
    if (!engine_kit_build(&reload->next.kit, reload->next.scene, reload->rate, loader_of(reload),
                          &reload->error))
        return;
    Faults faults = rack_faults(reload->tree, reload->next.scene, NULL);
    rack_restock(reload->next.rack, reload->next.scene, &faults);
    conclude(&faults, true, &reload->error);
}

// The old holdings change places with the new, and so go with the reload.
static bool apply(Reload *reload)
{
    Tree *tree = reload->tree;
    Holdings *next = &reload->next;
    bool is_new_engine = next->kit.engine;
    Rack *old_rack = tree->rack;
    tree->rack = next->rack;
    if (is_new_engine) {
        edit_end_leaving_players(tree, next->scene);
        Holdings old = {next->scene, tree->reloads->kit, next->loader ? tree->loader : NULL};
        if (next->loader) {
            old.watch = tree->reloads->watch;
            tree->reloads->watch = watch_new(next->loader);
        }
        engine_take_over(tree, next->kit.engine, reload->rate, loader_of(reload));
        tree->reloads->kit = next->kit;
        *next = old;
    } else {
        next->scene->inputs = tree->scene->inputs; // the engine keeps those that it has
    }
    tree->is_refreshing = reload->is_refresh;
    next->rack = old_rack;
    next->scene = edit_apply(tree, next->scene, reload->meshes, is_new_engine);
    tree->is_refreshing = false;
    return end(reload, next->scene);
}

// Messages may use up room meanwhile, so that is looked at each time.
static bool await_engine(Reload *reload)
{
    Tree *tree = reload->tree;
    const Host *host = &tree->replies.host;
    Holdings *next = &reload->next;
    int emitters;
    batch_commit(tree);
    if (reload->error || !edit_make_room(tree, next->scene, &emitters, &reload->error))
        return end(reload, NULL);
    emitters = MAX(emitters, (int)scene_number(next->scene, KEY_EMITTERS));
    if (next->kit.engine ? emitters > next->kit.emitters
                         : emitters > tree->reloads->kit.emitters || next->loader ||
                               !engine_suits(tree->scene, next->scene)) {
        next->kit.emitters = emitters + emitters / 16 * (next->kit.engine != NULL);
        job_start(&reload->job, build_engine, reload, tree->tasks.is_sliced);
        return true;
    }
    if (!host->begin_edit ||
        host->begin_edit(host->context, next->scene, next->kit.engine, &reload->error))
        return apply(reload);
    return reload->error && end(reload, NULL);
}

// Asks for the files of one sound, or checks that each can be played. A bad one refuses the edit,
// unless the scene that plays names it too.
static void visit_sound(Reload *reload, const Section *sound, bool is_checking)
{
    Loader *loader = loader_of(reload);
    const Section *old = scene_find(reload->playing, KIND_SOUND, sound->name);
    const Thing *unedited =
        reload->is_refresh ? things_find(reload->tree, KIND_SOUND, sound->name) : NULL;
    g_autoptr(GPtrArray) samples = sound_find_samples(loader, sound, unedited);
    for (guint i = 0; i < samples->len && !reload->error; i++) {
        Sample *sample = samples->pdata[i];
        if (!is_checking) {
            sample_retain(sample);
            g_ptr_array_add(reload->samples, sample);
        }
        if (loader_require(loader, sample) == LOAD_FAILED && is_checking && reload->asker_count &&
            !(old && old->is_used && section_names(old, loader_path(sample))))
            (void)refuse(&reload->error, "%s", loader_failure(loader, sample));
    }
}

// Two rounds of the scene's sounds, with the wait for their files between.
static bool load_sounds(Reload *reload)
{
    const GPtrArray *sounds = reload->next.scene->sections[KIND_SOUND];
    while (reload->sections_asked < 2 * sounds->len) {
        bool is_checking = reload->sections_asked >= sounds->len;
        if (!tasks_have_time(&reload->tree->tasks))
            return false;
        if (is_checking && reload->samples_arrived < reload->samples->len) {
            if (loader_require(loader_of(reload),
                               reload->samples->pdata[reload->samples_arrived]) == LOAD_PENDING)
                return false;
            reload->samples_arrived++;
            continue;
        }
        const Section *sound = sounds->pdata[reload->sections_asked++ % sounds->len];
        if (sound->is_used)
            visit_sound(reload, sound, is_checking);
    }
    reload->phase = await_engine;
    return true;
}

static bool has_news(const Reload *reload)
{
    const Scene *old = reload->tree->scene, *new = reload->next.scene;
    // A new file may be one that is left out.
    for (char **line = reload->faults; new->listing.names != old->listing.names &&*line; line++)
        log_limited(LOG_SOUND_FILE, "%s", *line);
    return meshes_have_news(reload->meshes) || new->absences != old->absences ||
           new->listing.names != old->listing.names || reload->changed_files->len;
}

static bool take_scene(Reload *reload)
{
    Tree *tree = reload->tree;
    for (char **line = reload->faults; reload->asker_count && *line; line++)
        replies_log(&tree->replies, false, "%s", *line);
    if (!reload->error && reload->rate != tree->timeline.rate &&
        !(reload->next.loader = new_loader(tree, reload->next.scene, reload->rate)))
        (void)refuse(&reload->error, "there is not enough memory");
    if (reload->error || (reload->is_refresh && !has_news(reload)))
        return end(reload, NULL);
    loader_forget(tree->loader, reload->changed_files);
    reload->phase = load_sounds;
    return true;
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

static void read_scene(Reload *reload)
{
    const char *path = reload->playing->path;
    Faults faults;
    faults_init(&faults, reload->copy ? reload->copy : path);
    faults.is_forgiving = reload->tree->tasks.is_sliced;
    faults.playing = reload->playing;
    // A sound whose file has left the folder stays until a reload, since it may be playing.
    reload->next.scene = reload->is_refresh
                             ? scene_read_text(&faults, reload->playing->text, reload->playing)
                         : reload->copy                  ? scene_read_earlier(&faults, path)
                         : reload->tree->tasks.is_sliced ? scene_read_settled(&faults)
                                                         : scene_read(&faults);
    reload->faults = faults_list(&faults);
    if (!reload->next.scene)
        refuse_for_faults(reload->faults, faults.errors, &reload->error);
    else if (scene_is_blank(reload->next.scene) && !scene_is_blank(reload->playing))
        (void)refuse(&reload->error, "%s is empty, as a file is while it is being saved", path);
    else
        keep_awaited_sounds(reload->next.scene, reload->awaited);
    faults_clear(&faults);
}

static void read_files(void *data)
{
    Reload *reload = data;
    if (reload->asker_count || reload->is_refresh)
        read_scene(reload);
    else
        reload->next.scene = scene_ref(reload->playing);
    if (!reload->error)
        meshes_load(reload->meshes, reload->next.scene, !reload->asker_count, &reload->error);
    if (!reload->error) {
        Faults faults = rack_faults(reload->tree, reload->next.scene,
                                    reload->asker_count ? reload->playing : NULL);
        reload->next.rack = rack_load(reload->next.scene, reload->rate, faults.is_forgiving,
                                      reload->playing_rack, &faults);
        conclude(&faults, !reload->is_refresh, &reload->error);
    }
    loader_keep_changed(reload->changed_files, reload->is_refresh);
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

static bool await_turn(Reload *reload)
{
    Tree *tree = reload->tree;
    if (task_has_elder(&reload->task))
        return false;
    if (tree->reloads->queued == reload)
        tree->reloads->queued = NULL;
    reload->rate = reload->rate ? reload->rate : tree->timeline.rate;
    reload->playing = tree->scene;
    reload->playing_rack = tree->rack;
    reload->copy = g_strdup(tree->reloads->copy);
    list_awaited_sounds(tree, reload->awaited);
    reload->meshes = meshes_new(tree);
    reload->changed_files = loader_list(tree->loader);
    reload->phase = take_scene;
    job_start(&reload->job, read_files, reload, tree->tasks.is_sliced);
    return !tree->tasks.is_sliced; // so that a live host sees every reload under way
}

static bool take_step(Task *task)
{
    Reload *reload = (Reload *)task;
    Cause *cause = &reload->tree->timeline.cause, asker = *cause;
    *cause = (Cause){0};
    while (reload->phase && job_is_done(&reload->job) && reload->phase(reload))
        continue;
    *cause = asker;
    return !reload->phase;
}

static void clear(Task *task)
{
    Reload *reload = (Reload *)task;
    job_join(&reload->job);
    if (reload->tree->reloads->queued == reload)
        reload->tree->reloads->queued = NULL;
    g_ptr_array_unref(reload->samples);
    g_ptr_array_unref(reload->awaited);
    g_clear_pointer(&reload->changed_files, g_ptr_array_unref);
    g_clear_pointer(&reload->meshes, meshes_free);
    g_strfreev(reload->faults);
    g_free(reload->copy);
    g_clear_error(&reload->error);
    dispose_of(reload->tree, reload->next);
}

static bool is_for(const Task *task, const Peer *peer)
{
    const Reload *reload = (const Reload *)task;
    for (int i = 0; i < reload->asker_count; i++)
        if (peer_is_same_client(&reload->askers[i], peer))
            return true;
    return reload->asker_count == ASKERS_MAX;
}

static Reload *new_reload(Tree *tree, int rate)
{
    Reload *reload = g_new(Reload, 1);
    *reload = (Reload){{take_step, clear, HOLDS_EVERYONE, .is_for = is_for},
                       tree,
                       await_turn,
                       rate,
                       .awaited = g_ptr_array_new_with_free_func(g_free),
                       .samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_release)};
    return reload;
}

void reload_ask(Tree *tree)
{
    Reload *queued = tree->reloads->queued;
    Reload *reload = tree->reloads->queued = queued ? queued : new_reload(tree, 0);
    if (reload->asker_count < ASKERS_MAX)
        reload->askers[reload->asker_count++] = tree->timeline.cause.peer;
    if (!queued)
        tasks_begin(&tree->tasks, &reload->task, &(Cause){0});
}

void reload_at_rate(Tree *tree, int rate)
{
    tasks_begin(&tree->tasks, &new_reload(tree, rate)->task, &(Cause){0});
}

void reload_files(Tree *tree, const GPtrArray *awaited)
{
    Reload *reload = new_reload(tree, 0);
    reload->is_refresh = true;
    reload->task.holding = HOLDS_OWN_PEER;
    for (guint i = 0; awaited && i < awaited->len; i++)
        g_ptr_array_add(reload->awaited, g_strdup(awaited->pdata[i]));
    tasks_begin(&tree->tasks, &reload->task, &(Cause){0});
}

static void refresh(void *tree)
{
    reload_files(tree, NULL);
}

static void look_at_files(void *data)
{
    Tree *tree = data;
    if (!tasks_count(&tree->tasks, take_step, NULL) &&
        watch_has_news(tree->reloads->watch, tree->scene))
        refresh(tree);
    timer_set_after(&tree->timeline, &tree->reloads->look, WATCH_SECONDS);
}

void reloads_read_from(Tree *tree, const char *copy)
{
    g_free(tree->reloads->copy);
    tree->reloads->copy = g_strdup(copy);
}

bool reloads_are_under_way(const Tree *tree)
{
    for (const GList *link = tree->tasks.all.head; link; link = link->next)
        if (((Task *)link->data)->step == take_step && !((Reload *)link->data)->is_refresh)
            return true;
    return false;
}

void reloads_cancel(Tree *tree)
{
    tasks_cancel(&tree->tasks, take_step);
}

static bool load_first_rack(Tree *tree, GError **error)
{
    Faults faults = rack_faults(tree, tree->scene, NULL);
    tree->rack = rack_load(tree->scene, tree->timeline.rate, tree->tasks.is_sliced, NULL, &faults);
    bool is_loaded = !faults.errors;
    conclude(&faults, true, error);
    return is_loaded;
}

bool reloads_open(Tree *tree, Scene *scene, GError **error)
{
    Reloads *reloads = tree->reloads = g_new0(Reloads, 1);
    reloads->refresh = (Timer){refresh, tree, .is_quiet = true};
    tree->scene = scene;
    tree->loader = new_loader(tree, scene, tree->timeline.rate);
    reloads->watch = watch_new(tree->loader);
    reloads->look = (Timer){look_at_files, tree, .is_quiet = true};
    timer_set_after(&tree->timeline, &reloads->look, tree->tasks.is_sliced ? WATCH_SECONDS : 0);
    Meshes *meshes = meshes_new(tree);
    bool is_ready =
        engine_kit_build(&reloads->kit, scene, tree->timeline.rate, tree->loader, error) &&
        meshes_load(meshes, scene, tree->tasks.is_sliced, error) && load_first_rack(tree, error);
    if (is_ready) {
        engine_set_origin(tree->engine = reloads->kit.engine, tree->timeline.now);
        edit_apply(tree, scene, meshes, false);
        batch_commit(tree);
        watch_absences(tree);
    }
    meshes_free(meshes);
    return is_ready;
}

void reloads_close(Tree *tree)
{
    dispose_of(tree, (Holdings){tree->scene, tree->reloads->kit, tree->loader, tree->reloads->watch,
                                tree->rack});
    job_join(&tree->reloads->disposal);
    g_free(tree->reloads->copy);
    g_free(tree->reloads);
    g_free(tree->refused_edit);
}
