#include "clients/ctl/web/http.h"

#include <string.h>

#include "clients/ctl/web/json.h"

static const char *const HEADERS[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

const char *call_header(const Call *call, const char *name)
{
    return MHD_lookup_connection_value(call->http, MHD_HEADER_KIND, name);
}

Connection *call_connect(const Call *call, GError **error)
{
    // The server may have restarted since the link was last used.
    if (*call->link && !connection_poll(*call->link, 0, NULL, NULL, NULL))
        g_clear_pointer(call->link, connection_close);
    if (!*call->link)
        *call->link = connection_open(call->site->target, error);
    return *call->link;
}

Outcome answer(const Call *call, unsigned status, const char *type, struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    for (size_t i = 0; i < G_N_ELEMENTS(HEADERS); i++)
        MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
    Outcome outcome = MHD_queue_response(call->http, status, response);
    MHD_destroy_response(response);
    return outcome;
}

static struct MHD_Response *response_taking(char *text)
{
    return MHD_create_response_from_buffer_with_free_callback(strlen(text), text, g_free);
}

Outcome answer_json(const Call *call, json_t *json)
{
    GString *text = g_string_new(NULL);
    append_json(text, json);
    json_decref(json);
    return answer(call, MHD_HTTP_OK, "application/json",
                  response_taking(g_string_free(text, FALSE)));
}

Outcome answer_text(const Call *call, unsigned status, const char *text)
{
    return answer(call, status, "text/plain; charset=utf-8",
                  response_taking(g_strconcat(text, *text ? "\n" : "", NULL)));
}

Outcome answer_wrong_method(const Call *call, const char *allowed)
{
    struct MHD_Response *response = response_taking(g_strdup_printf("use %s\n", allowed));
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, allowed);
    return answer(call, MHD_HTTP_METHOD_NOT_ALLOWED, "text/plain; charset=utf-8", response);
}

Outcome answer_unreachable(const Call *call, const GError *error)
{
    g_clear_pointer(call->link, connection_close);
    return answer_text(call, MHD_HTTP_BAD_GATEWAY, error->message);
}
