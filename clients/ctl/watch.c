// watch: a subscription, printed as a score until the user stops it.

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"

enum { LEASE_SECONDS = 60, RENEWAL_SECONDS = 10, RETRY_MICROSECONDS = 200000 };

typedef struct {
    const char *pattern;
    int64_t start;
    bool has_begun, is_lost;
} Watch;

static void print_news(void *context, const Message *reply)
{
    const Watch *watch = context;
    print_score_line((double)(g_get_monotonic_time() - watch->start) / 1e6, reply);
}

static bool subscribe(Watch *watch, Connection *connection, GError **error)
{
    Message request =
        MESSAGE("/server/subscribe", TEXT_ATOM(watch->pattern), INTEGER_ATOM(LEASE_SECONDS));
    if (!connection_request(connection, &request, print_news, watch, error))
        return false;
    if (watch->is_lost)
        print_line(stderr, "earfieldctl: the server is back");
    watch->has_begun = true;
    watch->is_lost = false;
    return true;
}

// Returns when the connection or the standard output fails.
static void follow(Watch *watch, const Target *target, GError **error)
{
    g_autoptr(Connection) connection = connection_open(target, error);
    while (connection && subscribe(watch, connection, error)) {
        int64_t renewal = g_get_monotonic_time() + RENEWAL_SECONDS * G_TIME_SPAN_SECOND;
        for (int64_t left; (left = renewal - g_get_monotonic_time()) > 0;)
            if (fflush(stdout) ||
                !connection_poll(connection, (int)(left / 1000) + 1, print_news, watch, error))
                return;
    }
}

bool command_watch(const Target *target, char **arguments, GError **error)
{
    Watch watch = {.pattern = arguments[0], .start = g_get_monotonic_time()};
    for (;; g_usleep(RETRY_MICROSECONDS)) {
        g_autoptr(GError) cause = NULL;
        follow(&watch, target, &cause);
        if (!cause) // main() reports the output
            return false;
        if (!watch.has_begun || cause->domain == SERVER_REFUSAL)
            return refuse(error, "%s", cause->message);
        fflush(stdout);
        if (!watch.is_lost)
            print_line(stderr, "earfieldctl: lost the server at %s; waiting for it",
                       target->address);
        watch.is_lost = true;
    }
}
