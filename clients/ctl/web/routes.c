#include "clients/ctl/web/routes.h"

#include <string.h>

#include "clients/ctl/web/assets.h"
#include "clients/ctl/web/census.h"
#include "clients/ctl/web/exchange.h"
#include "clients/ctl/web/feed.h"
#include "clients/ctl/web/guard.h"
#include "clients/ctl/web/metrics.h"
#include "clients/ctl/web/oscquery.h"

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

Outcome route(const Call *call, const char *method)
{
    g_autoptr(GError) error = NULL;
    bool is_page = wants_page(call), is_exchange = !strcmp(call->path, OURS "exchange");
    if (!guard_admits(call, is_page, &error))
        return answer_text(call, MHD_HTTP_FORBIDDEN, error->message);
    // The library leaves the body out of an answer to HEAD.
    bool is_get = !strcmp(method, MHD_HTTP_METHOD_GET) || !strcmp(method, MHD_HTTP_METHOD_HEAD);
    if (is_exchange ? strcmp(method, MHD_HTTP_METHOD_POST) != 0 : !is_get)
        return answer_wrong_method(call, is_exchange ? "POST" : "GET, HEAD");
    if (is_exchange)
        return serve_exchange(call);
    if (is_page)
        return serve_asset(call, "index.html");
    if (!strcmp(call->path, OURS "feed"))
        return serve_feed(call);
    if (!strcmp(call->path, OURS "names"))
        return serve_names(call);
    if (!strcmp(call->path, "/metrics"))
        return serve_metrics(call);
    if (g_str_has_prefix(call->path, OURS))
        return serve_asset(call, call->path + strlen(OURS));
    return serve_oscquery(call);
}
