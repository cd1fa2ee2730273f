#include "daemon/base/log_writer.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "daemon/base/job.h"

enum { DRAIN_MICROSECONDS = 500000 };

static Job writer;
static void (*chore)(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the rest; not held while writing
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static GQueue lines; // the one being written stays at the head
static size_t backlog;
static gint64 dropped;
static bool is_started;

static void append(char *line)
{
    backlog += strlen(line);
    g_queue_push_tail(&lines, line);
    pthread_cond_broadcast(&changed);
}

// False at the deadline.
static bool await_change(gint64 deadline)
{
    struct timespec until = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};
    return pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &until) == 0;
}

// Not through stdio, whose lock exit() would wait for. A full disk is tried again, as it may pass.
static void write_whole(const char *text)
{
    while (*text) {
        ssize_t written = write(STDERR_FILENO, text, strlen(text));
        if (written >= 0)
            text += written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, -1);
        else if (errno == ENOSPC || errno == EDQUOT)
            g_usleep(G_USEC_PER_SEC);
        else if (errno != EINTR)
            return;
    }
}

static void write_next(gint64 deadline)
{
    pthread_mutex_lock(&lock);
    while (!lines.length && await_change(deadline))
        continue;
    char *line = g_queue_peek_head(&lines);
    pthread_mutex_unlock(&lock);
    if (!line)
        return;
    write_whole(line);

    pthread_mutex_lock(&lock);
    backlog -= strlen(line);
    g_free(g_queue_pop_head(&lines));
    if (dropped && backlog < LOG_BACKLOG_MAX / 2) {
        append(g_strdup_printf("earfield: %" G_GINT64_FORMAT " lines were dropped, as nothing was "
                               "reading the log\n",
                               dropped));
        dropped = 0;
    }
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void write_lines(void *unused)
{
    (void)unused;
    for (;;) {
        gint64 deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
        while (g_get_monotonic_time() < deadline)
            write_next(deadline);
        chore();
    }
}

void log_writer_start(void (*each_second)(void))
{
    chore = each_second;
    pthread_mutex_lock(&lock);
    is_started = job_start_thread(&writer, "log", write_lines, NULL) == 0;
    pthread_mutex_unlock(&lock);
}

bool log_writer_put(const char *prefix, const char *line)
{
    pthread_mutex_lock(&lock);
    bool has_room = backlog < LOG_BACKLOG_MAX;
    if (!is_started)
        fprintf(stderr, "%s%s\n", prefix, line);
    else if (has_room)
        append(g_strconcat(prefix, line, "\n", NULL));
    else
        dropped++;
    pthread_mutex_unlock(&lock);
    return has_room;
}

void log_writer_drain(void)
{
    gint64 deadline = g_get_monotonic_time() + DRAIN_MICROSECONDS;
    pthread_mutex_lock(&lock);
    while (lines.length && await_change(deadline))
        continue;
    pthread_mutex_unlock(&lock);
}
