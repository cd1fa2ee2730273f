#include "daemon/control/control.h"

#include "daemon/acoustics/tracer/tracer.h"
#include "daemon/control/dispatch/addresses.h"
#include "daemon/control/dispatch/admit.h"
#include "daemon/control/dispatch/dispatch.h"
#include "daemon/control/dispatch/server.h"
#include "daemon/control/dump/dump.h"
#include "daemon/control/kinds/adm.h"
#include "daemon/control/kinds/bus.h"
#include "daemon/control/kinds/clock.h"
#include "daemon/control/kinds/cue.h"
#include "daemon/control/kinds/curve.h"
#include "daemon/control/kinds/effect.h"
#include "daemon/control/kinds/emitter.h"
#include "daemon/control/kinds/foreign.h"
#include "daemon/control/kinds/listener.h"
#include "daemon/control/kinds/output.h"
#include "daemon/control/kinds/param.h"
#include "daemon/control/kinds/path.h"
#include "daemon/control/kinds/reverb.h"
#include "daemon/control/kinds/scatter.h"
#include "daemon/control/kinds/sound.h"
#include "daemon/control/kinds/speaker.h"
#include "daemon/control/kinds/status.h"
#include "daemon/control/kinds/tag.h"
#include "daemon/control/level/acoustics.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/level/material.h"
#include "daemon/control/level/tracing.h"
#include "daemon/control/peers/refusals.h"
#include "daemon/control/players/players.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/query/health.h"
#include "daemon/control/reload/reload.h"
#include "daemon/control/things/batch.h"
#include "daemon/control/things/schedule.h"

// How late the control thread may be, beyond a period, before a timed message misses its frame.
static const double LEAD_SECONDS = 0.005;

static const KindRow EVENT_ROW = {KIND_EVENT};

// What a thing refers to comes before it.
static const KindRow *const ROWS[KIND_COUNT + 1] = {
    &SERVER_ROW,   &STATUS_ROW,    &EVENT_ROW,   &OUTPUT_ROW, &WORLD_ROW,    &ADM_ROW,
    &PATH_ROW,     &LISTENER_ROW,  &SPEAKER_ROW, &TAG_ROW,    &PARAM_ROW,    &CURVE_ROW,
    &EFFECT_ROW,   &BUS_ROW,       &REVERB_ROW,  &TRACER_ROW, &MATERIAL_ROW, &GEOMETRY_ROW,
    &DETECTOR_ROW, &ACOUSTICS_ROW, &CLOCK_ROW,   &SOUND_ROW,  &AMBIENCE_ROW, &EMITTER_ROW,
    &SCATTER_ROW,  &CUE_ROW,       &ROOT_ROW,
};

struct Control {
    Tree tree;
    bool is_exact;
    char *health; // as subscribers were last told
};

Control *control_new(Scene *scene, const ControlOptions *options, GError **error)
{
    Control *control = g_new(Control, 1);
    Tree *tree = &control->tree;
    *control = (Control){{
        .tasks = {.is_sliced = options->has_threads, .held = &tree->replies.held},
        .replies = {options->host, &tree->timeline, .subscriptions = subscriptions_new()},
        .random = g_rand_new_with_seed(options->seed),
        .steps = steps_new(),
        .addresses = addresses_new(),
        .engine_number = 1,
        .dispatches = 1,
        .schedule = schedule_new(tree, dispatch),
        .players = players_new(),
        .doubted_sounds = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    }};
    timeline_init(&tree->timeline, options->rate, options->origin);
    things_init(tree, ROWS);
    if (reloads_open(tree, scene, error))
        return control;
    control_free(control);
    return NULL;
}

void control_free(Control *control)
{
    Tree *tree = &control->tree;
    replies_release(&tree->replies, FRAME_NEVER);
    tasks_cancel(&tree->tasks, NULL);
    while (tree->answers.head)
        answer_free(g_queue_pop_head_link(&tree->answers)->data);
    schedule_free(tree->schedule);
    foreign_forget(tree);
    things_clear(tree);
    players_free(tree->players);
    g_hash_table_unref(tree->doubted_sounds);
    tracer_free(tree->tracer);
    reloads_close(tree);
    timeline_clear(&tree->timeline);
    g_ptr_array_unref(tree->replies.subscriptions);
    refusals_clear(&tree->replies.latest_refusals);
    g_array_unref(tree->steps);
    g_hash_table_unref(tree->addresses);
    g_clear_pointer(&tree->reverts, g_hash_table_unref);
    g_rand_free(tree->random);
    g_free(control->health);
    g_free(control);
}

Engine *control_engine(const Control *control)
{
    return control->tree.engine;
}

Loader *control_loader(const Control *control)
{
    return control->tree.loader;
}

const char *control_last_reload(const Control *control)
{
    return control->tree.is_saved ? "/server/saved" : "/server/reload";
}

const Scene *control_scene(const Control *control)
{
    return control->tree.scene;
}

const Timeline *control_timeline(const Control *control)
{
    return &control->tree.timeline;
}

void control_begin(Control *control)
{
    control->tree.has_begun = true;
    tracing_begin(&control->tree);
    batch_commit(&control->tree);
}

// The lead is whole periods, as the engine's clock moves by those.
void control_set_period(Control *control, int frames, bool is_exact)
{
    Timeline *timeline = &control->tree.timeline;
    Frame spare = timeline_frames(timeline, LEAD_SECONDS);
    timeline->lead = frames ? frames * (1 + (spare + frames - 1) / frames) : 0;
    control->is_exact = is_exact;
}

void control_follow_wall_clock(Control *control, double frame, double wall_seconds)
{
    const Timeline *timeline = &control->tree.timeline;
    double seconds = timeline_seconds(timeline) + (frame - (double)timeline->now) / timeline->rate;
    schedule_follow_wall_clock(control->tree.schedule, seconds - wall_seconds);
}

void control_advance(Control *control, Frame clock)
{
    Tree *tree = &control->tree;
    tree->timeline.clock = MAX(tree->timeline.clock, clock);
    replies_release(&tree->replies, tree->timeline.clock);
    batch_take_events(tree);
    players_tidy(tree);
    for (int i = 0; i < tree->scene->output_count; i++)
        if (tree->meters[i])
            meter_catch_up(tree->meters[i]);
    dispatch_timers(tree, tree->timeline.clock + (control->is_exact ? tree->timeline.lead : 0));
}

static void commit(void *tree)
{
    batch_commit(tree);
}

bool control_service(Control *control, Frame clock)
{
    Tree *tree = &control->tree;
    uint64_t batches = tree->batch.count;
    tree->tasks.is_behind = false;
    control_advance(control, clock);
    tree->timeline.cause = (Cause){.is_recurring = true};
    tracing_service(tree);
    acoustics_service(tree);
    batch_commit(tree);
    tasks_take_turns(&tree->tasks, &tree->timeline.cause, commit, tree);
    return tree->batch.count != batches || tree->tasks.is_behind;
}

bool control_has_tasks(const Control *control)
{
    return control->tree.tasks.all.length;
}

ControlLoad control_load(const Control *control)
{
    const Tree *tree = &control->tree;
    bool waits = control_has_tasks(control) || tree->answers.length || tree->replies.held.length;
    return tree->tasks.is_behind ? CONTROL_IS_BEHIND : waits ? CONTROL_WAITS : CONTROL_IDLE;
}

bool control_vet(Control *control, const Message *messages, int count, const Peer *from)
{
    g_autoptr(GError) error = NULL;
    const char *address;
    control->tree.timeline.cause = (Cause){.peer = *from};
    if (!admit_for_later(&control->tree, messages, count, &address, &error) ||
        !schedule_check_room(control->tree.schedule, &control->tree.timeline.cause, count, &error))
        control_refuse(control, from, address, error->message);
    return !error;
}

bool control_submit(Control *control, const Message *messages, int count, Frame when,
                    const Peer *from)
{
    Tree *tree = &control->tree;
    Cause cause = {.peer = *from, .is_timetagged = when > 0};
    bool is_later = when > tree->timeline.now;
    bool is_taken = is_later ? control_vet(control, messages, count, from)
                             : dispatch_now(tree, messages, count, &cause);
    if (is_later && is_taken)
        schedule_add(tree->schedule, messages, count, (Due){when}, &cause);
    dispatch_timers(tree, tree->timeline.now);
    return is_taken;
}

void control_refuse(Control *control, const Peer *from, const char *address, const char *text)
{
    publish_refusal(&control->tree.replies, from, address, text);
}

const char *control_check_health(Control *control)
{
    Tree *tree = &control->tree;
    g_autofree char *before = g_steal_pointer(&control->health);
    control->health = health_text(tree);
    if (g_strcmp0(before, control->health) != 0)
        publish(&tree->replies, tree->timeline.clock,
                &MESSAGE("/event/health", TEXT_ATOM(control->health)));
    return control->health;
}

Frame control_horizon(const Control *control)
{
    return MAX(control->tree.timeline.horizon, schedule_horizon(control->tree.schedule));
}

bool control_has_played(const Control *control, const Section *sound)
{
    return ((const Sound *)things_find(&control->tree, KIND_SOUND, sound->name))->has_played;
}

void control_dump(Control *control, DumpSink *sink, void *context)
{
    control->tree.timeline.cause = (Cause){0};
    dump_begin(&control->tree, admits_line, sink, context);
    batch_commit(&control->tree);
}

void control_change_rate(Control *control, int rate)
{
    reload_at_rate(&control->tree, rate);
}

void control_await_sounds(Control *control, const GPtrArray *names)
{
    reload_files(&control->tree, names);
}

void control_reload_from(Control *control, const char *copy)
{
    reloads_read_from(&control->tree, copy);
}

bool control_is_reloading(const Control *control)
{
    return reloads_are_under_way(&control->tree);
}

void control_cancel_reloads(Control *control)
{
    reloads_cancel(&control->tree);
}
