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

typedef struct {
    Thing thing;
    Timer timer;
    Frame origin; // of the tracer's frames
    Basis facing;
    const TraceReport *report; // the latest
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
    tracing_of(tree)->report = NULL;
}

static void submit(Answer *answer)
{
    Tree *tree = answer->thing->tree;
    Tracing *tracing = tracing_of(tree);
    g_autofree TraceSource *sources = g_new(TraceSource, answer->inquiry.audible.count);
    size_t count = 0;
    for (int i = 0; i < answer->inquiry.audible.count; i++) {
        const Sighting *sighting = &answer->inquiry.audible.sightings[i];
        const Player *player = things_player_at(tree, sighting->slot);
        if (player && player->walls.is_traced && !player->thing.is_dormant)
            sources[count++] =
                (TraceSource){sighting->slot, player->birth,
                              player_nearest(player, listener_place(listener_main(tree))),
                              (float)thing_number(&player->thing, KEY_SIZE), sighting->open_level};
    }
    tracing->facing = listener_facing(listener_main(tree), &tracing->facing);
    tracer_submit(tree->tracer, &(TraceJob){listener_place(listener_main(tree)), tracing->facing,
                                            sources, count});
}

static void begin_frame(void *owner)
{
    Tracing *tracing = owner;
    Timeline *timeline = &tracing->thing.tree->timeline;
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
    tracing->facing = tree->scene->world.axes;
    tracing->origin = tree->timeline.now;
    tracing->logged_hits = -1;
    // The first messages may have moved the listener since the scene's emitters were started.
    FOR_EACH_THING (Player, player, tree, KIND_EMITTER) {
        if (player->walls.is_traced)
            walls_measure(player);
        else if (!player->thing.is_dormant)
            walls_follow_values(player);
        batch_commit_if_full(tree);
    }
    timer_set(&tree->timeline, &tracing->timer, tree->timeline.now);
}

static void set_param(Tree *tree, const char *name, float value)
{
    Thing *param = implicit_mention(tree, KIND_PARAM, name);
    const Setting *set = param ? thing_given(param, KEY_VALUE) : NULL;
    if (param && (!set || set->numbers[0] != value))
        param_set(param, value, tracing_of(tree)->report ? 1.0 / TRACER_FRAME_RATE : 0);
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

void tracing_service(Tree *tree)
{
    const TraceReport *report = tree->tracer ? tracer_collect(tree->tracer) : NULL;
    if (!report)
        return;
    // Without geometry, a client may set the parameters itself.
    if (geometry_exists(tree)) {
        set_param(tree, INDOORINESS, report->indooriness);
        int index = 0;
        FOR_EACH_THING (Thing, detector, tree, KIND_DETECTOR)
            if (detector->section && index < report->detector_count)
                set_param(tree, detector->name, report->detectors[index++]);
    }
    for (size_t i = 0; i < report->occlusion_count; i++) {
        const SourceOcclusion *found = &report->occlusions[i];
        Player *player = things_player_at(tree, found->slot);
        if (player && player->walls.is_traced && player->birth == found->generation)
            walls_update(player, (Occlusion){found->gain, found->lowpass});
    }
    log_hits(tracing_of(tree), report);
    tracing_of(tree)->report = report;
}

static void answer_ray(const Answer *answer, int index, const char *which, const TraceRay *ray)
{
    ANSWER(answer, INTEGER_ATOM(index), TEXT_ATOM(which), POINT_ATOMS(ray->start),
           POINT_ATOMS(ray->end), INTEGER_ATOM(ray->hit), TEXT_ATOM(ray->object));
}

static bool query(Thing *thing, const Answer *answer)
{
    const TraceReport *report = ((Tracing *)thing)->report;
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
