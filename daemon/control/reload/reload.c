#include "daemon/control/reload/reload.h"

#include "daemon/base/job.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/reload/draft.h"
#include "daemon/control/reload/edit.h"
#include "daemon/control/reload/saving.h"
#include "daemon/control/things/batch.h"

enum { ASKERS_MAX = 64 };
static const double REFRESH_SECONDS = 2, WATCH_SECONDS = 0.25;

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
    Peer askers[ASKERS_MAX];
    int asker_count;
    bool is_saved;
    Job job;
    Draft draft; // the job's while that runs
};

static void dispose_of(Tree *tree, Holdings holdings)
{
    job_join(&tree->reloads->disposal);
    tree->reloads->disposed = holdings;
    job_start(&tree->reloads->disposal, holdings_clear, &tree->reloads->disposed,
              tree->tasks.is_sliced);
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
    const Scene *read = reload->draft.next.scene;
    bool differs = reload->draft.error && (!read || g_strcmp0(read->text, tree->scene->text));
    g_free(tree->refused_edit);
    tree->refused_edit = differs ? g_strdup(reload->draft.error->message) : NULL;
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
    if (reload->draft.error && !reload->draft.is_refresh) {
        g_prefix_error(&reload->draft.error, "the old scene plays on: ");
        for (int i = 0; i < MAX(reload->asker_count, 1); i++)
            publish_refusal(replies, &reload->askers[i], "/server/reload",
                            reload->draft.error->message);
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

// The old holdings change places with the new, and so go with the reload.
static bool apply(Reload *reload)
{
    Tree *tree = reload->tree;
    Holdings *next = &reload->draft.next;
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
        engine_take_over(tree, next->kit.engine, reload->draft.rate, draft_loader(&reload->draft));
        tree->reloads->kit = next->kit;
        *next = old;
    } else {
        next->scene->inputs = tree->scene->inputs; // the engine keeps those that it has
    }
    tree->is_refreshing = reload->draft.is_refresh;
    tree->is_saved = reload->is_saved;
    next->rack = old_rack;
    next->scene = edit_apply(tree, next->scene, reload->draft.meshes, is_new_engine);
    tree->is_refreshing = false;
    return end(reload, next->scene);
}

// Messages may use up room meanwhile, so that is looked at each time.
static bool await_engine(Reload *reload)
{
    Tree *tree = reload->tree;
    const Host *host = &tree->replies.host;
    Holdings *next = &reload->draft.next;
    int emitters;
    batch_commit(tree);
    if (reload->draft.error ||
        !edit_make_room(tree, next->scene, &emitters, &reload->draft.error) ||
        (reload->is_saved && !saving_check(tree, next->scene, &reload->draft.error)))
        return end(reload, NULL);
    emitters = MAX(emitters, (int)scene_number(next->scene, KEY_EMITTERS));
    if (next->kit.engine ? emitters > next->kit.emitters
                         : emitters > tree->reloads->kit.emitters || next->loader ||
                               !engine_suits(tree->scene, next->scene)) {
        next->kit.emitters = emitters + emitters / 16 * (next->kit.engine != NULL);
        job_start(&reload->job, draft_build_engine, &reload->draft, tree->tasks.is_sliced);
        return true;
    }
    if (!host->begin_edit ||
        host->begin_edit(host->context, next->scene, next->kit.engine, &reload->draft.error))
        return apply(reload);
    return reload->draft.error && end(reload, NULL);
}

static bool load_sounds(Reload *reload)
{
    if (!draft_load_sounds(&reload->draft))
        return false;
    reload->phase = await_engine;
    return true;
}

static bool take_scene(Reload *reload)
{
    if (!draft_review(&reload->draft))
        return end(reload, NULL);
    reload->phase = load_sounds;
    return true;
}

static bool await_turn(Reload *reload)
{
    Tree *tree = reload->tree;
    if (task_has_elder(&reload->task))
        return false;
    if (tree->reloads->queued == reload)
        tree->reloads->queued = NULL;
    draft_begin(&reload->draft, reload->asker_count > 0, tree->reloads->copy);
    reload->phase = take_scene;
    job_start(&reload->job, draft_read, &reload->draft, tree->tasks.is_sliced);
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
    dispose_of(reload->tree, draft_clear(&reload->draft));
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
                       .draft = draft_new(tree, rate)};
    return reload;
}

void reload_ask(Tree *tree, bool is_saved)
{
    Reload *queued = tree->reloads->queued;
    Reload *reload = tree->reloads->queued = queued ? queued : new_reload(tree, 0);
    reload->is_saved |= is_saved;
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
    reload->draft.is_refresh = true;
    reload->task.holding = HOLDS_OWN_PEER;
    for (guint i = 0; awaited && i < awaited->len; i++)
        g_ptr_array_add(reload->draft.awaited, g_strdup(awaited->pdata[i]));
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
        if (((Task *)link->data)->step == take_step && !((Reload *)link->data)->draft.is_refresh)
            return true;
    return false;
}

void reloads_cancel(Tree *tree)
{
    tasks_cancel(&tree->tasks, take_step);
}

bool reloads_open(Tree *tree, Scene *scene, GError **error)
{
    Reloads *reloads = tree->reloads = g_new0(Reloads, 1);
    reloads->refresh = (Timer){refresh, tree, .is_quiet = true};
    tree->scene = scene;
    tree->loader = holdings_new_loader(tree, scene, tree->timeline.rate);
    reloads->watch = watch_new(tree->loader);
    reloads->look = (Timer){look_at_files, tree, .is_quiet = true};
    timer_set_after(&tree->timeline, &reloads->look, tree->tasks.is_sliced ? WATCH_SECONDS : 0);
    Meshes *meshes = meshes_new(tree);
    bool is_ready =
        engine_kit_build(&reloads->kit, scene, tree->timeline.rate, tree->loader, error) &&
        meshes_load(meshes, scene, tree->tasks.is_sliced, error) &&
        holdings_load_first_rack(tree, error);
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
