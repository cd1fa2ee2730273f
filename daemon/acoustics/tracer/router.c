#include "daemon/acoustics/tracer/router.h"

#include <pthread.h>
#include <stdatomic.h>

enum { UNASKED_FRAMES_MAX = 4 * TRACER_FRAME_RATE };

typedef struct {
    Track track;
    uint32_t generation;
    uint64_t stamp, frame; // when it was last asked about
} Entry;

typedef struct {
    Scout *scout;        // NULL until it is first asked about
    GHashTable *entries; // by slot
    Vec3 place;
    uint64_t stamp, frame;
} Listening;

struct Router {
    pthread_mutex_t lock;
    atomic_int starts; // that wait for the lock
    Grid *grid;
    Listening listeners[LISTENERS_MAX];
};

static void free_entry(gpointer entry)
{
    track_clear(&((Entry *)entry)->track);
    g_free(entry);
}

Router *router_new(void)
{
    Router *router = g_new(Router, 1);
    *router = (Router){.lock = PTHREAD_MUTEX_INITIALIZER};
    return router;
}

void router_free(Router *router)
{
    for (int i = 0; i < LISTENERS_MAX; i++)
        router_forget(router, i);
    g_clear_pointer(&router->grid, grid_free);
    g_free(router);
}

// A mutex favours whoever had it last, and the worker would keep it for a whole frame.
static void lock(Router *router, Haste haste)
{
    while (haste == HASTE_ROUTINE && router->starts)
        g_thread_yield();
    router->starts += haste == HASTE_START;
    pthread_mutex_lock(&router->lock);
    router->starts -= haste == HASTE_START;
}

// Takes the lock.
static Listening *look(Router *router, const Outlook *outlook)
{
    lock(router, outlook->haste);
    if (!router->grid)
        router->grid = grid_new(outlook->level);
    grid_update(router->grid, outlook->level);
    grid_trim(router->grid);
    Listening *listening = &router->listeners[outlook->listener];
    if (!listening->scout)
        *listening = (Listening){scout_new(router->grid),
                                 g_hash_table_new_full(NULL, NULL, NULL, free_entry)};
    if (outlook->stamp >= listening->stamp) {
        listening->stamp = outlook->stamp;
        listening->place = outlook->place;
    }
    scout_move(listening->scout, listening->place);
    scout_set_patient(listening->scout, outlook->is_patient);
    return listening;
}

static gboolean is_forgotten(gpointer slot G_GNUC_UNUSED, gpointer entry, gpointer listening)
{
    return ((Listening *)listening)->frame - ((Entry *)entry)->frame > UNASKED_FRAMES_MAX;
}

void router_advance(Router *router, const Outlook *outlook)
{
    Listening *listening = look(router, outlook);
    scout_advance(listening->scout);
    if (++listening->frame % TRACER_FRAME_RATE == 0)
        g_hash_table_foreach_remove(listening->entries, is_forgotten, listening);
    pthread_mutex_unlock(&router->lock);
}

bool router_measure(Router *router, const Outlook *outlook, const TraceSource *source,
                    Passage *passage)
{
    Listening *listening = look(router, outlook);
    gpointer slot = GUINT_TO_POINTER(source->slot);
    Entry unkept = {0}, *entry = g_hash_table_lookup(listening->entries, slot);
    if (!entry && g_hash_table_size(listening->entries) < TRACKS_MAX)
        g_hash_table_insert(listening->entries, slot, entry = g_new0(Entry, 1));
    entry = entry ? entry : &unkept;

    bool has_news = outlook->stamp >= entry->stamp;
    if (has_news) {
        if (entry->generation != source->generation)
            track_clear(&entry->track);
        entry->generation = source->generation;
        entry->stamp = outlook->stamp;
        entry->frame = listening->frame;
        has_news = passage_measure(&entry->track, listening->scout, router->grid, source,
                                   outlook->haste, passage);
        passage->stamp = outlook->stamp;
    }
    track_clear(&unkept.track);
    pthread_mutex_unlock(&router->lock);
    return has_news;
}

Route *router_copy_route(Router *router, int listener, uint32_t slot, uint32_t generation)
{
    lock(router, HASTE_START);
    GHashTable *entries = router->listeners[listener].entries;
    const Entry *entry = entries ? g_hash_table_lookup(entries, GUINT_TO_POINTER(slot)) : NULL;
    Route *route = entry && entry->generation == generation && entry->track.walls
                       ? entry->track.best.route
                       : NULL;
    route = route ? g_array_copy(route) : NULL;
    pthread_mutex_unlock(&router->lock);
    return route;
}

void router_forget(Router *router, int listener)
{
    lock(router, HASTE_START);
    g_clear_pointer(&router->listeners[listener].entries, g_hash_table_unref);
    g_clear_pointer(&router->listeners[listener].scout, scout_free);
    pthread_mutex_unlock(&router->lock);
}
