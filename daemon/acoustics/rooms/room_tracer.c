#include "daemon/acoustics/rooms/room_tracer.h"

#include <pthread.h>

#include "daemon/acoustics/contact.h"
#include "daemon/acoustics/rooms/mirrors.h"
#include "daemon/acoustics/rooms/outlook.h"

// In metres: a move that calls for new rays, one that may have passed through a wall, and one after
// which the old rays say nothing.
static const double STEP = 0.25, STRIDE = 0.6, JUMP = 3;

// The work of a second. It is done up to HASTE times as fast for a listener who runs, or a door.
enum { BOUNCES_A_SECOND = 18000, SOURCES_A_SECOND = 600, HASTE = 3 };
// A sound that needs a new outlook counts as this many more.
enum { OUTLOOK_COST = 2 };
static const double WALKING_SPEED = 2, LONGEST_TURN = 0.1, UNREST_SECONDS = 1;
// The bounces that a field must have before it is used, and that the lock is held for.
enum {
    ROUGH_BOUNCES = GENERATION_BOUNCES / 2,
    FIRST_BOUNCES = 5 * GENERATION_BOUNCES,
    SPELL = 500
};

// Few rays reach a far room, so what is found there is noisy, and a tail follows it only as either
// end moves. A second counts as so many metres, and as many more just after the geometry has
// changed.
static const double METRES_A_SECOND = 0.7, METRES_IN_UNREST = 30;
// A tail that is louder or fainter than these is averaged over that many metres, and moves by at
// most so many dB in each.
static const struct {
    float db, metres, db_a_metre;
} LOUD = {-10, 0.1F, 9}, FAINT = {-30, 2.5F, 5};
static const float DRY = 0.01F;           // a place whose own reverb is fainter has no decay
static const float LEAST_MUFFLING = 0.1F; // octaves
static const float FAINTEST = 0.001F, SETTLED_RATIO = 1.02F;

enum { TRACKS_MAX = 2048 };
static const double FORGOTTEN_SECONDS = 2;

// What is remembered of one sound.
typedef struct {
    uint32_t generation;
    double seen_at, measured_at;
    Vec3 place, listener; // at the latter
    uint64_t edition, shape;
    bool is_settled; // its level has reached what was measured
    RoomResponse response;
    Outlook outlook;
} Track;

struct RoomTracer {
    pthread_mutex_t lock; // guards all the rest
    bool has_worker;
    RoomSetting setting;
    Field field;
    Mirrors mirrors;
    GHashTable *tracks; // by slot
    uint64_t edition;   // counts all that can change a response
    uint64_t shape;     // counts the changes of geometry
    uint32_t responses; // counts them
    bool must_survey;
    Vec3 stepped_from;
    double walked; // metres, since the last work
    double worked_at, jumped_at, reshaped_at;
    int owed; // bounces, after a jump
};

RoomTracer *room_tracer_new(bool has_worker)
{
    RoomTracer *tracer = g_new0(RoomTracer, 1);
    pthread_mutex_init(&tracer->lock, NULL);
    tracer->has_worker = has_worker;
    tracer->tracks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    tracer->jumped_at = tracer->reshaped_at = -INFINITY;
    field_init(&tracer->field);
    mirrors_init(&tracer->mirrors);
    return tracer;
}

void room_tracer_free(RoomTracer *tracer)
{
    if (!tracer)
        return;
    level_free((Level *)tracer->setting.field.level);
    field_clear(&tracer->field);
    g_hash_table_unref(tracer->tracks);
    pthread_mutex_destroy(&tracer->lock);
    g_free(tracer);
}

static double metres_between(const RoomTracer *tracer, Vec3 a, Vec3 b)
{
    return vec3_length(vec3_sub(a, b)) / tracer->setting.field.level->space->units_per_metre;
}

static void outdate(RoomTracer *tracer)
{
    tracer->field.is_outdated = tracer->must_survey = true;
    tracer->stepped_from = tracer->setting.field.listener;
    tracer->edition++;
}

// One who jumps all the time, as in a fast flight, gets a rough field each time.
static void start_afresh(RoomTracer *tracer)
{
    double now = tracer->setting.seconds;
    bool is_restless = now > tracer->jumped_at && now < tracer->jumped_at + UNREST_SECONDS / 4;
    outdate(tracer);
    field_forget(&tracer->field);
    tracer->owed = is_restless ? ROUGH_BOUNCES : FIRST_BOUNCES;
    tracer->jumped_at = now;
}

typedef enum { CHANGE_NONE, CHANGE_SMALL, CHANGE_SWEEPING } Change;

static bool is_large(const RoomTracer *tracer, Box bounds)
{
    return metres_between(tracer, bounds.low, bounds.high) > JUMP;
}

// Of one obstacle, or of several that are taken together.
typedef struct {
    Box bounds;
    bool has_only_moved;
    bool is_prop; // it is small and has only moved, so the rooms are as they were
} Difference;

// A mesh that comes or goes round the listener makes another place of it. One that moves does not.
static Change note_change(RoomTracer *tracer, Difference difference)
{
    const FieldSetting *setting = &tracer->setting.field;
    Box near = box_grown((Box){setting->listener, setting->listener},
                         JUMP * setting->level->space->units_per_metre);
    bool is_near = box_overlaps(&difference.bounds, &near),
         is_wide = is_large(tracer, difference.bounds);
    bool is_lit =
        sites_touch(&tracer->field.sites, setting->level, difference.bounds, !difference.is_prop);
    if (is_near && is_wide && !difference.has_only_moved)
        return CHANGE_SWEEPING;
    return is_near || is_lit || is_wide ? CHANGE_SMALL : CHANGE_NONE;
}

// Each change is held against every brick, so all but the first few are taken together.
static Change compare_levels(RoomTracer *tracer, const Level *old)
{
    enum { SEPARATE_MAX = 16 };
    const Level *level = tracer->setting.field.level;
    Change most = CHANGE_NONE;
    Difference rests[2] = {{box_empty(), true, false}, {box_empty(), true, true}}; // by `is_prop`
    for (int i = 0, changes = 0; i < MAX(old->count, level->count); i++) {
        const Obstacle *was = level_obstacle(old, i), *is = level_obstacle(level, i);
        if (was && is ? obstacle_stands_as(was, is) && was->surfaces == is->surfaces : was == is)
            continue;
        Difference own = {box_joined((was ? was : is)->bounds, (is ? is : was)->bounds),
                          was && is && was->mesh == is->mesh};
        own.is_prop = own.has_only_moved && was->surfaces == is->surfaces &&
                      !is_large(tracer, is->mesh->bounds);
        Difference *rest = &rests[own.is_prop];
        if (++changes > SEPARATE_MAX) {
            rest->bounds = box_joined(rest->bounds, own.bounds);
            rest->has_only_moved &= own.has_only_moved;
        } else {
            Change change = note_change(tracer, own);
            most = MAX(most, change);
        }
    }
    for (int i = 0; i < 2; i++) {
        Change change =
            rests[i].bounds.low.x < INFINITY ? note_change(tracer, rests[i]) : CHANGE_NONE;
        most = MAX(most, change);
    }
    return most;
}

static void follow_level(RoomTracer *tracer, const Level *old)
{
    Change change = compare_levels(tracer, old);
    if (change == CHANGE_NONE)
        return;
    tracer->shape++;
    tracer->reshaped_at = tracer->setting.seconds;
    (change == CHANGE_SWEEPING ? start_afresh : outdate)(tracer);
}

static void follow_listener(RoomTracer *tracer, Vec3 old)
{
    const FieldSetting *setting = &tracer->setting.field;
    double metres = metres_between(tracer, old, setting->listener);
    tracer->walked += metres;
    if (metres > JUMP ||
        (metres > STRIDE && faces_are_between(setting->level, old, setting->listener)))
        start_afresh(tracer);
    else if (metres_between(tracer, tracer->stepped_from, setting->listener) > STEP)
        outdate(tracer);
    tracer->edition += metres > 0;
}

void room_tracer_look(RoomTracer *tracer, const RoomSetting *setting)
{
    const Level *level = setting->field.level;
    pthread_mutex_lock(&tracer->lock);
    RoomSetting old = tracer->setting;
    tracer->setting = *setting;
    tracer->setting.field.level = level_ref(level);
    tracer->setting.field.listener =
        contact_resolve(level, setting->field.listener, old.field.listener);
    if (!old.field.level) {
        start_afresh(tracer);
    } else {
        if (old.field.level != level)
            follow_level(tracer, old.field.level);
        follow_listener(tracer, old.field.listener);
        if (old.has_reflections != setting->has_reflections ||
            old.field.has_air != setting->field.has_air ||
            old.field.speed_of_sound != setting->field.speed_of_sound)
            outdate(tracer);
    }
    level_free((Level *)old.field.level);
    pthread_mutex_unlock(&tracer->lock);
}

static void trace(RoomTracer *tracer, int bounces)
{
    tracer->edition += field_trace(&tracer->field, &tracer->setting.field, bounces);
    tracer->owed = MAX(tracer->owed - bounces, 0);
}

static void catch_up(RoomTracer *tracer)
{
    int needed = tracer->has_worker ? ROUGH_BOUNCES - tracer->field.bounces : tracer->owed;
    if (tracer->owed && needed > 0)
        trace(tracer, needed);
}

// The tail also carries what is reflected once and has no mirror. But where nothing is reflected
// twice, as on open ground, there is no tail to carry it.
static float tail_power(const Reverberation *found, float mirrored)
{
    float most = found->later / MAX(found->reflectance, 0.1F);
    return CLAMP(found->later + found->first - mirrored, found->later, most);
}

// Infinite where the last finding says nothing of the next.
static float metres_since(const RoomTracer *tracer, const Track *track, Vec3 place)
{
    const RoomSetting *setting = &tracer->setting;
    bool is_unrest = setting->seconds < tracer->reshaped_at + UNREST_SECONDS;
    if (track->measured_at <= tracer->jumped_at)
        return INFINITY;
    return (float)(metres_between(tracer, track->place, place) +
                   metres_between(tracer, track->listener, setting->field.listener) +
                   (is_unrest ? METRES_IN_UNREST : METRES_A_SECOND) *
                       (setting->seconds - track->measured_at));
}

// Moves the response's tail towards what has been found. Returns whether it is there.
static bool follow_tail(RoomResponse *response, const Ringing *found, float metres)
{
    float power = found->power;
    float last = response->gain, wanted = sqrtf(power);
    float faintness = CLAMP((LOUD.db - 20 * log10f(last + FAINTEST)) / (LOUD.db - FAINT.db), 0, 1);
    float part = 1 - expf(-metres / (LOUD.metres + faintness * (FAINT.metres - LOUD.metres)));
    float db = metres * (LOUD.db_a_metre + faintness * (FAINT.db_a_metre - LOUD.db_a_metre));
    float mean = (1 - part) * last * last + part * power, ratio = powf(10, MIN(db, 200) / 20);
    float share = power > 0 && mean > 0 ? part * power / mean : 0;
    tail_blend(&response->tail, 1 - share, &found->tail, share);
    response->muffling += share * (found->muffling - response->muffling);
    response->muffling = response->muffling > LEAST_MUFFLING ? response->muffling : 0;
    float gain = CLAMP(sqrtf(mean), last / ratio, MAX(last, FAINTEST) * ratio);
    bool is_there = MAX(gain, wanted) < FAINTEST ||
                    (gain < wanted * SETTLED_RATIO && wanted < gain * SETTLED_RATIO);
    response->gain = is_there ? wanted : gain;
    return is_there;
}

// What leaks counts only as far as it is the louder, since a pillar also has a far side.
static Ringing with_leakage(const Tail *tail, float power, Ringing leakage)
{
    float share = leakage.power > 0 ? leakage.power / (leakage.power + power) : 0;
    Ringing both = {power + share * leakage.power, 0, *tail};
    share = share > 0 ? share * leakage.power / both.power : 0;
    both.muffling = share * share * leakage.muffling;
    tail_blend(&both.tail, 1 - share, &leakage.tail, share);
    return both;
}

// Returns what it cost, in sounds.
static int measure(RoomTracer *tracer, Track *track, Vec3 place)
{
    const FieldSetting *setting = &tracer->setting.field;
    if (tracer->must_survey)
        mirrors_survey(&tracer->mirrors, setting->level, setting->listener);
    tracer->must_survey = false;
    bool is_new = track->measured_at == -INFINITY;
    Vec3 clear = contact_resolve(setting->level, place, setting->listener);
    bool must_cast = is_new || track->shape != tracer->shape ||
                     metres_between(tracer, track->outlook.place, clear) > STEP;
    if (must_cast)
        outlook_cast(&track->outlook, setting->level, clear);

    Reverberation found = outlook_listen(&track->outlook, &tracer->field, setting);
    RoomResponse *response = &track->response;
    response->number = ++tracer->responses;
    response->mirrored = 0;
    // No mirror can show a sound that shares no face with the listener.
    if (tracer->setting.has_reflections && found.first > 0)
        mirrors_choose(&tracer->mirrors, setting->level, setting->listener, clear, response);
    else
        response->mirror_count = 0;
    Ringing both = with_leakage(&found.tail, tail_power(&found, response->mirrored),
                                outlook_listen_behind(&track->outlook, &tracer->field, setting));
    track->is_settled = follow_tail(response, &both, metres_since(tracer, track, place));
    track->seen_at = track->measured_at = tracer->setting.seconds;
    track->place = place;
    track->listener = setting->listener;
    track->edition = tracer->edition;
    track->shape = tracer->shape;
    return 1 + must_cast * OUTLOOK_COST;
}

static void begin_track(Track *track, const RoomSource *source)
{
    track->generation = source->generation;
    track->measured_at = -INFINITY;
    track->response = (RoomResponse){0};
}

// NULL if there is no room for another.
static Track *track_of(RoomTracer *tracer, const RoomSource *source)
{
    Track *track = g_hash_table_lookup(tracer->tracks, GUINT_TO_POINTER(source->slot));
    if (!track && g_hash_table_size(tracer->tracks) < TRACKS_MAX) {
        g_hash_table_insert(tracer->tracks, GUINT_TO_POINTER(source->slot),
                            track = g_new0(Track, 1));
        begin_track(track, source);
    }
    // The worker's list may be older than a sound's latest start.
    if (track && (int32_t)(source->generation - track->generation) > 0)
        begin_track(track, source);
    return track;
}

RoomResponse room_tracer_measure(RoomTracer *tracer, const RoomSource *source)
{
    pthread_mutex_lock(&tracer->lock);
    catch_up(tracer);
    Track spare, *track = track_of(tracer, source);
    track = track ? track : &spare;
    begin_track(track, source);
    measure(tracer, track, source->place);
    RoomResponse response = track->response;
    pthread_mutex_unlock(&tracer->lock);
    return response;
}

void room_tracer_decay(RoomTracer *tracer, float decay[BANDS])
{
    const FieldSetting *setting = &tracer->setting.field;
    pthread_mutex_lock(&tracer->lock);
    catch_up(tracer);
    Outlook outlook;
    outlook_cast(&outlook, setting->level, setting->listener);
    Reverberation found = outlook_listen(&outlook, &tracer->field, setting);
    pthread_mutex_unlock(&tracer->lock);
    for (int band = 0; band < BANDS; band++)
        decay[band] = found.later > DRY * DRY ? found.tail.decay[band] : 0;
}

typedef struct {
    const RoomSource *source;
    double urgency;
} Turn;

static gint by_urgency(gconstpointer first, gconstpointer second)
{
    const Turn *a = first, *b = second;
    if (a->urgency == b->urgency)
        return (int32_t)(a->source->generation - b->source->generation);
    return a->urgency < b->urgency ? 1 : -1;
}

static gboolean is_forgotten(gpointer slot G_GNUC_UNUSED, gpointer track, gpointer now)
{
    return ((Track *)track)->seen_at < *(double *)now - FORGOTTEN_SECONDS;
}

// The sounds whose response may have changed, the most urgent first.
static GArray *list_turns(RoomTracer *tracer, const RoomSource *sources, int count)
{
    GArray *turns = g_array_sized_new(FALSE, FALSE, sizeof(Turn), count);
    double now = tracer->setting.seconds;
    for (const RoomSource *source = sources; source < sources + count; source++) {
        Track *track = track_of(tracer, source);
        if (!track)
            continue;
        track->seen_at = now;
        if (track->is_settled && track->edition == tracer->edition &&
            track->measured_at > -INFINITY && !vec3_differ(track->place, source->place))
            continue;
        Turn turn = {source,
                     MIN(now - track->measured_at, 1e3) * sqrt(0.01 + track->response.gain)};
        g_array_append_val(turns, turn);
    }
    g_hash_table_foreach_remove(tracer->tracks, is_forgotten, &now);
    g_array_sort(turns, by_urgency);
    return turns;
}

void room_tracer_work(RoomTracer *tracer, const RoomSource *sources, int count, GArray *findings)
{
    pthread_mutex_lock(&tracer->lock);
    double now = tracer->setting.seconds, seconds = CLAMP(now - tracer->worked_at, 0, LONGEST_TURN);
    double hurried = now < tracer->reshaped_at + UNREST_SECONDS ? HASTE * seconds
                                                                : tracer->walked / WALKING_SPEED;
    int bounces =
        MAX(tracer->owed, (int)(BOUNCES_A_SECOND * CLAMP(hurried, seconds, HASTE * seconds)));
    int most = (int)ceil(SOURCES_A_SECOND * seconds);
    tracer->worked_at = now;
    tracer->walked = 0;
    g_autoptr(GArray) turns = list_turns(tracer, sources, count);
    pthread_mutex_unlock(&tracer->lock);

    for (; bounces > 0; bounces -= SPELL) {
        pthread_mutex_lock(&tracer->lock);
        trace(tracer, MIN(bounces, SPELL));
        pthread_mutex_unlock(&tracer->lock);
    }
    for (guint i = 0; i < turns->len && most > 0; i++) {
        const RoomSource *source = g_array_index(turns, Turn, i).source;
        pthread_mutex_lock(&tracer->lock);
        Track *track = g_hash_table_lookup(tracer->tracks, GUINT_TO_POINTER(source->slot));
        // What has been measured at once meanwhile is newer than this.
        if (track && track->generation == source->generation && track->measured_at < now) {
            catch_up(tracer);
            most -= measure(tracer, track, source->place);
            RoomFinding finding = {source->slot, source->generation, track->response};
            g_array_append_val(findings, finding);
        }
        pthread_mutex_unlock(&tracer->lock);
    }
}
