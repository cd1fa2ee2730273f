#include "daemon/control/level/acoustics.h"

#include "daemon/acoustics/rooms/room_tracer.h"
#include "daemon/acoustics/tracer/tracer.h"
#include "daemon/base/job.h"
#include "daemon/control/players/responses.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"

enum { FRAME_RATE = 20 };

// One listener's rooms. While the job runs, it owns the arrays and `found_decay`.
typedef struct {
    RoomTracer *tracer;
    const Thing *listener;
    Vec3 place;       // that the tracer was last told
    uint64_t outputs; // a bit for each that has this listener
    GArray *sources, *findings;
    float found_decay[BANDS], decay[BANDS];
} Hearer;

typedef struct {
    Thing thing;
    Timer timer;
    Job job;
    Frame origin; // of its frames
    Hearer *in_job[LISTENERS_MAX];
    int job_count; // 0 once the job's findings have been passed on
    bool is_tracing;
    bool has_news;                 // for the engine's traits
    uint32_t next_engine;          // the number of the first that has not been lent its rooms
    Hearer hearers[LISTENERS_MAX]; // by their listeners' slots
} Acoustics;

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_HEARER(hearer, acoustics)                                                     \
    for (Hearer *hearer = (acoustics)->hearers; hearer < (acoustics)->hearers + LISTENERS_MAX; \
         hearer++)                                                                             \
        if (hearer->tracer)
// NOLINTEND(bugprone-macro-parentheses)

static Acoustics *acoustics_of(const Tree *tree)
{
    return things_find(tree, KIND_ACOUSTICS, NULL);
}

static void dismiss(Hearer *hearer)
{
    room_tracer_free(hearer->tracer);
    g_array_unref(hearer->sources);
    g_array_unref(hearer->findings);
    *hearer = (Hearer){0};
}

static void stop_tracing(Thing *thing)
{
    Acoustics *acoustics = (Acoustics *)thing;
    timer_cancel(&acoustics->timer);
    job_join(&acoustics->job);
    acoustics->job_count = 0;
    acoustics->is_tracing = false;
    FOR_EACH_HEARER (hearer, acoustics)
        dismiss(hearer);
}

// Only a listener that an output has is worth any rays.
static void gather_hearers(Acoustics *acoustics)
{
    Tree *tree = acoustics->thing.tree;
    FOR_EACH_HEARER (hearer, acoustics)
        hearer->outputs = 0;
    FOR_EACH_THING (Thing, output, tree, KIND_OUTPUT) {
        Thing *listeners[LISTENERS_MAX];
        for (int i = 0, count = output->section ? output_listeners(output, listeners) : 0;
             i < count; i++) {
            Hearer *hearer = &acoustics->hearers[listeners[i]->slot];
            if (!hearer->tracer)
                *hearer = (Hearer){room_tracer_new(tree->tasks.is_sliced),
                                   .sources = g_array_new(FALSE, FALSE, sizeof(RoomSource)),
                                   .findings = g_array_new(FALSE, FALSE, sizeof(RoomFinding))};
            hearer->listener = listeners[i];
            hearer->outputs |= bit_of(output_index(output));
        }
    }
}

static RoomSetting setting_for(const Thing *acoustics, const Thing *listener)
{
    Tree *tree = acoustics->tree;
    const Thing *world = things_find(tree, KIND_WORLD, NULL);
    return (RoomSetting){
        {scenery_level(tracer_scenery(tree->tracer)), listener_place(listener),
         thing_number(world, KEY_SPEED_OF_SOUND), thing_number(acoustics, KEY_AIR)},
        .has_reflections = thing_number(acoustics, KEY_REFLECTIONS),
        .seconds = timeline_seconds(&tree->timeline),
    };
}

// Tells a listener's tracer how things stand.
static void look(const Acoustics *acoustics, Hearer *hearer)
{
    RoomSetting setting = setting_for(&acoustics->thing, hearer->listener);
    hearer->place = setting.field.listener;
    room_tracer_look(hearer->tracer, &setting);
}

// False if it is out of that listener's range.
static bool describe(const Player *player, const Hearer *hearer, RoomSource *source)
{
    *source = (RoomSource){player->thing.engine_slot, player->rooms.generation,
                           player_place_in_world(player, hearer->listener)};
    return vec3_length(vec3_sub(source->place, hearer->place)) <= player->rooms.range;
}

static void lend_response(Player *player, const Thing *listener, const RoomResponse *response)
{
    LentResponse *lent = g_new(LentResponse, 1);
    *lent = (LentResponse){.listener = (int)listener->slot, .response = *response};
    thing_send(&player->thing, (Command){COMMAND_LEND, LOAN_RESPONSE, .loan = lent});
}

static void measure_at_once(Acoustics *acoustics)
{
    uint64_t have_looked = 0;
    for (Player *player; (player = responses_next(acoustics->thing.tree));) {
        responses_follow_values(player);
        if (!acoustics->is_tracing || !player->rooms.outputs)
            continue;
        if (!have_looked)
            gather_hearers(acoustics);
        FOR_EACH_HEARER (hearer, acoustics) {
            RoomSource source;
            if (!(hearer->outputs & player->rooms.outputs))
                continue;
            if (!(have_looked & bit_of((int)hearer->listener->slot)))
                look(acoustics, hearer);
            have_looked |= bit_of((int)hearer->listener->slot);
            RoomResponse response = describe(player, hearer, &source)
                                        ? room_tracer_measure(hearer->tracer, &source)
                                        : (RoomResponse){0};
            lend_response(player, hearer->listener, &response);
        }
    }
}

static void work(void *data)
{
    Acoustics *acoustics = data;
    for (int i = 0; i < acoustics->job_count; i++) {
        Hearer *hearer = acoustics->in_job[i];
        room_tracer_work(hearer->tracer, (RoomSource *)hearer->sources->data,
                         (int)hearer->sources->len, hearer->findings);
        room_tracer_decay(hearer->tracer, hearer->found_decay);
    }
}

void acoustics_service(Tree *tree)
{
    Acoustics *acoustics = acoustics_of(tree);
    if (!acoustics->job_count || !job_is_done(&acoustics->job))
        return;
    for (int i = 0; i < acoustics->job_count; i++) {
        Hearer *hearer = acoustics->in_job[i];
        memcpy(hearer->decay, hearer->found_decay, sizeof hearer->decay);
        for (guint j = 0; j < hearer->findings->len && hearer->outputs; j++) {
            const RoomFinding *found = &g_array_index(hearer->findings, RoomFinding, j);
            Player *player = things_player_at(tree, found->slot);
            if (player && !player->thing.is_dormant &&
                player->rooms.generation == found->generation)
                lend_response(player, hearer->listener, &found->response);
        }
    }
    acoustics->job_count = 0;
}

static void add_source(Acoustics *acoustics, const Sighting *sighting)
{
    const Player *player = things_player_at(acoustics->thing.tree, sighting->slot);
    uint64_t outputs =
        player && !player->thing.is_dormant ? player->rooms.outputs & sighting->near_outputs : 0;
    for (int i = 0; outputs && i < acoustics->job_count; i++) {
        Hearer *hearer = acoustics->in_job[i];
        RoomSource source;
        if (hearer->outputs & outputs && describe(player, hearer, &source))
            g_array_append_val(hearer->sources, source);
    }
}

static void start_job(Answer *answer)
{
    Acoustics *acoustics = (Acoustics *)answer->thing;
    Tree *tree = acoustics->thing.tree;
    if (!acoustics->is_tracing || acoustics->job_count)
        return;
    gather_hearers(acoustics);
    FOR_EACH_HEARER (hearer, acoustics) {
        if (!hearer->outputs) {
            dismiss(hearer);
            continue;
        }
        look(acoustics, hearer);
        g_array_set_size(hearer->sources, 0);
        g_array_set_size(hearer->findings, 0);
        acoustics->in_job[acoustics->job_count++] = hearer;
    }
    for (int i = 0; i < answer->inquiry.audible.count; i++)
        add_source(acoustics, &answer->inquiry.audible.sightings[i]);
    job_start(&acoustics->job, work, acoustics, tree->tasks.is_sliced);
}

// A frame that finds the last one's job still running is left out.
static void begin_frame(void *owner)
{
    Acoustics *acoustics = owner;
    Timeline *timeline = &acoustics->thing.tree->timeline;
    if (!acoustics->thing.answers && job_is_done(&acoustics->job))
        batch_ask(&(Answer){.thing = &acoustics->thing}, ASK_AUDIBLE, 0, start_job);
    timer_set_steadily(timeline, &acoustics->timer, acoustics->origin, FRAME_RATE);
}

static void start_tracing(Acoustics *acoustics)
{
    Tree *tree = acoustics->thing.tree;
    acoustics->is_tracing = true;
    acoustics->origin = tree->timeline.now;
    acoustics->timer = (Timer){begin_frame, acoustics, .is_quiet = true};
    timer_set(&tree->timeline, &acoustics->timer, tree->timeline.now);
    gather_hearers(acoustics);
    FOR_EACH_HEARER (hearer, acoustics) {
        look(acoustics, hearer);
        room_tracer_decay(hearer->tracer, hearer->decay);
    }
    FOR_EACH_THING (Player, player, tree, KIND_EMITTER) {
        RoomSource source;
        bool is_in_range = false;
        if (player->thing.is_dormant)
            continue;
        responses_follow_values(player);
        FOR_EACH_HEARER (hearer, acoustics)
            is_in_range |=
                hearer->outputs & player->rooms.outputs && describe(player, hearer, &source);
        if (is_in_range)
            responses_ask(player);
    }
}

void acoustics_begin(Tree *tree)
{
    Acoustics *acoustics = acoustics_of(tree);
    stop_tracing(&acoustics->thing);
    thing_mark(&acoustics->thing);
}

static void lend_rooms(Acoustics *acoustics)
{
    Tree *tree = acoustics->thing.tree;
    acoustics->next_engine = tree->engine_number + 1;
    for (int i = 0; i < engine_output_count(tree->engine); i++) {
        Disposable *rooms = engine_make_rooms(tree->engine, i);
        if (rooms)
            batch_add(tree, (Command){COMMAND_LEND, LOAN_ROOMS, .loan = rooms, .output = i});
        else
            replies_log(&tree->replies, true, "there is not enough memory for the rooms");
    }
}

static void lend_traits(Acoustics *acoustics, bool is_on)
{
    Thing *thing = &acoustics->thing;
    AcousticsTraits *traits = g_new(AcousticsTraits, 1);
    *traits = (AcousticsTraits){
        .is_on = is_on,
        .has_air = is_on && thing_number(thing, KEY_AIR),
        .has_travel = is_on && thing_number(thing, KEY_TRAVEL),
        .bus = traits_bus(thing)->slot,
        .db = property_as_glide(thing, KEY_ROOMS_DB),
    };
    batch_add(thing->tree, (Command){COMMAND_LEND, LOAN_ACOUSTICS, .loan = traits});
    acoustics->has_news = false;
}

static void lend(Thing *thing)
{
    Acoustics *acoustics = (Acoustics *)thing;
    Tree *tree = thing->tree;
    bool is_on = responses_are_wanted(tree), traces = is_on && tree->tracer && tree->has_begun;
    if (acoustics->has_news)
        lend_traits(acoustics, is_on);
    if (traces && tree->engine_number >= acoustics->next_engine)
        lend_rooms(acoustics);
    if (traces && !acoustics->is_tracing)
        start_tracing(acoustics);
    else if (!traces && acoustics->is_tracing)
        stop_tracing(thing);
    measure_at_once(acoustics);
}

static void note_news(Thing *thing)
{
    ((Acoustics *)thing)->has_news = true;
    thing_mark(thing);
}

// After a reset, or with a new engine, nothing of the old rays is left.
static void apply(Thing *thing, KeyId key, Pace pace G_GNUC_UNUSED)
{
    if (key == ALL_KEYS)
        stop_tracing(thing);
    note_news(thing);
}

static void send_db(Thing *thing, Move move G_GNUC_UNUSED)
{
    note_news(thing);
}

// Before its listener's first frame it uses rays of its own, so that asking changes no sound.
static bool answer_decay(const Thing *thing, const Answer *answer)
{
    const Thing *listener = output_listener(answer_output(answer));
    const Hearer *hearer = &((const Acoustics *)thing)->hearers[listener->slot];
    bool has_rooms = responses_are_wanted(thing->tree) && thing->tree->tracer;
    float decay[BANDS] = {0};
    if (has_rooms && hearer->tracer) {
        memcpy(decay, hearer->decay, sizeof decay);
    } else if (has_rooms) {
        RoomTracer *tracer = room_tracer_new(thing->tree->tasks.is_sliced);
        RoomSetting setting = setting_for(thing, listener);
        room_tracer_look(tracer, &setting);
        room_tracer_decay(tracer, decay);
        room_tracer_free(tracer);
    }
    return ANSWER(answer, FLOAT_ATOM(decay[BAND_LOW]), FLOAT_ATOM(decay[BAND_MID]),
                  FLOAT_ATOM(decay[BAND_HIGH]));
}

static bool query(Thing *thing, const Answer *answer)
{
    if (answer->key == KEY_BUS)
        return ANSWER(answer, TEXT_ATOM(traits_bus(thing)->name));
    if (answer->key == KEY_ACOUSTICS_ENABLED)
        return ANSWER(answer, INTEGER_ATOM(responses_are_wanted(thing->tree)));
    return answer->key == KEY_ROOM_DECAY && answer_decay(thing, answer);
}

// An edit may have brought its section, or taken it away.
const KindRow ACOUSTICS_ROW = {
    KIND_ACOUSTICS,
    sizeof(Acoustics),
    .glides = {{KEY_ROOMS_DB, EMITTER_GLIDES, .send = send_db}},
    .free = stop_tracing,
    .review = note_news,
    .apply = apply,
    .lend = lend,
    .query = query,
};
