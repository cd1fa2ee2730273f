#include "daemon/control/state.h"

enum { SUGGESTIONS_PER_SECOND = 20 };

static bool make_engine(Control *control, const ControlOptions *options, GError **error)
{
    const Scene *scene = control->scene;
    SimdLevel simd;
    if (!simd_choose(&simd))
        return refuse(error, "EARFIELD_SIMD names no instruction set that this processor has; use "
                             "baseline, avx2 or avx512, or unset it");
    control->panner = scene_make_panner(scene, error);
    if (!control->panner)
        return false;
    if (scene->layout == LAYOUT_BINAURAL) {
        control->hrtf = hrtf_load(scene_word(scene, KEY_HRTF), control->rate, simd, error);
        if (!control->hrtf)
            return false;
    }
    size_t budget = (size_t)scene_number(scene, KEY_MEMORY) << 20;
    control->loader = loader_new(control->rate, budget, options->origin);
    if (control->loader)
        control->engine = engine_new(&(EngineConfig){
            .rate = control->rate,
            .origin = options->origin,
            .voices = (int)scene_number(scene, KEY_VOICES),
            .emitters = (int)scene_number(scene, KEY_EMITTERS),
            .inputs = scene->inputs,
            .is_sinc = scene_number(scene, KEY_RESAMPLER) != RESAMPLER_CUBIC,
            .ceiling = db_to_gain((float)scene_number(scene, KEY_CEILING)),
            .simd = simd,
            .world = scene->world,
            .panner = control->panner,
            .hrtf = control->hrtf,
            .streams = loader_stream_link(control->loader),
        });
    return control->engine ||
           refuse(error, "there is not enough memory; lower `emitters` or `voices` in [server]");
}

Control *control_new(Scene *scene, const ControlOptions *options, GError **error)
{
    Control *control = g_new0(Control, 1);
    control->host = options->host;
    control->rate = options->rate;
    control->has_threads = options->has_threads;
    control->scene = scene;
    control->now = control->horizon = options->origin;
    control->random = g_rand_new_with_seed(options->seed);
    // Below 2^24, so that a client with only floats can tell two apart.
    control->boot_id = g_rand_int_range(control->random, 1, 1 << 24);
    control->steps = steps_new();
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        registry_init(&control->things[kind], kind == KIND_EMITTER
                                                  ? (int)scene_number(scene, KEY_EMITTERS)
                                                  : MAX(KINDS[kind].most, 1));
    draft_init(&control->draft);
    schedule_init(&control->schedule);
    subscriptions_init(&control->subscriptions);

    if (make_engine(control, options, error)) {
        if (control->has_threads)
            loader_start(control->loader);
        batch_begin(control, control->now, &(Cause){0});
        if (staging_open(control, error)) {
            batch_commit(control);
            return control;
        }
    }
    control_free(control);
    return NULL;
}

static void free_things(Control *control)
{
    const GPtrArray *players = control->things[KIND_EMITTER].by_slot;
    for (guint slot = 0; slot < players->len; slot++)
        if (players->pdata[slot])
            player_free(control, players->pdata[slot]);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const GPtrArray *slots = control->things[kind].by_slot;
        for (guint slot = 0; slot < slots->len; slot++)
            if (slots->pdata[slot])
                thing_free(control, slots->pdata[slot]);
        registry_clear(&control->things[kind]);
    }
}

void control_free(Control *control)
{
    reload_clear(control);
    g_clear_pointer(&control->engine, engine_free);
    dump_clear(control);
    tickets_clear(control);
    loads_clear(control);
    sounds_clear(control);
    tracing_clear(control);
    schedule_clear(&control->schedule);
    overtaking_forget(control, FRAME_NEVER);
    subscriptions_clear(&control->subscriptions);
    free_things(control);
    draft_clear(&control->draft);
    g_array_unref(control->steps);
    foreign_clear(&control->foreign);
    g_clear_pointer(&control->loader, loader_free);
    g_clear_pointer(&control->hrtf, hrtf_free);
    g_clear_pointer(&control->panner, panner_free);
    g_rand_free(control->random);
    scene_free(control->scene);
    g_free(control->scene_copy);
    g_free(control);
}

Engine *control_engine(Control *control)
{
    return control->engine;
}

Loader *control_loader(Control *control)
{
    return control->loader;
}

const Scene *control_scene(const Control *control)
{
    return control->scene;
}

void control_begin(Control *control)
{
    batch_begin(control, control->now, NULL);
    tracing_begin(control);
    batch_commit(control);
}

void control_inherit(Control *control, Control *old)
{
    control->boot_id = old->boot_id;
    control->errors = old->errors;
    subscriptions_inherit(control, old);
}

void control_set_period(Control *control, int frames)
{
    control->period = frames;
}

void control_take_events(Control *control)
{
    Queue *events = engine_events(control->engine);
    for (const Event *event; (event = queue_front(events)); queue_pop(events)) {
        if (event->type == EVENT_ENDED)
            players_note_end(control, event);
        else if (event->type == EVENT_ANSWERED)
            ticket_answered(control, event->inquiry);
        else
            g_free(event->loan);
    }
}

bool control_service(Control *control, Frame now)
{
    uint64_t batches = control->draft.batches;
    if (now != control->now) {
        control->now = now;
        overtaking_repeat(control);
    }
    batch_begin(control, now, NULL);
    control_take_events(control);
    players_tidy(control);
    dump_service(control);
    reload_service(control);
    loads_service(control);
    tracing_service(control);
    schedule_run(control);
    return control->draft.batches != batches;
}

Frame control_next_due(const Control *control)
{
    return schedule_next_wake(&control->schedule);
}

bool control_is_waiting(const Control *control)
{
    return control->tickets.length > 0 || control_has_loads(control);
}

bool control_has_loads(const Control *control)
{
    return control->loads.length > 0 || control->dumps.length > 0;
}

Frame control_horizon(const Control *control)
{
    return MAX(control->horizon, schedule_horizon(&control->schedule));
}

bool control_vet(Control *control, const Message *messages, int count, const Peer *from)
{
    g_autoptr(GError) error = NULL;
    const char *address;
    batch_begin(control, control->now, &(Cause){.peer = *from});
    if (!admit_for_later(control, messages, count, &address, &error) ||
        !schedule_check_room(control, count, &error))
        control_refuse(control, from, address, error->message);
    return !error;
}

bool control_submit(Control *control, const Message *messages, int count, Frame when,
                    const Peer *from)
{
    Cause cause = {.peer = *from, .is_timetagged = when > 0};
    if (when <= control->now)
        return dispatch(control, messages, count, when, &cause);
    if (!control_vet(control, messages, count, from))
        return false;
    schedule_messages(control, messages, count, (Due){when, -1}, &cause);
    schedule_run(control);
    return true;
}

double control_draw(Control *control, const Thing *thing, KeyId key)
{
    double low = thing_number(control, thing, key, 0), high = thing_number(control, thing, key, 1);
    return low < high ? g_rand_double_range(control->random, low, high) : low;
}

bool control_may_suggest(Control *control)
{
    Frame spent = MAX(control->suggestions_until, control->now);
    if (spent > control->now + 5 * control->rate)
        return false;
    control->suggestions_until = spent + control->rate / SUGGESTIONS_PER_SECOND;
    return true;
}

void control_log(Control *control, bool is_fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    control->host.log(control->host.context, text, is_fault);
}

// Replies hold only 32-bit integers, floats and strings, which is all that Pd can read.
void control_send(Control *control, const Peer *to, int count, const Message *message, Frame when)
{
    g_autofree Atom *atoms = g_memdup2(message->atoms, message->count * sizeof(Atom));
    g_autoptr(GStringChunk) texts = NULL;
    for (int i = 0; i < message->count; i++) {
        char buffer[ATOM_TEXT_SIZE];
        if (atoms[i].type == ATOM_DOUBLE) {
            atoms[i] = FLOAT_ATOM(atoms[i].real);
        } else if (atoms[i].type == ATOM_INTEGER && atoms[i].integer != (int32_t)atoms[i].integer) {
            texts = texts ? texts : g_string_chunk_new(ATOM_TEXT_SIZE);
            atoms[i] = TEXT_ATOM(g_string_chunk_insert(texts, atom_to_text(&atoms[i], buffer)));
        }
    }
    control->host.send(control->host.context, to, count,
                       &(Message){message->address, message->count, atoms}, when);
}

void control_refuse(Control *control, const Peer *from, const char *address, const char *text)
{
    control->errors++;
    g_autofree char *shown = g_strndup(address, 2 * NAME_LENGTH_MAX);
    // Two servers must not answer each other's refusals for ever.
    bool is_answered =
        from->type != PEER_SERVER && (from->type != PEER_UDP || !name_equal(address, "/error"));
    publish_and_send(control, control->now, &MESSAGE("/error", TEXT_ATOM(shown), TEXT_ATOM(text)),
                     is_answered ? from : NULL);
    control->host.refused(control->host.context, from, shown, text);
}
