#include "daemon/control/level/tracing.h"

#include "daemon/control/kinds/param.h"
#include "daemon/control/level/acoustics.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/level/outline.h"
#include "daemon/control/players/walls.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/rules.h"

// What is kept for a listener that an output has.
typedef struct {
    bool is_traced;
    Basis facing;
    const TraceReport *report; // the latest
} Post;

typedef struct {
    Thing thing;
    Timer timer;
    Frame origin; // of the tracer's frames
    Post posts[LISTENERS_MAX];
    int logged_hits;
} Tracing;

static Tracing *tracing_of(const Tree *tree)
{
    return things_find(tree, KIND_TRACER, NULL);
}

static void configure_tracer(Thing *thing)
{
    TracerSettings settings = {
        .total_trace_results = (int)thing_number(thing, KEY_TOTAL_TRACE_RESULTS),
        .traces_per_frame = (int)thing_number(thing, KEY_TRACES_PER_FRAME),
        .horizontal_trace_length = thing_number(thing, KEY_HORIZONTAL_TRACE_LENGTH),
        .vertical_trace_length = thing_number(thing, KEY_VERTICAL_TRACE_LENGTH),
        .min_hit_distance = thing_number(thing, KEY_MIN_HIT_DISTANCE),
        .backtrack_offset = thing_number(thing, KEY_BACKTRACK_OFFSET),
        .channel = thing_get(thing, KEY_CHANNEL)->words[0],
        .start_offset = thing_point(thing, KEY_START_OFFSET),
        .angle_offset = thing_number(thing, KEY_ANGLE_OFFSET),
        .follow_rotation = thing_number(thing, KEY_FOLLOW_ROTATION),
    };
    if (thing->tree->tracer)
        tracer_configure(thing->tree->tracer, &settings);
}

// Detectors are in the order of their things, which is how a report's values find their parameters.
static void configure_detectors(Thing *any)
{
    Tree *tree = any->tree;
    Detector detectors[DETECTORS_MAX];
    int count = 0;
    FOR_EACH_THING (Thing, thing, tree, KIND_DETECTOR)
        if (thing->section)
            detectors[count++] = (Detector){(const char *const *)thing_get(thing, KEY_MATCH)->words,
                                            thing_number_at(thing, KEY_HITS, 0),
                                            thing_number_at(thing, KEY_HITS, 1)};
    if (tree->tracer)
        tracer_set_detectors(tree->tracer, detectors, count);
    for (int i = 0; i < LISTENERS_MAX; i++)
        tracing_of(tree)->posts[i].report = NULL;
}

static void submit_for(const Thing *listener, const Inquiry *audible, TraceSource *sources)
{
    Tree *tree = listener->tree;
    Post *post = &tracing_of(tree)->posts[listener->slot];
    post->facing =
        listener_facing(listener, post->is_traced ? &post->facing : &tree->scene->world.axes);
    post->is_traced = true;
    TraceJob job = {listener_place(listener), post->facing, sources, 0, (int)listener->slot};
    for (int i = 0; i < audible->audible.count; i++) {
        const Sighting *sighting = &audible->audible.sightings[i];
        const Player *player = things_player_at(tree, sighting->slot);
        if (player && sighting->near_listeners & bit_of((int)listener->slot) &&
            walls_source(player, listener, job.listener, &sources[job.source_count]))
            sources[job.source_count++].level = sighting->open_level;
    }
    tracer_submit(tree->tracer, &job);
}

static void submit(Answer *answer)
{
    Tree *tree = answer->thing->tree;
    g_autofree TraceSource *sources = g_new(TraceSource, answer->inquiry.audible.count);
    FOR_EACH_THING (Thing, listener, tree, KIND_LISTENER) {
        Post *post = &tracing_of(tree)->posts[listener->slot];
        if (tree->players->heard_on[listener->slot]) {
            submit_for(listener, &answer->inquiry, sources);
        } else if (post->is_traced) {
            tracer_forget(tree->tracer, (int)listener->slot);
            *post = (Post){0};
        }
    }
}

static void begin_frame(void *owner)
{
    Tracing *tracing = owner;
    Timeline *timeline = &tracing->thing.tree->timeline;
    geometry_step_glides(tracing->thing.tree);
    if (!tracing->thing.answers)
        batch_ask(&(Answer){.thing = &tracing->thing}, ASK_AUDIBLE, 0, submit);
    timer_set_steadily(timeline, &tracing->timer, tracing->origin, TRACER_FRAME_RATE);
}

void tracing_begin(Tree *tree)
{
    Tracing *tracing = tracing_of(tree);
    configure_tracer(&tracing->thing);
    configure_detectors(&tracing->thing);
    acoustics_begin(tree);
    if (!tree->tracer || !tree->has_begun)
        return;
    timer_cancel(&tracing->timer);
    tracing->timer = (Timer){begin_frame, tracing, .is_quiet = true};
    memset(tracing->posts, 0, sizeof tracing->posts);
    tracing->origin = tree->timeline.now;
    tracing->logged_hits = -1;
    // The first messages may have moved the listener since the scene's emitters were started.
    FOR_EACH_THING (Player, player, tree, KIND_EMITTER) {
        if (player->walls.is_traced)
            walls_measure(player);
        else if (!player->thing.is_dormant)
            walls_follow_values(player);
        if (batch_is_full(tree))
            batch_commit(tree);
    }
    timer_set(&tree->timeline, &tracing->timer, tree->timeline.now);
}

static void set_param(const Thing *output, const char *name, float value, double seconds)
{
    Thing *param = implicit_mention(output->tree, KIND_PARAM, name);
    if (param)
        param_set_traced(param, output, value, seconds);
}

static void set_params(const Thing *output, const TraceReport *report, double seconds)
{
    set_param(output, INDOORINESS, report->indooriness, seconds);
    int index = 0;
    FOR_EACH_THING (Thing, detector, output->tree, KIND_DETECTOR)
        if (detector->section && index < report->detector_count)
            set_param(output, detector->name, report->detectors[index++], seconds);
}

static void log_hits(Tracing *tracing, const TraceReport *report)
{
    int hits = 0;
    for (int i = 0; i < report->trace_count; i++)
        hits += report->traces[i].went_up && report->traces[i].upward.hit;
    if (!thing_number(&tracing->thing, KEY_LOG))
        hits = -1;
    else if (hits != tracing->logged_hits)
        replies_log(&tracing->thing.tree->replies, false,
                    "tracer: %d of %d traces are under a roof: indooriness %.3g", hits,
                    report->trace_count, (double)hits / report->trace_count);
    tracing->logged_hits = hits;
}

static void take_report(const Thing *listener, const TraceReport *report)
{
    Tree *tree = listener->tree;
    Post *post = &tracing_of(tree)->posts[listener->slot];
    FOR_EACH_THING (Thing, output, tree, KIND_OUTPUT) {
        if (!output->section || output_listener(output) != listener)
            continue;
        // Without geometry, a client may set the parameters itself.
        if (geometry_exists(tree))
            set_params(output, report, post->report ? 1.0 / TRACER_FRAME_RATE : 0);
        if (output_index(output) == 0)
            log_hits(tracing_of(tree), report);
    }
    for (size_t i = 0; i < report->passage_count; i++) {
        const SourcePassage *found = &report->passages[i];
        Player *player = things_player_at(tree, found->slot);
        if (player && player->birth == found->generation)
            walls_update(player, listener, &found->passage);
    }
    post->report = report;
}

void tracing_service(Tree *tree)
{
    if (!tree->tracer)
        return;
    FOR_EACH_THING (Thing, listener, tree, KIND_LISTENER) {
        const TraceReport *report = tracer_collect(tree->tracer, (int)listener->slot);
        if (report)
            take_report(listener, report);
    }
}

static void answer_ray(const Answer *answer, int index, const char *which, const TraceRay *ray)
{
    ANSWER(answer, INTEGER_ATOM(index), TEXT_ATOM(which), POINT_ATOMS(ray->start),
           POINT_ATOMS(ray->end), INTEGER_ATOM(ray->hit), TEXT_ATOM(ray->object));
}

static bool query(Thing *thing, const Answer *answer)
{
    const TraceReport *report =
        ((Tracing *)thing)->posts[output_listener(answer_output(answer))->slot].report;
    if (answer->key != KEY_RESULTS)
        return false;
    for (int i = 0; report && i < report->trace_count; i++) {
        answer_ray(answer, i, "horizontal", &report->traces[i].horizontal);
        if (report->traces[i].went_up)
            answer_ray(answer, i, "vertical", &report->traces[i].upward);
    }
    return report || answer_atoms(answer, NULL, 0);
}

static bool act(Thing *thing, const Request *request)
{
    if (request->key == KEY_OUTLINE)
        outline_begin(thing->tree, request);
    return request->key == KEY_OUTLINE;
}

const KindRow TRACER_ROW = {KIND_TRACER, sizeof(Tracing), .act = act, .lend = configure_tracer,
                            .query = query};
const KindRow DETECTOR_ROW = {KIND_DETECTOR, .remove = geometry_forget_params,
                              .lend = configure_detectors};
