// web: the HTTP server's life. Each HTTP connection has a thread and a link to the server of its
// own, so they share nothing, and a slow query holds up no other.

#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/ctl/web/guard.h"
#include "clients/ctl/web/routes.h"

#define DEFAULT_LISTEN "127.0.0.1:7734"

enum { CONNECTIONS_MAX = 64, IDLE_SECONDS = 30, BODY_MAX = 1 << 20 };

typedef struct {
    Connection *link;
    GString *body;
} Visitor;

static void track_visitor(G_GNUC_UNUSED void *context, G_GNUC_UNUSED struct MHD_Connection *http,
                          void **slot, enum MHD_ConnectionNotificationCode code)
{
    Visitor *visitor = *slot;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = visitor = g_new0(Visitor, 1);
        visitor->body = g_string_new(NULL);
        return;
    }
    g_clear_pointer(&visitor->link, connection_close);
    g_string_free(visitor->body, TRUE);
    g_free(visitor);
}

// The library calls this for the headers, for each piece of the body, and then for the answer.
static Outcome take_request(void *site, struct MHD_Connection *http, const char *path,
                            const char *method, G_GNUC_UNUSED const char *version,
                            const char *piece, size_t *piece_size, void **begun)
{
    Visitor *visitor =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!*begun) {
        *begun = g_string_truncate(visitor->body, 0);
        return MHD_YES;
    }
    if (*piece_size) {
        if (visitor->body->len <= BODY_MAX)
            g_string_append_len(visitor->body, piece, (gssize)*piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    const Call call = {site, http, path, visitor->body, &visitor->link};
    if (visitor->body->len > BODY_MAX)
        return answer_text(&call, MHD_HTTP_CONTENT_TOO_LARGE, "a body may have at most 1 MiB");
    return route(&call, method);
}

// libmicrohttpd can open this itself, but does not tell why it has failed to.
static int open_socket(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (fd < 0 || (!bind(fd, address->ai_addr, address->ai_addrlen) && !listen(fd, SOMAXCONN)))
        return fd;
    close(fd);
    return -1;
}

static struct MHD_Daemon *start(Site *site, GError **error)
{
    const char *host = site->listen.host;
    g_autofree char *port = g_strdup_printf("%d", site->listen.port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int cause = getaddrinfo(host, port, &hints, &found);
    if (cause)
        return refuse_null(error, "cannot find the host \"%s\": %s", host, gai_strerror(cause));
    int fd = open_socket(found);
    cause = errno;
    freeaddrinfo(found);
    if (fd < 0)
        return refuse_null(error, "cannot listen on %s, port %s: %s; give another with --listen",
                           host, port, g_strerror(cause));
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        take_request, site, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_NOTIFY_CONNECTION,
        track_visitor, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return daemon ? daemon : refuse_null(error, "libmicrohttpd could not start a web server");
}

static void announce(const Site *site, struct MHD_Daemon *daemon)
{
    const char *host = site->listen.host;
    bool is_six = strchr(host, ':');
    print_line(stdout, "The inspector of %s is at http://%s%s%s:%d/", site->target->address,
               is_six ? "[" : "", host, is_six ? "]" : "",
               MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    if (!host_is_loopback(host))
        print_line(stderr, "earfieldctl: whoever can reach that address controls the server, "
                           "whatever its `allow` says");
}

static bool parse_arguments(char **arguments, Site *site, GError **error)
{
    const char *listen = DEFAULT_LISTEN;
    for (char **word = arguments; *word; word++) {
        if (!strcmp(*word, "--listen") && word[1])
            listen = *++word;
        else if (g_str_has_prefix(*word, "--listen="))
            listen = strchr(*word, '=') + 1;
        else if (**word != '-' && !site->scene)
            site->scene = *word;
        else
            return refuse_usage(error, "web takes a SCENE, --listen HOST:PORT, both or neither");
    }
    if (site->scene && !g_file_test(site->scene, G_FILE_TEST_IS_REGULAR))
        return refuse_usage(error, "%s is not a scene file", site->scene);
    g_autoptr(GError) cause = NULL;
    return endpoint_parse(&site->listen, listen, &cause) ||
           refuse_usage(error, "--listen: %s", cause->message);
}

bool command_web(const Target *target, char **arguments, GError **error)
{
    Site site = {.target = target};
    if (!parse_arguments(arguments, &site, error))
        return false;
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    json_object_seed(0); // before there are threads
    struct MHD_Daemon *daemon = start(&site, error);
    if (!daemon)
        return false;
    announce(&site, daemon);
    sigwait(&endings, &(int){0});
    // Stopping waits for requests to a silent server, so a second signal ends it at once.
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    MHD_stop_daemon(daemon);
    return true;
}
