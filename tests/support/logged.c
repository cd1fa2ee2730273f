#include "tests/support/logged.h"

#include <pthread.h>

#include "daemon/base/log.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GQueue lines;

static void keep(void *context, const char *line)
{
    (void)context;
    pthread_mutex_lock(&lock);
    g_queue_push_tail(&lines, g_strdup(line));
    pthread_mutex_unlock(&lock);
}

void logged_begin(void)
{
    log_set_sink(keep, NULL);
    for (char *line; (line = logged_take());)
        g_free(line);
}

char *logged_take(void)
{
    pthread_mutex_lock(&lock);
    char *line = g_queue_pop_head(&lines);
    pthread_mutex_unlock(&lock);
    return line;
}
