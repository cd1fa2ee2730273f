#include "daemon/control/kinds/sound.h"

#include "daemon/control/kinds/emitter.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/things/properties.h"

enum { MEASUREMENTS_MAX = 256 }; // past that, a length that is not yet known has no value

static void apply(Thing *sound, KeyId key, Pace pace)
{
    if (key == KEY_STREAM || key == KEY_LOOP_POINTS)
        sound_forget_samples(sound);
    if (key == ALL_KEYS)
        return;
    g_autoptr(GPtrArray) players = thing_members(sound);
    for (guint i = 0; i < players->len; i++)
        if (property_is_inherited(players->pdata[i], key))
            property_apply(players->pdata[i], key, pace);
}

// After an edit, a loop whose file has been replaced, or is no longer among its sound's, starts
// again. A change to the files alone disturbs only a stream whose own version is lost, and a loop
// whose version was not whole.
static void follow_files(Thing *sound)
{
    const GQueue *instances = &((Sound *)sound)->instances;
    GList *link = instances->head;
    for (guint left = instances->length; left > 0 && link; left--) {
        Player *player = link->data;
        link = link->next;
        bool loops = player->thing.kind == KIND_AMBIENCE || thing_number(&player->thing, KEY_LOOP);
        bool is_lost = player->sample && player->sample->is_overwritten;
        bool is_worth_keeping =
            sound->tree->is_refreshing && !(player->sample && player->sample->is_incomplete);
        if ((is_lost || (loops && !is_worth_keeping)) && !player->is_stopping &&
            !sound_offers(&player->thing, player->sample))
            player_retrigger(player);
    }
}

typedef struct {
    Task task;
    Answer *answer;
} Measurement;

static bool answer_length(const Answer *answer)
{
    double seconds;
    return sound_measure(answer->thing, &seconds) &&
           answer_atoms(answer, &FLOAT_ATOM(seconds), seconds > 0);
}

static bool await_length(Task *task)
{
    return answer_length(((Measurement *)task)->answer);
}

static void clear_measurement(Task *task)
{
    answer_free(((Measurement *)task)->answer);
}

static bool query(Thing *sound, const Answer *answer)
{
    Tree *tree = sound->tree;
    if (answer->key != KEY_LENGTH)
        return emitter_query_shared(sound, answer);
    if (answer_length(answer))
        return true;
    if (tasks_count(&tree->tasks, await_length, NULL) >= MEASUREMENTS_MAX)
        return answer_atoms(answer, NULL, 0);
    Measurement *measurement = g_new(Measurement, 1);
    *measurement = (Measurement){{await_length, clear_measurement}, answer_copy(answer)};
    tasks_begin(&tree->tasks, &measurement->task, &tree->timeline.cause);
    return true;
}

const KindRow SOUND_ROW = {
    KIND_SOUND,
    sizeof(Sound),
    .free = sound_forget_samples,
    .start = sound_forget_samples,
    .remove = members_leave,
    .review = follow_files,
    .apply = apply,
    .query = query,
};
