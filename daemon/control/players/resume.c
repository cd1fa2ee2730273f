#include "daemon/control/players/resume.h"

#include "daemon/control/players/phrase.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/things/underway.h"
#include "daemon/control/things/values.h"

// The arguments of `resume`.
enum { TIME, AGE, VARIATION, GAIN, PITCH, OFFSET, SINCE, LEFT, RELEASING, FROM, SECONDS, CUT };

// Whether a fresh start could differ from this one in anything but its place.
static bool has_draws(const Thing *thing, const Bookmark *mark)
{
    const GPtrArray *files = ((const Sound *)thing->sound)->samples;
    return !files || files->len > 1 || mark->gain != 1 || mark->pitch != 0 ||
           thing_given(thing, KEY_RANDOM_DB) || thing_given(thing, KEY_RANDOM_PITCH) ||
           thing_given(thing, KEY_ON_RETURN);
}

static void add_place(DumpLines *lines, const Thing *thing, const Resumption *place)
{
    const Bookmark *mark = &place->mark;
    const Progress *progress = &mark->progress;
    const Atom all[] = {
        [TIME] = dump_seconds(progress->seconds),
        [AGE] = dump_frames(lines, progress->age),
        [VARIATION] = INTEGER_ATOM(place->variation),
        [GAIN] = FLOAT_ATOM(mark->gain),
        [PITCH] = FLOAT_ATOM(mark->pitch),
        [OFFSET] = dump_seconds(mark->offset),
        [SINCE] = dump_frames(lines, progress->stop.since),
        [LEFT] = dump_frames(lines, progress->stop.left),
        [RELEASING] = INTEGER_ATOM(progress->stop.is_release),
        [FROM] = FLOAT_ATOM(progress->stop.from),
        [SECONDS] = FLOAT_ATOM(progress->stop.seconds),
        [CUT] = FLOAT_ATOM(progress->stop.cut),
    };
    guint count = progress->stop.left                         ? G_N_ELEMENTS(all)
                  : mark->has_begun && has_draws(thing, mark) ? SINCE
                                                              : VARIATION;
    g_array_append_vals(lines->atoms, all, count);
}

static void dump_spawn(DumpLines *lines, const Thing *thing, const Thing *sound,
                       const Resumption *place)
{
    dump_add(lines, TEXT_ATOM(sound->name));
    for (guint i = 0; i < thing->settings->len; i++) {
        const Setting *setting = thing->settings->pdata[i];
        if (setting->key == KEY_SOUND || !key_belongs(setting->key, thing->kind))
            continue;
        dump_add(lines, TEXT_ATOM(KEYS[setting->key].name));
        dump_add_value(lines, setting);
    }
    dump_add(lines, TEXT_ATOM(KEYS[KEY_RESUME].name));
    add_place(lines, thing, place);
    dump_line(lines, thing, thing->name ? KEY_SPAWN : KEY_PLAY_SOUND);
}

void resume_dump(DumpLines *lines, const Player *player, const Bookmark *mark)
{
    const Thing *thing = &player->thing;
    const Thing *own = things_find_named(thing->tree, thing_own(thing, KEY_SOUND));
    Resumption place;
    bool plays = player_locate(player, mark, &place);
    // One that has ended is kept for `play`, if it has a name.
    if (!own || (!plays && !thing->name))
        return;
    if (settings_find(thing->settings, KEY_SOUND)) {
        dump_spawn(lines, thing, plays ? thing->sound : own, plays ? &place : &(Resumption){0});
    } else {
        dump_settings(lines, thing);
        if (plays) {
            add_place(lines, thing, &place);
            dump_line(lines, thing, KEY_RESUME);
        }
    }
    if (!plays)
        return dump_line(lines, thing, KEY_KILL);
    if (place.mark.has_parts) {
        phrase_write(thing->tree, place.mark.performance, lines->atoms);
        dump_line(lines, thing, KEY_PERFORMANCE);
    }
    underway_dump(lines, thing);
    if (own != thing->sound) { // it is stopping, and will play another sound next
        dump_add(lines, TEXT_ATOM(own->name));
        dump_line(lines, thing, KEY_SOUND);
    }
}

const Resumption *resume_read(const Timeline *timeline, const Setting *verb, Resumption *place)
{
    if (!verb)
        return NULL;
    double n[CUT + 1] = {0};
    for (int i = 0; i < verb->count; i++)
        n[i] = i == PITCH ? verb->numbers[i] : MAX(verb->numbers[i], 0);
    const Key *pitches = &KEYS[KEY_RANDOM_PITCH];
    *place = (Resumption){
        .mark.progress = {n[TIME],
                          timeline_frames(timeline, n[AGE]),
                          {timeline_frames(timeline, n[SINCE]), timeline_frames(timeline, n[LEFT]),
                           (float)MIN(n[FROM], 1), (float)n[SECONDS], (float)n[CUT],
                           n[RELEASING] > 0}},
        .mark.offset = n[OFFSET],
        .mark.gain = (float)MIN(n[GAIN], KEYS[KEY_GAIN].max),
        .mark.pitch = (float)CLAMP(n[PITCH], pitches->min, pitches->max),
        .mark.has_begun = verb->count > OFFSET,
        .variation = (int)MIN(n[VARIATION], INT32_MAX),
    };
    return place;
}
