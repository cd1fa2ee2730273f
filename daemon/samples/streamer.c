#include "daemon/samples/streamer.h"

#include <stdlib.h>

#include "daemon/base/crew.h"
#include "daemon/base/log.h"
#include "daemon/base/memory.h"
#include "daemon/samples/open_files.h"
#include "daemon/samples/page_reader.h"

enum {
    REQUESTS_MAX = 8192,
    POLL_MICROSECONDS = 3000,
    WORKERS_AT_START = 3,
    POLLS_UNTIL_STUCK = 10,
    POLLS_PER_FILE_CHECK = 10,

    PAGE_KEEP_MS = 50,
    RETRY_MS = 250,
    CURSOR_KEEP_MS = 1000,
};

// A page, from when it is asked for until its memory is freed.
typedef struct {
    PageRequest request;
    enum { FETCH_WAITING, FETCH_READING, FETCH_FAILED, FETCH_FILLED, FETCH_RETIRED } state;
    Frame since; // when it failed or was retired
    float *audio;
} Fetch;

// A decoder. A sample has one for each place in it that is being played.
typedef struct {
    Sample *sample;
    PageReader *reader; // NULL until it is opened, and after an error
    Frame next_page;
    Frame used;
    bool is_busy;
} Cursor;

struct Streamer {
    StreamLink link;
    atomic_size_t memory;
    Job poller;
    OpenFiles files;

    Crew crew; // its lock guards the rest, and is never held over a call to the disk
    GPtrArray *fetches;
    GPtrArray *cursors;
    GPtrArray *busy_samples; // one worker to a file, so a file that blocks stops only one
    bool files_have_work;
    int busy_workers, polls_without_progress;
    unsigned polls;
};

static Frame clock_now(const Streamer *streamer)
{
    return atomic_load_explicit(&streamer->link.now, memory_order_acquire);
}

static bool is_older(const Streamer *streamer, Frame time, int milliseconds)
{
    return clock_now(streamer) - time > (Frame)streamer->link.rate * milliseconds / 1000;
}

// Cursors.

static void cursor_open(Streamer *streamer, Cursor *cursor, GError **error)
{
    SoundFile *sound_file = (SoundFile *)cursor->sample;
    const FileVersion *version = open_files_acquire(&streamer->files, sound_file, error);
    cursor->reader = version ? page_reader_open(sound_file, version, error) : NULL;
    if (version && !cursor->reader)
        open_files_release(&streamer->files, sound_file, true);
}

static void cursor_close(Streamer *streamer, Cursor *cursor, bool has_failed)
{
    if (!cursor->reader)
        return;
    g_clear_pointer(&cursor->reader, page_reader_close);
    open_files_release(&streamer->files, (SoundFile *)cursor->sample, has_failed);
}

static void cursor_free(Streamer *streamer, Cursor *cursor)
{
    cursor_close(streamer, cursor, false);
    atomic_fetch_sub(&cursor->sample->stream_holds, 1);
    g_free(cursor);
}

// Takes the cursor that has been unused for longest out of the list, if it is old or in the way.
static Cursor *take_spare_cursor(Streamer *streamer)
{
    Cursor *oldest = NULL;
    for (guint i = 0; i < streamer->cursors->len; i++) {
        Cursor *cursor = streamer->cursors->pdata[i];
        if (!cursor->is_busy && (!oldest || cursor->used < oldest->used))
            oldest = cursor;
    }
    if (!oldest || (streamer->cursors->len < STREAM_FILES_MAX &&
                    !is_older(streamer, oldest->used, CURSOR_KEEP_MS)))
        return NULL;
    g_ptr_array_remove_fast(streamer->cursors, oldest);
    return oldest;
}

// Prefers the cursor that stands at the page. Failing that, it moves one that no voice is using,
// which is one whose last page is no longer wanted.
static Cursor *find_cursor(const Streamer *streamer, PageRequest request)
{
    Cursor *abandoned = NULL;
    for (guint i = 0; i < streamer->cursors->len; i++) {
        Cursor *cursor = streamer->cursors->pdata[i];
        if (cursor->sample != request.sample)
            continue;
        if (cursor->next_page == request.page)
            return cursor;
        Frame wanted = atomic_load(&cursor->sample->pages[cursor->next_page - 1].wanted);
        if (wanted == PAGE_UNWANTED || !cursor->reader)
            abandoned = cursor;
    }
    return abandoned;
}

static Cursor *claim_cursor(Streamer *streamer, PageRequest request)
{
    Cursor *cursor = find_cursor(streamer, request);
    if (!cursor) {
        cursor = g_new0(Cursor, 1);
        cursor->sample = request.sample;
        atomic_fetch_add(&cursor->sample->stream_holds, 1);
        g_ptr_array_add(streamer->cursors, cursor);
    }
    cursor->is_busy = true;
    cursor->next_page = request.page + 1;
    return cursor;
}

static bool close_spare_cursor(Streamer *streamer)
{
    Cursor *cursor = take_spare_cursor(streamer);
    if (!cursor)
        return false;
    pthread_mutex_unlock(&streamer->crew.lock);
    cursor_free(streamer, cursor);
    pthread_mutex_lock(&streamer->crew.lock);
    return true;
}

// Filling pages.

static Page *fetch_page(const Fetch *fetch)
{
    return &fetch->request.sample->pages[fetch->request.page];
}

static bool is_more_urgent(const PageRequest *a, const PageRequest *b)
{
    return a->due != b->due ? a->due < b->due : a->page < b->page;
}

static Fetch *most_urgent_fetch(const Streamer *streamer)
{
    Fetch *best = NULL;
    for (guint i = 0; i < streamer->fetches->len; i++) {
        Fetch *fetch = streamer->fetches->pdata[i];
        if (fetch->state == FETCH_WAITING &&
            (!best || is_more_urgent(&fetch->request, &best->request)) &&
            !g_ptr_array_find(streamer->busy_samples, fetch->request.sample, NULL))
            best = fetch;
    }
    return best;
}

static float *read_page(Streamer *streamer, Cursor *cursor, Frame page)
{
    SoundFile *sound_file = (SoundFile *)cursor->sample;
    g_autoptr(GError) error = NULL;
    g_autofree char *flaw = NULL;
    if (!cursor->reader)
        cursor_open(streamer, cursor, &error);
    float *audio = cursor->reader ? page_reader_read(cursor->reader, page, &flaw, &error) : NULL;
    if (!audio)
        cursor_close(streamer, cursor, true);
    if (g_error_matches(error, SOUND_ERROR, SOUND_ERROR_CHANGED)) {
        Sample *sample = cursor->sample;
        sample->frames_lost = MAX(sample->frames_lost, sample->frames - page * PAGE_FRAMES);
        sample->is_overwritten = true;
    }
    if ((error || flaw) && !sound_file->has_warned)
        sound_file->has_warned = log_limited(LOG_SOUND_FILE, "%s", error ? error->message : flaw);
    return audio;
}

static bool fill_most_urgent_page(Streamer *streamer)
{
    Fetch *fetch = most_urgent_fetch(streamer);
    if (!fetch)
        return false;
    Sample *sample = fetch->request.sample;
    Cursor *cursor = claim_cursor(streamer, fetch->request);
    fetch->state = FETCH_READING;
    g_ptr_array_add(streamer->busy_samples, sample);

    pthread_mutex_unlock(&streamer->crew.lock);
    float *audio = read_page(streamer, cursor, fetch->request.page);
    pthread_mutex_lock(&streamer->crew.lock);

    g_ptr_array_remove_fast(streamer->busy_samples, sample);
    streamer->polls_without_progress = 0;
    cursor->is_busy = false;
    cursor->used = fetch->since = clock_now(streamer);
    fetch->state = audio ? FETCH_FILLED : FETCH_FAILED;
    fetch->audio = audio;
    streamer->memory += audio ? page_bytes(sample) : 0;
    atomic_store(&fetch_page(fetch)->audio, audio);
    return true;
}

static bool tend_files(Streamer *streamer)
{
    if (!streamer->files_have_work)
        return false;
    streamer->files_have_work = false;
    pthread_mutex_unlock(&streamer->crew.lock);
    bool has_worked = open_files_work(&streamer->files);
    pthread_mutex_lock(&streamer->crew.lock);
    streamer->files_have_work |= has_worked;
    return has_worked;
}

static bool do_one_step(void *data)
{
    Streamer *streamer = data;
    streamer->busy_workers++;
    bool has_worked =
        close_spare_cursor(streamer) || fill_most_urgent_page(streamer) || tend_files(streamer);
    streamer->busy_workers--;
    return has_worked;
}

// Dropping pages.

static void fetch_free(Streamer *streamer, Fetch *fetch)
{
    streamer->memory -= fetch->audio ? page_bytes(fetch->request.sample) : 0;
    atomic_fetch_sub(&fetch->request.sample->stream_holds, 1);
    g_free(fetch->audio);
    g_free(fetch);
}

static void retire_if_unwanted(Streamer *streamer, Fetch *fetch)
{
    Page *page = fetch_page(fetch);
    Frame wanted = atomic_load(&page->wanted);
    if (!is_older(streamer, wanted, PAGE_KEEP_MS) ||
        !atomic_compare_exchange_strong(&page->wanted, &wanted, PAGE_LEAVING))
        return;
    (void)atomic_exchange(&page->audio, NULL); // pairs with the audio thread's way of reading it
    atomic_store(&page->wanted, PAGE_UNWANTED);
    fetch->state = FETCH_RETIRED;
    fetch->since = clock_now(streamer);
}

static void review_fetches(Streamer *streamer)
{
    for (guint i = streamer->fetches->len; i-- > 0;) {
        Fetch *fetch = streamer->fetches->pdata[i];
        if (fetch->state == FETCH_FAILED && is_older(streamer, fetch->since, RETRY_MS))
            fetch->state = FETCH_WAITING;
        if (fetch->state == FETCH_RETIRED) {
            // The block in which it was retired may have been reading it.
            if (clock_now(streamer) > fetch->since)
                fetch_free(streamer, g_ptr_array_steal_index_fast(streamer->fetches, i));
        } else if (fetch->state != FETCH_READING) {
            retire_if_unwanted(streamer, fetch);
        }
    }
}

static void take_requests(Streamer *streamer)
{
    Queue *requests = &streamer->link.requests;
    for (const PageRequest *request; (request = queue_front(requests)); queue_pop(requests)) {
        Fetch *fetch = g_new(Fetch, 1);
        *fetch = (Fetch){.request = *request, .state = FETCH_WAITING};
        g_ptr_array_add(streamer->fetches, fetch);
    }
}

// Threads.

static void work(void *streamer)
{
    crew_serve(&((Streamer *)streamer)->crew, do_one_step, streamer);
}

static void add_worker(Streamer *streamer)
{
    jobs_add(&streamer->crew.threads, "stream", work, streamer);
    streamer->polls_without_progress = 0;
}

// When every worker is stuck on a file of its own, another joins them.
static void rouse_workers(Streamer *streamer)
{
    if (streamer->polls++ % POLLS_PER_FILE_CHECK == 0)
        streamer->files_have_work = open_files_have_work(&streamer->files);
    if (most_urgent_fetch(streamer) || streamer->files_have_work) {
        pthread_cond_broadcast(&streamer->crew.has_news);
        bool are_all_busy = streamer->busy_workers == streamer->crew.threads.count;
        if (are_all_busy && ++streamer->polls_without_progress >= POLLS_UNTIL_STUCK)
            add_worker(streamer);
    } else if (streamer->cursors->len && !streamer->fetches->len) {
        pthread_cond_signal(&streamer->crew.has_news); // to close the last cursors
    }
}

// Polls, because waking a thread is a system call, which the audio thread cannot make.
static void poll_requests(void *data)
{
    Streamer *streamer = data;
    pthread_mutex_lock(&streamer->crew.lock);
    while (!streamer->crew.is_stopping) {
        take_requests(streamer);
        review_fetches(streamer);
        rouse_workers(streamer);
        pthread_mutex_unlock(&streamer->crew.lock);
        g_usleep(POLL_MICROSECONDS);
        pthread_mutex_lock(&streamer->crew.lock);
    }
    pthread_mutex_unlock(&streamer->crew.lock);
}

void streamer_start(Streamer *streamer)
{
    atomic_store(&streamer->link.is_live, true);
    streamer->files.takes_leases = true;
    pthread_mutex_lock(&streamer->crew.lock);
    for (int i = 0; i < WORKERS_AT_START; i++)
        add_worker(streamer);
    pthread_mutex_unlock(&streamer->crew.lock);
    if (job_start_thread(&streamer->poller, "stream-poll", poll_requests, streamer))
        log_line("cannot start a thread, so long files will not play; raise the limit on tasks");
}

void streamer_step(Streamer *streamer)
{
    take_requests(streamer);
    pthread_mutex_lock(&streamer->crew.lock);
    review_fetches(streamer);
    while (do_one_step(streamer) || open_files_work(&streamer->files))
        continue;
    pthread_mutex_unlock(&streamer->crew.lock);
}

Streamer *streamer_new(int rate, Frame origin)
{
    Streamer *streamer = memory_resident(1, sizeof(Streamer));
    if (!streamer || !queue_init(&streamer->link.requests, sizeof(PageRequest), REQUESTS_MAX)) {
        free(streamer);
        return NULL;
    }
    streamer->link.rate = rate;
    atomic_init(&streamer->link.now, origin);
    streamer->crew = CREW_INIT;
    open_files_init(&streamer->files);
    streamer->fetches = g_ptr_array_new();
    streamer->cursors = g_ptr_array_new();
    streamer->busy_samples = g_ptr_array_new();
    return streamer;
}

void streamer_free(Streamer *streamer)
{
    crew_stop(&streamer->crew);
    job_join(&streamer->poller);

    for (guint i = 0; i < streamer->fetches->len; i++)
        fetch_free(streamer, streamer->fetches->pdata[i]);
    for (guint i = 0; i < streamer->cursors->len; i++)
        cursor_free(streamer, streamer->cursors->pdata[i]);
    open_files_clear(&streamer->files);
    g_ptr_array_unref(streamer->fetches);
    g_ptr_array_unref(streamer->cursors);
    g_ptr_array_unref(streamer->busy_samples);
    queue_clear(&streamer->link.requests);
    free(streamer);
}

StreamLink *streamer_link(Streamer *streamer)
{
    return &streamer->link;
}

void streamer_expect(Streamer *streamer, SoundFile *sound_file)
{
    open_files_expect(&streamer->files, sound_file);
}

size_t streamer_memory(const Streamer *streamer)
{
    return atomic_load(&streamer->memory);
}
