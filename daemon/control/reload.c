#include "daemon/base/job.h"
#include "daemon/control/state.h"
#include "daemon/scene/reader.h"

enum { ASKERS_MAX = 64 };

typedef enum { RELOAD_QUEUED, RELOAD_READING, RELOAD_LOADING, RELOAD_MISFIT } Phase;

typedef struct {
    Control *control;
    Phase phase;
    Peer askers[ASKERS_MAX];
    int asker_count;
    Load *hold;
    Job reader;
    GPtrArray *samples;

    // What the reader finds.
    Scene *scene;
    GStrv faults;
    GHashTable *meshes;
    GError *error, *misfit;
} Reload;

static const char *first_error(GStrv lines)
{
    while (lines[1] && strstr(*lines, ": warning: "))
        lines++;
    return *lines;
}

// Of the control it reads only the scene and the geometry, which nothing but a reload changes.
static void read_files(void *data)
{
    Reload *reload = data;
    const Scene *old = reload->control->scene;
    Faults faults;
    const char *copy = reload->control->scene_copy;
    faults_init(&faults, copy ? copy : old->path);
    reload->scene = copy ? scene_read_earlier(&faults, old->path) : scene_read(&faults);
    reload->faults = faults_list(&faults);
    if (!reload->scene)
        (void)refuse(&reload->error, "%s%s", first_error(reload->faults),
                     faults.errors > 1 ? " (and more; see the log)" : "");
    else if (scene_is_blank(reload->scene) && !scene_is_blank(old))
        (void)refuse(&reload->error, "%s is empty, as a file is while it is being saved",
                     old->path);
    else if (staging_fits(old, reload->scene, &reload->misfit))
        reload->meshes = tracing_load_meshes(reload->control, reload->scene, &reload->error);
    faults_clear(&faults);
}

static void free_reload(Reload *reload)
{
    job_join(&reload->reader);
    loads_release(reload->hold);
    g_clear_pointer(&reload->samples, g_ptr_array_unref);
    g_clear_pointer(&reload->meshes, g_hash_table_unref);
    g_clear_pointer(&reload->scene, scene_free);
    g_strfreev(reload->faults);
    g_clear_error(&reload->error);
    g_clear_error(&reload->misfit);
    g_free(reload);
}

static void finish(Control *control, const GError *error)
{
    Reload *reload = g_queue_pop_head(&control->reloads);
    if (error) {
        g_autofree char *text = g_strconcat("the old scene plays on: ", error->message, NULL);
        for (int i = 0; i < reload->asker_count; i++)
            control_refuse(control, &reload->askers[i], "/server/reload", text);
    } else {
        control_log(control, false, "reloaded %s", control->scene->path);
        publish(control, control->now, &(Message){.address = "/event/reloaded"});
    }
    free_reload(reload);
}

static void leave_to_host(Control *control, Reload *reload)
{
    reload->phase = RELOAD_MISFIT;
    if (control->has_threads)
        return;
    g_prefix_error(&reload->misfit, "a render cannot start again: ");
    finish(control, reload->misfit);
}

static void load_sounds(Control *control, Reload *reload)
{
    for (char **line = reload->faults; *line; line++)
        control_log(control, false, "%s", *line);
    if (reload->error)
        return finish(control, reload->error);
    if (reload->misfit)
        return leave_to_host(control, reload);
    loader_forget_changed(control->loader);
    reload->samples = sounds_load_ahead(control, reload->scene);
    reload->phase = RELOAD_LOADING;
}

static void record_edit(Control *control, const Scene *edited)
{
    const char *old = control->scene->text;
    if (control->host.record_edit && old && g_strcmp0(old, edited->text))
        control->host.record_edit(control->host.context, old, control->now);
}

static void change_scene(Control *control, Reload *reload)
{
    if (!control_check_edit(control, control->scene, reload->scene, &reload->error))
        return finish(control, reload->error);
    if (!staging_make_room(control, reload->scene, &reload->misfit))
        return leave_to_host(control, reload);
    record_edit(control, reload->scene);
    reload->scene->inputs = control->scene->inputs; // the engine keeps those that it has
    staging_change(control, g_steal_pointer(&reload->scene), reload->meshes);
    finish(control, NULL);
}

// False if it has to wait.
static bool take_step(Control *control, Reload *reload)
{
    if (reload->phase == RELOAD_QUEUED) {
        reload->phase = RELOAD_READING;
        job_start(&reload->reader, read_files, reload, control->has_threads);
    } else if (reload->phase == RELOAD_READING && job_is_done(&reload->reader)) {
        load_sounds(control, reload);
    } else if (reload->phase == RELOAD_LOADING && sounds_have_arrived(control, reload->samples)) {
        change_scene(control, reload);
    } else {
        return false;
    }
    return true;
}

static void advance(Control *control)
{
    while (control->reloads.head && take_step(control, control->reloads.head->data))
        continue;
}

void reload_ask(Control *control)
{
    Reload *reload = g_queue_peek_tail(&control->reloads);
    // One that has begun may have read the file before the edit.
    if (!reload || reload->phase != RELOAD_QUEUED) {
        reload = g_new0(Reload, 1);
        reload->control = control;
        reload->hold = loads_hold(control);
        g_queue_push_tail(&control->reloads, reload);
    }
    if (reload->asker_count < ASKERS_MAX)
        reload->askers[reload->asker_count++] = control->draft.cause.peer;
    if (control->has_threads)
        return;
    // Making room may forget things, which the batch so far must not still hold.
    batch_commit(control);
    advance(control);
}

void reload_service(Control *control)
{
    if (!control_is_reloading(control))
        return;
    batch_begin(control, control->now, &(Cause){0});
    advance(control);
    batch_commit(control);
}

void reload_clear(Control *control)
{
    g_queue_clear_full(&control->reloads, (GDestroyNotify)free_reload);
}

bool control_is_reloading(const Control *control)
{
    return control->reloads.length > 0;
}

const Scene *control_misfit(const Control *control)
{
    const Reload *reload = control->reloads.head ? control->reloads.head->data : NULL;
    return reload && reload->phase == RELOAD_MISFIT ? reload->scene : NULL;
}

void control_reload_from(Control *control, const char *copy)
{
    g_free(control->scene_copy);
    control->scene_copy = g_strdup(copy);
}

void control_end_misfit(Control *control, const GError *error)
{
    if (!error) {
        record_edit(control, control_misfit(control));
        batch_begin(control, control->now, &(Cause){0});
        staging_make_way(control, control_misfit(control));
        batch_commit(control);
    }
    finish(control, error);
}

bool control_drop_reloads(Control *control)
{
    bool had_any = control_is_reloading(control);
    reload_clear(control);
    return had_any;
}
