#include "daemon/control/kinds/status.h"

#include "daemon/control/peers/refusals.h"
#include "daemon/control/players/players.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/schedule.h"

enum { LOUDEST_MAX = 256 };

typedef struct {
    Thing thing;
    int32_t boot_id;
} Status;

// The boot id is below 2^24, so that a client with only floats can tell two apart.
static void create(Thing *status)
{
    ((Status *)status)->boot_id = g_rand_int_range(status->tree->random, 1, 1 << 24);
}

static int compare_levels(const void *a, const void *b)
{
    float first = ((const Sighting *)a)->level, second = ((const Sighting *)b)->level;
    return (first < second) - (first > second);
}

static void answer_loudest(Answer *answer)
{
    Sighting *sightings = answer->inquiry.audible.sightings;
    int count = answer->inquiry.audible.count;
    qsort(sightings, count, sizeof(Sighting), compare_levels);
    for (int i = 0, rank = 0; i < count && rank < LOUDEST_MAX && sightings[i].level > 0; i++) {
        const Thing *thing = things_player_at(answer->thing->tree, sightings[i].slot);
        if (!thing || !thing->sound)
            continue;
        Vec3 place =
            player_place_in_world((const Player *)thing, output_listener(answer_output(answer)));
        const Atom atoms[] = {INTEGER_ATOM(++rank), FLOAT_ATOM(sightings[i].level),
                              TEXT_ATOM(thing->name ? thing->name : ""),
                              TEXT_ATOM(thing->sound->name), POINT_ATOMS(place)};
        answer_atoms(answer, atoms, thing_is_placed(thing) ? 7 : 4);
    }
}

static void answer_count(Answer *answer)
{
    int voices = answer->inquiry.counts.voices, emitters = answer->inquiry.counts.emitters;
    int64_t count = answer->key == KEY_STATUS_VOICES     ? voices
                    : answer->key == KEY_STATUS_EMITTERS ? emitters
                    : answer->key == KEY_STATUS_VIRTUAL  ? emitters - answer->inquiry.counts.mixed
                                                         : answer->inquiry.counts.starved;
    ANSWER(answer, INTEGER_ATOM(count & INT32_MAX));
}

static bool answer_refusals(const Tree *tree, const Answer *answer)
{
    for (const GList *link = tree->replies.latest_refusals.head; link; link = link->next) {
        const Refusal *refusal = link->data;
        ANSWER(answer, INTEGER_ATOM(refusal->number & INT32_MAX),
               FLOAT_ATOM(timeline_seconds(&tree->timeline) - refusal->seconds),
               INTEGER_ATOM(refusal->count & INT32_MAX), TEXT_ATOM(refusal->address),
               TEXT_ATOM(refusal->text));
    }
    return true;
}

static bool query(Thing *status, const Answer *answer)
{
    const Tree *tree = status->tree;
    KeyId key = answer->key;
    if (key == KEY_STATUS_REFUSALS)
        return answer_refusals(tree, answer);
    if (key == KEY_STATUS_LOUDEST)
        return batch_ask(answer, ASK_AUDIBLE, 0, answer_loudest);
    if (key == KEY_STATUS_VOICES || key == KEY_STATUS_EMITTERS || key == KEY_STATUS_VIRTUAL ||
        key == KEY_STATUS_STARVED)
        return batch_ask(answer, ASK_COUNTS, 0, answer_count);
    HostStatus host = replies_host_status(&tree->replies);
    const int64_t counts[KEY_COUNT] = {
        [KEY_STATUS_SHED] = engine_voice_counts(tree->engine).shed,
        [KEY_STATUS_XRUNS] = host.xruns,
        [KEY_STATUS_DROPPED] = host.dropped,
        [KEY_STATUS_ERRORS] = tree->replies.refusals,
        [KEY_STATUS_SCHEDULED] = schedule_count(tree->schedule),
        [KEY_STATUS_MEMORY] = (int64_t)(loader_memory(tree->loader) >> 20),
        [KEY_STATUS_RATE] = tree->timeline.rate,
        [KEY_STATUS_PERIOD] = host.period,
        [KEY_STATUS_BOOT_ID] = ((Status *)status)->boot_id,
    };
    return ANSWER(answer, key == KEY_STATUS_LOAD ? FLOAT_ATOM(host.load)
                                                 : INTEGER_ATOM(counts[key] & INT32_MAX));
}

const KindRow STATUS_ROW = {KIND_STATUS, sizeof(Status), .create = create, .query = query};
