#include "daemon/control/kinds/sound.h"

#include "daemon/control/kinds/emitter.h"
#include "daemon/control/players/measures.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/players/recipes.h"
#include "daemon/control/things/properties.h"

enum { MEASUREMENTS_MAX = 256 };

static void apply(Thing *sound, KeyId key, Pace pace)
{
    if (key == KEY_STREAM || key == KEY_LOOP_POINTS)
        sound_forget_samples(sound);
    if (key == ALL_KEYS)
        return;
    recipe_follow_key(sound, key, pace);
    g_autoptr(GPtrArray) players = thing_members(sound);
    for (guint i = 0; i < players->len; i++)
        if (property_is_inherited(players->pdata[i], key))
            property_apply(players->pdata[i], key, pace);
    for (guint i = 0; key == KEY_TAIL && i < players->len; i++)
        if (player_is_under_way(players->pdata[i]))
            programme_adopt(players->pdata[i]);
}

// A container takes up new files at its next lap or repeat, unless it reads the same ones round.
static bool has_old_files(Player *player)
{
    Thing *thing = &player->thing;
    const Programme *programme = player->programme;
    if (!programme || player->sample)
        return !programme_waiting(player) && !sound_offers(thing, player->sample);
    return !programme_waiting(player) && sound_interval(thing) == 0 && programme->loop_files &&
           programme->loop_files != measures_of(thing->sound)->loop_files;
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
            has_old_files(player))
            player_retrigger(player);
        else if (player->programme)
            thing_mark(&player->thing); // it may need more room
        else
            programme_adopt(player);
    }
}

typedef struct {
    Task task;
    Answer *answer;
} Measurement;

static bool answer_length(const Answer *answer)
{
    double seconds;
    return measures_seconds(answer->thing, &seconds) &&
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

bool sounds_can_measure(const Tree *tree)
{
    return tasks_count(&tree->tasks, await_length, NULL) < MEASUREMENTS_MAX;
}

static bool query(Thing *sound, const Answer *answer)
{
    Tree *tree = sound->tree;
    if (answer->key != KEY_LENGTH)
        return emitter_query_shared(sound, answer);
    if (answer_length(answer))
        return true;
    if (!sounds_can_measure(tree))
        return answer_atoms(answer, NULL, 0);
    Measurement *measurement = g_new(Measurement, 1);
    *measurement = (Measurement){{await_length, clear_measurement}, answer_copy(answer)};
    tasks_begin(&tree->tasks, &measurement->task, &tree->timeline.cause);
    return true;
}

static void start(Thing *sound)
{
    sound_forget_samples(sound);
    measures_forget(sound->tree);
    ((Sound *)sound)->has_dice = false;
    recipe_renew(sound);
}

// Those that hold it were waiting too. With no sample, any file within it may have been mended.
static void take_file(Thing *sound, Sample *sample)
{
    if (!sample)
        recipes_renew_all(sound->tree);
    else if (((Sound *)sound)->is_kept)
        recipe_renew_with_holders(sound);
}

const KindRow SOUND_ROW = {
    KIND_SOUND,     sizeof(Sound),           .free = sound_forget_samples,
    .start = start, .remove = members_leave, .review = follow_files,
    .apply = apply, .act = recipe_act,       .lend = recipe_lend,
    .query = query, .dump = recipe_dump,     .loaded = take_file,
};
