#include "daemon/control/reload/watch.h"

#include <time.h>

#include "daemon/base/job.h"
#include "daemon/scene/files.h"

// After each of its two searches it rests for so many times the processor time that it took, up to
// a limit, and for so many times the whole wait, which is what a network share feels.
enum { REST_PER_WORK = 50, REST_MICROSECONDS_MAX = 5000000, REST_PER_WAIT = 2 };

typedef enum { SEARCH_FOLDER, SEARCH_FILES, SEARCHES } Search;

struct Watch {
    Loader *loader;
    Job job; // the rest is the job's while that runs
    GPtrArray *samples;
    Listing listing;
    uint64_t scenes_names; // of the scene whose listing it began from
    int64_t due[SEARCHES];
    bool has_news;
};

Watch *watch_new(Loader *loader)
{
    Watch *watch = g_new0(Watch, 1);
    watch->loader = loader;
    return watch;
}

void watch_free(Watch *watch)
{
    job_join(&watch->job);
    g_clear_pointer(&watch->listing.folders, g_ptr_array_unref);
    g_free(watch);
}

static int64_t thread_microseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static bool finds_news(Watch *watch, Search search)
{
    if (search == SEARCH_FILES) {
        loader_keep_changed(watch->samples, true);
        return watch->samples->len;
    }
    uint64_t names = watch->listing.names;
    listing_update(&watch->listing);
    return watch->listing.names != names;
}

static void look(void *data)
{
    Watch *watch = data;
    for (Search search = 0; search < SEARCHES && !watch->has_news; search++) {
        int64_t began = g_get_monotonic_time(), used = thread_microseconds();
        if (began < watch->due[search])
            continue;
        watch->has_news = finds_news(watch, search);
        int64_t now = g_get_monotonic_time(), work = thread_microseconds() - used;
        watch->due[search] =
            now + MIN(REST_PER_WORK * work, REST_MICROSECONDS_MAX) + REST_PER_WAIT * (now - began);
    }
    g_clear_pointer(&watch->samples, g_ptr_array_unref);
}

bool watch_has_news(Watch *watch, const Scene *scene)
{
    if (!job_is_done(&watch->job))
        return false;
    if (watch->has_news) {
        watch->has_news = false;
        return true;
    }
    if (g_get_monotonic_time() < MIN(watch->due[SEARCH_FOLDER], watch->due[SEARCH_FILES]))
        return false;
    if (!watch->listing.folders || watch->scenes_names != scene->listing.names) {
        g_clear_pointer(&watch->listing.folders, g_ptr_array_unref);
        watch->listing = scene->listing;
        watch->scenes_names = scene->listing.names;
        g_ptr_array_ref(watch->listing.folders);
    }
    watch->samples = loader_list(watch->loader);
    job_start(&watch->job, look, watch, true);
    return false;
}
