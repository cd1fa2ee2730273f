#include "daemon/control/players/measures.h"

#include "daemon/control/things/values.h"
#include "daemon/engine/parts/performance.h"

// A playlist may have one lap that rings out, one that plays, and one in its upbeat.
enum { LAPS_AT_ONCE = 4 };

// A tail that is made of sounds gets this much room. It is not measured, as it may hold the very
// sound that names it.
enum { TAIL_ROOM = 32 };

// Starts that are slowed down ring for longer, and then more of them overlap.
static const double OVERLAP_SLACK = 1.5;

// With `travel`, starts on their way need room too: enough for a kilometre.
static const double FLIGHT_SECONDS = 3;

static bool are_layers(const Thing *sound)
{
    return thing_number(sound, KEY_ORDER) == ORDER_TOGETHER && !thing_own(sound, KEY_SWITCH);
}

bool sound_has_laps(const Thing *sound)
{
    bool has_times = thing_number(sound, KEY_ENTRY) > 0 || thing_number(sound, KEY_EXIT) > 0;
    return thing_own(sound, KEY_SWITCH) || (thing_own(sound, KEY_PARTS) && !are_layers(sound)) ||
           (has_times && !thing_own(sound, KEY_LOOP_POINTS));
}

bool sound_is_container(const Thing *sound)
{
    const GPtrArray *keys[] = {sound->settings, sound->section ? sound->section->settings : NULL};
    // This is asked at every start, and most sounds have none of the keys from `sounds` to `exit`.
    bool has_any = false;
    for (size_t list = 0; list < G_N_ELEMENTS(keys); list++)
        for (guint i = 0; keys[list] && i < keys[list]->len; i++) {
            KeyId key = ((const Setting *)keys[list]->pdata[i])->key;
            has_any |= key >= KEY_PARTS && key <= KEY_EXIT;
        }
    return has_any && (thing_own(sound, KEY_PARTS) || are_layers(sound) || sound_has_laps(sound));
}

double sound_interval(const Thing *thing)
{
    const Setting *repeat = thing_get(thing, KEY_REPEAT);
    return repeat->numbers[repeat->count - 1] > 0 ? MAX(repeat->numbers[0], LAP_SECONDS_MIN) : 0;
}

bool sound_is_endless(Thing *sound)
{
    return thing_own(sound, KEY_INPUT) || sound_interval(sound) > 0 ||
           (thing_own(sound, KEY_PARTS) && measures_of(sound)->is_endless);
}

int sound_part_count(Thing *sound)
{
    const Setting *parts = thing_own(sound, KEY_PARTS);
    return parts ? parts->count : thing_own(sound, KEY_INPUT) ? 1 : (int)sound_samples(sound)->len;
}

Thing *sound_part(const Thing *sound, int index)
{
    const Setting *parts = thing_own(sound, KEY_PARTS);
    return parts ? things_find(sound->tree, KIND_SOUND, parts->words[index]) : NULL;
}

static Measures measure_file(Thing *sound, Sample *sample)
{
    Tree *tree = sound->tree;
    sample_retain(sample);
    LoadState state = sound_require(sound, sample);
    Measures file = {
        .room = 1, .is_playable = state != LOAD_FAILED, .is_loading = state == LOAD_PENDING};
    if (state == LOAD_READY) {
        file.span = file.length = (double)sample->frames;
        file.seconds = file.length / tree->timeline.rate;
        file.has_markers = sample->marker_count > 0;
        file.loop_files = GPOINTER_TO_SIZE(sample);
    }
    sample_release(sample);
    return file;
}

static Measures measure_part(Thing *part)
{
    if (!part)
        return (Measures){0};
    Measures inner = *measures_of(part);
    double speed =
        exp2((thing_number(part, KEY_PITCH) + thing_number(part, KEY_RANDOM_PITCH)) / 12);
    inner.lead /= speed;
    inner.span /= speed;
    inner.length /= speed;
    inner.room = measures_room(part, sound_interval(part));
    inner.is_endless = sound_is_endless(part);
    return inner;
}

static void add(Measures *sum, const Measures *inner, int index, bool is_layer)
{
    sum->longest = inner->span > sum->span ? index : sum->longest;
    sum->lead = MAX(sum->lead, inner->lead);
    sum->span = MAX(sum->span, inner->span);
    sum->length = MAX(sum->length, inner->length);
    sum->seconds = MAX(sum->seconds, inner->seconds);
    sum->room = MIN(is_layer ? sum->room + inner->room : MAX(sum->room, inner->room), PARTS_MAX);
    sum->is_playable |= inner->is_playable;
    sum->is_loading |= inner->is_loading;
    sum->is_endless |= inner->is_endless;
    sum->has_markers |= inner->has_markers;
    sum->has_tail |= inner->has_tail;
    sum->loop_files = sum->loop_files * 31 + inner->loop_files;
}

static Measures measure(Thing *sound)
{
    Measures sum = {0};
    for (int i = 0; i < sound_part_count(sound); i++) {
        Measures inner = thing_own(sound, KEY_PARTS) ? measure_part(sound_part(sound, i))
                         : thing_own(sound, KEY_INPUT)
                             ? (Measures){.room = 1, .is_playable = true, .is_endless = true}
                             : measure_file(sound, sound_samples(sound)->pdata[i]);
        add(&sum, &inner, i, are_layers(sound));
    }
    int rate = sound->tree->timeline.rate;
    double exit = thing_number(sound, KEY_EXIT) * rate;
    // A message can put the entry past the end, and every lap in between would be due at once.
    double entry = MIN(thing_number(sound, KEY_ENTRY) * rate, MAX(sum.seconds * rate, exit));
    sum.entry = round(entry);
    sum.lead = MAX(sum.lead, sum.entry);
    sum.span = MAX((exit > 0 ? exit : sum.span) - entry, 0);
    sum.length = MAX(sum.length, exit);
    sum.room += are_layers(sound) || thing_own(sound, KEY_PARTS);
    sum.has_markers |= thing_own(sound, KEY_MARKER) != NULL;
    sum.has_tail |= thing_own(sound, KEY_TAIL) != NULL;
    sum.loop_files = sound_has_laps(sound) ? 0 : sum.loop_files;
    return sum;
}

const Measures *measures_of(Thing *thing)
{
    Sound *sound = (Sound *)thing;
    uint32_t edition = thing->tree->measures_edition + 1;
    // A sound that the scene does not name may have been unloaded since.
    if (sound->measured_in != edition || !(thing->section && thing->section->is_used)) {
        sound->measures = measure(thing);
        sound->measured_in = edition;
    }
    return &sound->measures;
}

void measures_forget(Tree *tree)
{
    tree->measures_edition++;
}

int measures_room(Thing *sound, double interval)
{
    Measures own = *measures_of(sound);
    double laps = sound_has_laps(sound) ? LAPS_AT_ONCE : 1;
    if (interval > 0) {
        double speed = exp2(
            MIN(thing_number(sound, KEY_PITCH) + thing_number(sound, KEY_RANDOM_PITCH), 0) / 12);
        double flight = thing_number(things_find(sound->tree, KIND_ACOUSTICS, NULL), KEY_TRAVEL)
                            ? FLIGHT_SECONDS * sound->tree->timeline.rate
                            : 0;
        laps = 2 + (OVERLAP_SLACK * own.length / speed + flight) /
                       (interval * sound->tree->timeline.rate);
    }
    Thing *tail = things_find_named(sound->tree, thing_own(sound, KEY_TAIL));
    int tail_room = !tail ? 0 : thing_own(tail, KEY_PARTS) ? TAIL_ROOM : 3 + sound_part_count(tail);
    return (int)MIN((laps > 1) + ceil(laps) * own.room + tail_room, PARTS_MAX);
}

// A file may have been mended since it was measured. If not, the first one says why.
bool measures_check(Thing *sound, GError **error)
{
    if (!thing_own(sound, KEY_PARTS))
        return sound_check(sound, error);
    if (measures_of(sound)->is_playable)
        return true;
    measures_forget(sound->tree);
    if (measures_of(sound)->is_playable) {
        sound->row->loaded(sound, NULL);
        return true;
    }
    while (sound_part(sound, 0))
        sound = sound_part(sound, 0);
    return sound_check(sound, error);
}

bool measures_seconds(Thing *sound, double *seconds)
{
    if (!thing_own(sound, KEY_PARTS))
        return sound_measure(sound, seconds);
    *seconds = measures_of(sound)->seconds;
    return !measures_of(sound)->is_loading;
}
