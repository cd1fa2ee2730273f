#include "clients/ctl/web/routes.h"

#include <string.h>

#include "clients/ctl/web/assets.h"
#include "clients/ctl/web/census.h"
#include "clients/ctl/web/description.h"
#include "clients/ctl/web/exchange.h"
#include "clients/ctl/web/feed.h"
#include "clients/ctl/web/guard.h"
#include "clients/ctl/web/metrics.h"
#include "clients/ctl/web/oscquery.h"
#include "clients/ctl/web/saving.h"
#include "clients/ctl/web/stream.h"

// No OSC address begins so, which leaves all other paths but /metrics to OSCQuery.
#define OURS "/inspector/"

static const char *const TYPES[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const char *type_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_str_has_suffix(name, TYPES[i][0]))
            return TYPES[i][1];
    return "application/octet-stream";
}

static Outcome serve_asset(const Call *call, const char *name)
{
    for (const Asset *asset = ASSETS; asset->name; asset++)
        if (!strcmp(asset->name, name))
            return answer(call, MHD_HTTP_OK, type_of(name),
                          MHD_create_response_from_buffer(asset->size, (void *)asset->bytes,
                                                          MHD_RESPMEM_PERSISTENT));
    return answer_text(call, MHD_HTTP_NOT_FOUND, "the inspector has no such file");
}

// The root is the page to a browser, and the tree to an OSCQuery client.
static bool wants_page(const Call *call)
{
    const char *accepted = call_header(call, MHD_HTTP_HEADER_ACCEPT);
    if (strcmp(call->path, "/") != 0)
        return false;
    if (MHD_get_connection_values(call->http, MHD_GET_ARGUMENT_KIND, NULL, NULL) > 0)
        return MHD_lookup_connection_value_n(call->http, MHD_GET_ARGUMENT_KIND, "HTML",
                                             strlen("HTML"), NULL, NULL) == MHD_YES;
    // Java's HTTP client puts text/html first as well, but no XHTML.
    return accepted && strstr(accepted, "application/xhtml+xml");
}

typedef struct {
    const char *path;
    Outcome (*serve)(const Call *call);
    bool is_posted;
} Route;

static const Route ROUTES[] = {
    {OURS "exchange", serve_exchange, .is_posted = true},
    {OURS "save", serve_save, .is_posted = true},
    {OURS "feed", serve_feed},
    {OURS "audio", serve_audio},
    {OURS "names", serve_names},
    {OURS "schema", serve_description},
    {"/metrics", serve_metrics},
    {NULL},
};

Outcome route(const Call *call, const char *method)
{
    g_autoptr(GError) error = NULL;
    bool is_page = wants_page(call);
    if (!guard_admits(call, is_page, &error))
        return answer_text(call, MHD_HTTP_FORBIDDEN, error->message);
    const Route *found = ROUTES;
    while (found->path && strcmp(found->path, call->path) != 0)
        found++;
    // The library leaves the body out of an answer to HEAD.
    bool is_get = !strcmp(method, MHD_HTTP_METHOD_GET) || !strcmp(method, MHD_HTTP_METHOD_HEAD);
    if (found->is_posted ? strcmp(method, MHD_HTTP_METHOD_POST) != 0 : !is_get)
        return answer_wrong_method(call, found->is_posted ? "POST" : "GET, HEAD");
    // No form can send this type, and another site's script may not without leave.
    const char *type = call_header(call, MHD_HTTP_HEADER_CONTENT_TYPE);
    if (found->is_posted && (!type || !g_str_has_prefix(type, "application/json")))
        return answer_text(call, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "send application/json");
    if (found->serve)
        return found->serve(call);
    if (is_page)
        return serve_asset(call, "index.html");
    if (g_str_has_prefix(call->path, OURS))
        return serve_asset(call, call->path + strlen(OURS));
    return serve_oscquery(call);
}
