#include "daemon/control/kinds/sound.h"

#include "daemon/control/kinds/emitter.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/things/properties.h"

static void apply(Thing *sound, KeyId key, Pace pace)
{
    if (key == KEY_STREAM)
        sound_forget_samples(sound);
    if (key == ALL_KEYS)
        return;
    g_autoptr(GPtrArray) players = thing_members(sound);
    for (guint i = 0; i < players->len; i++)
        if (property_is_inherited(players->pdata[i], key))
            property_apply(players->pdata[i], key, pace);
}

// A loop whose file has been replaced, or is no longer among its sound's, starts again.
static void follow_files(Thing *sound)
{
    const GQueue *instances = &((Sound *)sound)->instances;
    GList *link = instances->head;
    for (guint left = instances->length; left > 0 && link; left--) {
        Player *player = link->data;
        link = link->next;
        bool loops = player->thing.kind == KIND_AMBIENCE || thing_number(&player->thing, KEY_LOOP);
        if (loops && !player->is_stopping && !sound_offers(&player->thing, player->sample))
            player_retrigger(player);
    }
}

const KindRow SOUND_ROW = {
    KIND_SOUND,
    sizeof(Sound),
    .free = sound_forget_samples,
    .start = sound_forget_samples,
    .remove = members_leave,
    .review = follow_files,
    .apply = apply,
    .query = emitter_query_shared,
};
