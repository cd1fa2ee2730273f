#include "daemon/samples/loader.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/base/crew.h"
#include "daemon/base/log.h"
#include "daemon/samples/budget.h"
#include "daemon/samples/streamer.h"

enum {
    WORKERS = 4,
    // Below the streamer, which has deadlines.
    WORKER_NICENESS = 2,
    PRELOADER_NICENESS = 10,
    RECHECK_MICROSECONDS = 500000,
};

struct Loader {
    int rate;
    Streamer *streamer;
    GPtrArray *entries;
    GHashTable *current; // the entries that are not forgotten

    Crew crew; // its lock guards the rest and the entries, and is not held while loading
    pthread_cond_t has_settled;
    GQueue required, preloads;
    Budget budget;
};

static bool admit(SoundFile *sound_file, size_t bytes)
{
    Entry *entry = (Entry *)sound_file;
    Loader *loader = entry->loader;
    pthread_mutex_lock(&loader->crew.lock);
    entry->seconds = (double)sound_file->file_frames / sound_file->file_rate;
    bool is_admitted = budget_admit(&loader->budget, entry, bytes);
    pthread_mutex_unlock(&loader->crew.lock);
    return is_admitted;
}

// Loading. These are called with the lock held.

static void enqueue_required(Entry *entry)
{
    entry_put_last(entry, &entry->loader->required);
    pthread_cond_broadcast(&entry->loader->crew.has_news);
}

static void settle_as_ready(Entry *entry)
{
    entry->state = ENTRY_READY;
    budget_keep(&entry->loader->budget, entry);
}

static void settle_as_failed(Entry *entry, GError *error)
{
    entry->state = ENTRY_FAILED;
    entry->failure = error;
    // A failure that may pass is retried unconditionally, so it must stand long enough to be seen.
    bool may_pass = error->code != SOUND_ERROR_FILE;
    entry->next_recheck = may_pass ? g_get_monotonic_time() + RECHECK_MICROSECONDS : 0;
    if (!entry->is_required && error->code != SOUND_ERROR_CHANGED)
        log_limited(LOG_SOUND_FILE, "%s", error->message);
}

static void settle_as_declined(Entry *entry)
{
    entry->state = ENTRY_UNLOADED;
    if (entry->is_required) // since the budget turned its preload away
        enqueue_required(entry);
}

static void load(Entry *entry)
{
    Loader *loader = entry->loader;
    entry_leave_list(entry);
    entry->state = ENTRY_LOADING;

    pthread_mutex_unlock(&loader->crew.lock);
    GError *error = NULL;
    g_autofree char *flaw = NULL;
    FileStamp stamp = file_stamp(entry->sound_file.path);
    bool is_loaded = sound_file_load(&entry->sound_file, admit, &flaw, &error);
    if (flaw && loader_stream_link(loader)->is_live && file_stamp_is_fresh(stamp)) {
        // A file that is being copied looks as if it broke off.
        g_set_error(&error, SOUND_ERROR, SOUND_ERROR_CHANGED, "%s: is still being written",
                    entry->sound_file.path);
        sound_file_unload(&entry->sound_file);
        is_loaded = false;
    } else if (flaw) {
        log_limited(LOG_SOUND_FILE, "%s", flaw);
    }
    pthread_mutex_lock(&loader->crew.lock);

    entry->stamp = stamp;
    if (!is_loaded)
        budget_refund(&loader->budget, entry);
    if (is_loaded)
        settle_as_ready(entry);
    else if (error)
        settle_as_failed(entry, error);
    else
        settle_as_declined(entry);
    pthread_cond_broadcast(&loader->has_settled);
}

static void load_all_required(Loader *loader)
{
    while (loader->required.head)
        load(loader->required.head->data);
}

static bool deserves_retry(Entry *entry)
{
    gint64 now = g_get_monotonic_time();
    if (now < entry->next_recheck)
        return false;
    entry->next_recheck = now + RECHECK_MICROSECONDS;
    // Live, the caller must not wait for the disk, and a changed file gets a new entry.
    return entry->failure->code != SOUND_ERROR_FILE ||
           (!entry->loader->crew.threads.count &&
            file_has_changed(entry->sound_file.path, entry->stamp));
}

static void demand(Entry *entry)
{
    Loader *loader = entry->loader;
    entry->is_required = true;
    if (entry->state == ENTRY_FAILED && deserves_retry(entry)) {
        g_clear_error(&entry->failure);
        entry->state = ENTRY_UNLOADED;
    }
    if (entry->state == ENTRY_UNLOADED && entry->list != &loader->required)
        enqueue_required(entry);
    else
        budget_touch(&loader->budget, entry);
}

static LoadState load_state(const Entry *entry)
{
    if (entry->state == ENTRY_READY)
        return LOAD_READY;
    return entry->state == ENTRY_FAILED ? LOAD_FAILED : LOAD_PENDING;
}

// Threads.

static bool load_first(void *list)
{
    Entry *entry = g_queue_peek_head(list);
    if (entry)
        load(entry);
    return entry;
}

static void serve(Loader *loader, GQueue *list, int niceness)
{
    // On Linux each thread has a niceness of its own.
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + niceness);
    crew_serve(&loader->crew, load_first, list);
}

static void serve_required(void *data)
{
    Loader *loader = data;
    serve(loader, &loader->required, WORKER_NICENESS);
}

static void serve_preloads(void *data)
{
    Loader *loader = data;
    serve(loader, &loader->preloads, PRELOADER_NICENESS);
}

static void help_to_pin(void *data)
{
    Loader *loader = data;
    pthread_mutex_lock(&loader->crew.lock);
    load_all_required(loader);
    pthread_mutex_unlock(&loader->crew.lock);
}

// The interface.

static void entry_free(void *data)
{
    Entry *entry = data;
    sound_file_unload(&entry->sound_file);
    g_clear_error(&entry->failure);
    g_free(entry->sound_file.path);
    g_free(entry);
}

static guint hash_sound_file(gconstpointer data)
{
    const SoundFile *sound_file = data;
    return g_str_hash(sound_file->path) + g_double_hash(&sound_file->loop_points.start) +
           31 * g_double_hash(&sound_file->loop_points.end);
}

static gboolean is_same_sound_file(gconstpointer first, gconstpointer second)
{
    const SoundFile *a = first, *b = second;
    return g_str_equal(a->path, b->path) && a->mode == b->mode &&
           a->loop_points.are_given == b->loop_points.are_given &&
           a->loop_points.start == b->loop_points.start && a->loop_points.end == b->loop_points.end;
}

Loader *loader_new(int rate, size_t budget, Frame origin)
{
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){
        .rate = rate,
        .budget.limit = budget,
        .streamer = streamer_new(rate, origin),
        .crew = CREW_INIT,
        .has_settled = PTHREAD_COND_INITIALIZER,
    };
    if (!loader->streamer) {
        g_free(loader);
        return NULL;
    }
    loader->entries = g_ptr_array_new_with_free_func(entry_free);
    loader->current = g_hash_table_new(hash_sound_file, is_same_sound_file);
    return loader;
}

void loader_start(Loader *loader)
{
    streamer_start(loader->streamer);
    for (int i = 0; i < WORKERS; i++)
        jobs_add(&loader->crew.threads, "load", serve_required, loader);
    jobs_add(&loader->crew.threads, "preload", serve_preloads, loader);
}

void loader_free(Loader *loader)
{
    crew_stop(&loader->crew);
    streamer_free(loader->streamer);
    g_hash_table_unref(loader->current);
    g_ptr_array_unref(loader->entries);
    g_free(loader);
}

StreamLink *loader_stream_link(Loader *loader)
{
    return streamer_link(loader->streamer);
}

Sample *loader_sample(Loader *loader, const char *path, StreamMode mode, LoopPoints loop_points)
{
    SoundFile wanted = {
        .path = (char *)path, .mode = mode, .loop_points = loop_points, .rate = loader->rate};
    Entry *entry = g_hash_table_lookup(loader->current, &wanted);
    if (!entry) {
        entry = g_new(Entry, 1);
        *entry = (Entry){.sound_file = wanted, .loader = loader, .link.data = entry};
        entry->sound_file.path = g_strdup(path);
        g_ptr_array_add(loader->entries, entry);
        g_hash_table_add(loader->current, entry);
    }
    return &entry->sound_file.sample;
}

const char *loader_path(const Sample *sample)
{
    return ((const Entry *)sample)->sound_file.path;
}

GPtrArray *loader_list(Loader *loader)
{
    GPtrArray *samples = g_ptr_array_sized_new(loader->entries->len);
    g_ptr_array_extend(samples, loader->entries, NULL, NULL);
    return samples;
}

static bool has_changed(Entry *entry, bool only_whole)
{
    Loader *loader = entry->loader;
    pthread_mutex_lock(&loader->crew.lock);
    if (entry->is_forgotten)
        budget_unload(&loader->budget, entry);
    bool is_forgotten = entry->is_forgotten;
    bool is_news = entry->sound_file.sample.is_overwritten && !entry->is_known_overwritten;
    bool was_read =
        load_state(entry) != LOAD_PENDING || (entry->state == ENTRY_UNLOADED && entry->seconds > 0);
    FileStamp before = entry->stamp;
    pthread_mutex_unlock(&loader->crew.lock);
    if (is_forgotten || !was_read)
        return is_forgotten && is_news;
    FileStamp now = file_stamp(entry->sound_file.path);
    return memcmp(&now, &before, sizeof now) != 0 &&
           (!only_whole || (now.size > 0 && !file_stamp_is_fresh(now)));
}

void loader_keep_changed(GPtrArray *samples, bool only_whole)
{
    for (guint i = samples->len; i-- > 0;)
        if (!has_changed(samples->pdata[i], only_whole))
            g_ptr_array_remove_index_fast(samples, i);
}

void loader_forget(Loader *loader, const GPtrArray *samples)
{
    pthread_mutex_lock(&loader->crew.lock);
    for (guint i = 0; i < samples->len; i++) {
        Entry *entry = samples->pdata[i];
        entry->is_known_overwritten = entry->sound_file.sample.is_overwritten;
        if (entry->is_forgotten)
            continue;
        entry->is_forgotten = true;
        g_hash_table_remove(loader->current, entry);
        budget_unpin(&loader->budget, entry);
    }
    pthread_mutex_unlock(&loader->crew.lock);
}

void loader_set_budget(Loader *loader, size_t budget)
{
    pthread_mutex_lock(&loader->crew.lock);
    loader->budget.limit = budget;
    pthread_mutex_unlock(&loader->crew.lock);
}

LoadState loader_require(Loader *loader, Sample *sample)
{
    Entry *entry = (Entry *)sample;
    pthread_mutex_lock(&loader->crew.lock);
    demand(entry);
    if (!loader->crew.threads.count)
        load_all_required(loader);
    LoadState state = load_state(entry);
    if (state == LOAD_READY && sample->is_streamed)
        streamer_expect(loader->streamer, &entry->sound_file);
    pthread_mutex_unlock(&loader->crew.lock);
    return state;
}

void loader_pin(Loader *loader, Sample *const *samples, size_t count)
{
    Jobs helpers = {0};
    pthread_mutex_lock(&loader->crew.lock);
    for (guint i = 0; i < loader->entries->len; i++)
        if (((Entry *)loader->entries->pdata[i])->is_pinned)
            budget_unpin(&loader->budget, loader->entries->pdata[i]);
    for (size_t i = 0; i < count; i++) {
        budget_pin(&loader->budget, (Entry *)samples[i]);
        demand((Entry *)samples[i]);
    }
    budget_evict(&loader->budget);

    bool must_wait = false;
    for (size_t i = 0; i < count; i++)
        must_wait |= load_state((Entry *)samples[i]) == LOAD_PENDING;
    int threads = must_wait ? (int)MIN(g_get_num_processors(), loader->required.length) : 0;
    for (int busy = 1 + MIN(loader->crew.threads.count, WORKERS); busy < threads; busy++)
        jobs_add(&helpers, "pin", help_to_pin, loader);
    if (must_wait)
        load_all_required(loader);
    for (size_t i = 0; i < count; i++)
        while (load_state((Entry *)samples[i]) == LOAD_PENDING)
            pthread_cond_wait(&loader->has_settled, &loader->crew.lock);
    pthread_mutex_unlock(&loader->crew.lock);
    jobs_join(&helpers);
}

LoadState loader_measure(Loader *loader, Sample *sample, double *seconds)
{
    Entry *entry = (Entry *)sample;
    pthread_mutex_lock(&loader->crew.lock);
    // As it is not required, it is kept only if the budget has room, like one that is preloaded.
    if (entry->state == ENTRY_UNLOADED && entry->seconds == 0 && entry->list != &loader->required)
        enqueue_required(entry);
    if (!loader->crew.threads.count)
        load_all_required(loader);
    *seconds = entry->seconds;
    LoadState state =
        entry->state == ENTRY_UNLOADED && *seconds > 0 ? LOAD_READY : load_state(entry);
    pthread_mutex_unlock(&loader->crew.lock);
    return state;
}

void loader_preload(Loader *loader, Sample *sample)
{
    Entry *entry = (Entry *)sample;
    pthread_mutex_lock(&loader->crew.lock);
    if (entry->state == ENTRY_UNLOADED && !entry->list) {
        entry_put_last(entry, &loader->preloads);
        pthread_cond_broadcast(&loader->crew.has_news);
    }
    pthread_mutex_unlock(&loader->crew.lock);
}

const char *loader_failure(const Loader *loader, const Sample *sample)
{
    (void)loader;
    const GError *failure = ((const Entry *)sample)->failure;
    return failure ? failure->message : NULL;
}

size_t loader_memory(const Loader *loader)
{
    return atomic_load(&loader->budget.memory) + streamer_memory(loader->streamer);
}

void loader_step(Loader *loader)
{
    if (!atomic_load(&loader_stream_link(loader)->is_live))
        streamer_step(loader->streamer);
}
