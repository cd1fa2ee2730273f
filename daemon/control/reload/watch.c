#include "daemon/control/reload/watch.h"

#include "daemon/base/job.h"
#include "daemon/scene/files.h"

// It rests this many times as long as a round took, up to a limit that leaves time to load a
// mended file within 5 s.
enum { REST_PER_WORK = 100, REST_MICROSECONDS_MAX = 3000000 };

struct Watch {
    Loader *loader;
    Job job; // the rest is the job's while that runs
    GPtrArray *samples;
    Listing listing;
    uint64_t scenes_names; // of the scene whose listing it began from
    int64_t next_round;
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

static void look(void *data)
{
    Watch *watch = data;
    int64_t began = g_get_monotonic_time();
    uint64_t names = watch->listing.names;
    listing_update(&watch->listing);
    loader_keep_changed(watch->samples, true);
    watch->has_news = watch->samples->len || watch->listing.names != names;
    g_clear_pointer(&watch->samples, g_ptr_array_unref);
    int64_t now = g_get_monotonic_time();
    watch->next_round = now + MIN(REST_PER_WORK * (now - began), REST_MICROSECONDS_MAX);
}

bool watch_has_news(Watch *watch, const Scene *scene)
{
    if (!job_is_done(&watch->job))
        return false;
    if (watch->has_news) {
        watch->has_news = false;
        return true;
    }
    if (g_get_monotonic_time() < watch->next_round)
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
