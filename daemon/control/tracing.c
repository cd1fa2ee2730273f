#include "daemon/control/state.h"

// Long enough to hide the steps between a few rays, short enough to follow a door.
static const double OCCLUSION_SECONDS = 0.1;
// What was measured longer ago than this says nothing about now, and is not glided from.
static const double FRESH_SECONDS = 2;

enum { OUTLINE_MAX = 4096 };

void tracing_clear(Control *control)
{
    Tracing *tracing = &control->tracing;
    FOR_EACH_THING (Geometry, geometry, control, KIND_GEOMETRY)
        g_clear_pointer(&geometry->stamp, g_free);
    g_clear_pointer(&tracing->tracer, tracer_free);
    g_clear_pointer(&tracing->sources, g_array_unref);
    g_clear_pointer(&tracing->starters, g_array_unref);
}

static Vec3 listener_point(const Control *control, KeyId key)
{
    return thing_point(control, things_find(control, KIND_LISTENER, NULL), key);
}

static bool is_traced(const Control *control, const Player *player)
{
    return player && player->is_live && player->is_placed &&
           thing_number(control, &player->thing, KEY_OCCLUSION, 0) == THE_WORD &&
           !thing_number(control, &player->thing, KEY_RELATIVE, 0);
}

static void occlude(Control *control, Player *player, Occlusion occlusion, double seconds)
{
    float db = gain_to_db(occlusion.gain), octaves = cutoff_octaves(occlusion.lowpass);
    player->traced_at = control->now;
    if (db == player->occlusion_db && octaves == player->occlusion_octaves)
        return;
    player->occlusion_db = db;
    player->occlusion_octaves = octaves;
    Frame frames = control_frames(control, seconds);
    batch_add(control, &player->thing,
              (Command){COMMAND_GLIDE, GLIDE_OCCLUSION_DB, player->emitter,
                        .move = {db, frames, FADE_LINEAR, 0}});
    batch_add(control, &player->thing,
              (Command){COMMAND_GLIDE, GLIDE_OCCLUSION_LOWPASS, player->emitter,
                        .move = {octaves, frames, FADE_LINEAR, 0}});
}

void tracing_occlude_now(Control *control, Player *player)
{
    if (!control->tracing.tracer || !is_traced(control, player))
        return;
    const Thing *thing = &player->thing;
    Vec3 listener = listener_point(control, KEY_POSITION);
    Vec3 place = thing_point(control, thing, KEY_POSITION);
    Rolloff rolloff = traits_rolloff(control, thing);
    // One that is out of range counts as walled in, so that it cannot leak before its first rays.
    bool is_away = rolloff.type != ROLLOFF_NONE &&
                   vec3_length(vec3_sub(place, listener)) > rolloff.max_distance;
    float size = (float)thing_number(control, thing, KEY_SIZE, 0);
    occlude(control, player,
            is_away ? (Occlusion){0, OCCLUSION_OPEN_HZ}
                    : tracer_occlusion_now(control->tracing.tracer, listener, place, size),
            0);
    if (is_away)
        player->traced_at = INT64_MIN / 2;
}

void tracing_start_over(Control *control, Player *player)
{
    player->occlusion_db = player->occlusion_octaves = 0;
    tracing_occlude_now(control, player);
}

void tracing_note_start(Control *control, const Player *player)
{
    Tracing *tracing = &control->tracing;
    if (!tracing->starters)
        return;
    if (tracing->start_frame != control->draft.frame)
        g_array_set_size(tracing->starters, 0);
    tracing->start_frame = control->draft.frame;
    g_array_append_val(tracing->starters, player->emitter);
}

void tracing_follow_listener(Control *control)
{
    const Tracing *tracing = &control->tracing;
    if (!tracing->starters || tracing->start_frame != control->draft.frame)
        return;
    for (guint i = 0; i < tracing->starters->len; i++)
        tracing_occlude_now(control,
                            players_at(control, g_array_index(tracing->starters, uint32_t, i)));
}

static void submit(Control *control, Ticket *ticket)
{
    Tracing *tracing = &control->tracing;
    tracing->is_surveying = false;
    g_array_set_size(tracing->sources, 0);
    for (int i = 0; i < ticket->inquiry.survey.count; i++) {
        const Sighting *sighting = &ticket->inquiry.survey.sightings[i];
        const Player *player = players_at(control, sighting->slot);
        if (!is_traced(control, player))
            continue;
        TraceSource source = {
            sighting->slot, player->birth, thing_point(control, &player->thing, KEY_POSITION),
            (float)thing_number(control, &player->thing, KEY_SIZE, 0), sighting->open_level};
        g_array_append_val(tracing->sources, source);
    }
    tracing->facing = world_face(&control->scene->world, listener_point(control, KEY_FORWARD),
                                 listener_point(control, KEY_UP), &tracing->facing);
    tracer_submit(tracing->tracer,
                  &(TraceJob){listener_point(control, KEY_POSITION), tracing->facing,
                              (TraceSource *)tracing->sources->data, tracing->sources->len});
}

static void start_frame(Control *control, void *owner)
{
    Tracing *tracing = owner;
    if (!tracing->is_surveying) {
        ticket_send(control, ticket_new(control, ASK_SURVEY, submit), NULL);
        tracing->is_surveying = true;
    }
    Frame next;
    do
        next = tracing->origin + ++tracing->frames * control->rate / TRACER_FRAME_RATE;
    while (next <= control->now);
    timer_set(control, &tracing->timer, next, start_frame, tracing);
}

void tracing_begin(Control *control)
{
    Tracing *tracing = &control->tracing;
    tracing->has_begun = true;
    if (!tracing->tracer)
        return;
    tracing->sources = g_array_new(FALSE, FALSE, sizeof(TraceSource));
    tracing->starters = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    tracing->facing = control->scene->world.axes;
    tracing->origin = control->now;
    tracing->logged_hits = -1;
    // The first messages may have moved the listener since the scene's emitters were started.
    FOR_EACH_THING (Player, player, control, KIND_EMITTER) {
        tracing_occlude_now(control, player);
        batch_commit_past(control, BATCH_MODEST);
    }
    timer_set(control, &tracing->timer, control->now, start_frame, tracing);
}

static void set_param(Control *control, const char *name, float value, bool is_first)
{
    Thing *param = implicit_mention(control, KIND_PARAM, name);
    const Setting *set = param ? thing_given(param, KEY_VALUE) : NULL;
    if (param && (!set || set->numbers[0] != value))
        param_set(control, param, value, is_first ? 0 : 1.0 / TRACER_FRAME_RATE);
}

static void log_hits(Control *control, const TraceReport *report)
{
    int hits = 0;
    for (int i = 0; i < report->trace_count; i++)
        hits += report->traces[i].went_up && report->traces[i].upward.hit;
    const Thing *tracer = things_find(control, KIND_TRACER, NULL);
    if (!thing_number(control, tracer, KEY_LOG, 0))
        hits = -1;
    else if (hits != control->tracing.logged_hits)
        control_log(control, false, "tracer: %d of %d traces are under a roof: indooriness %.3g",
                    hits, report->trace_count, (double)hits / report->trace_count);
    control->tracing.logged_hits = hits;
}

static void apply_report(Control *control, const TraceReport *report, bool is_first)
{
    // Without geometry, a client may set these itself.
    if (control->scene->sections[KIND_GEOMETRY]->len) {
        set_param(control, INDOORINESS, report->indooriness, is_first);
        int index = 0;
        FOR_EACH_THING (Thing, detector, control, KIND_DETECTOR)
            if (thing_is_present(detector) && index < report->detector_count)
                set_param(control, detector->name, report->detectors[index++], is_first);
    }
    for (size_t i = 0; i < report->occlusion_count; i++) {
        const SourceOcclusion *found = &report->occlusions[i];
        Player *player = players_at(control, found->slot);
        if (!is_traced(control, player) || player->birth != found->generation)
            continue;
        bool is_fresh = control->now - player->traced_at < control_frames(control, FRESH_SECONDS);
        occlude(control, player, (Occlusion){found->gain, found->lowpass},
                is_fresh ? OCCLUSION_SECONDS : 0);
    }
    log_hits(control, report);
}

void tracing_service(Control *control)
{
    Tracing *tracing = &control->tracing;
    const TraceReport *report = tracing->tracer ? tracer_collect(tracing->tracer) : NULL;
    if (!report)
        return;
    batch_begin(control, control->now, NULL);
    apply_report(control, report, !tracing->report);
    batch_commit(control);
    tracing->report = report;
}

static void reply_ray(Control *control, const Ticket *ticket, int index, const char *which,
                      const TraceRay *ray)
{
    const Atom atoms[] = {
        INTEGER_ATOM(index),      TEXT_ATOM(which),         FLOAT_ATOM(ray->start.x),
        FLOAT_ATOM(ray->start.y), FLOAT_ATOM(ray->start.z), FLOAT_ATOM(ray->end.x),
        FLOAT_ATOM(ray->end.y),   FLOAT_ATOM(ray->end.z),   INTEGER_ATOM(ray->hit),
        TEXT_ATOM(ray->object),
    };
    ticket_reply(control, ticket, atoms, G_N_ELEMENTS(atoms));
}

void tracing_reply_results(Control *control, const Ticket *ticket)
{
    const TraceReport *report = control->tracing.report;
    if (!report)
        return ticket_reply(control, ticket, NULL, 0);
    for (int i = 0; i < report->trace_count; i++) {
        reply_ray(control, ticket, i, "horizontal", &report->traces[i].horizontal);
        if (report->traces[i].went_up)
            reply_ray(control, ticket, i, "vertical", &report->traces[i].upward);
    }
}

void tracing_reply_outline(Control *control, const Request *request)
{
    if (!control->tracing.tracer)
        return;
    const char *names[GEOMETRIES_MAX];
    FOR_EACH_THING (Geometry, geometry, control, KIND_GEOMETRY)
        if (geometry->is_loaded)
            names[geometry->number] = geometry->thing.name;
    g_autofree OutlineSegment *lines = g_new(OutlineSegment, OUTLINE_MAX);
    size_t count =
        tracer_outline(control->tracing.tracer, request->setting->numbers[0], lines, OUTLINE_MAX);
    for (const OutlineSegment *line = lines; line < lines + count; line++)
        control_send(control, &control->draft.cause.peer, 1,
                     &MESSAGE(request->message->address, TEXT_ATOM(names[line->geometry]),
                              FLOAT_ATOM(line->from.x), FLOAT_ATOM(line->from.y),
                              FLOAT_ATOM(line->from.z), FLOAT_ATOM(line->to.x),
                              FLOAT_ATOM(line->to.y), FLOAT_ATOM(line->to.z)),
                     control->draft.frame);
}
