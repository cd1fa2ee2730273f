#include "clients/ctl/web/oscquery.h"

#include <netdb.h>
#include <string.h>

#include "clients/ctl/web/guard.h"
#include "clients/ctl/web/method.h"
#include "clients/ctl/web/tree.h"

static const char *const REQUIRED[] = {"FULL_PATH", "CONTENTS", "TYPE", NULL};
static const char *const EXTENSIONS[] = {"ACCESS", "VALUE",    "RANGE", "DESCRIPTION",
                                         "UNIT",   "CLIPMODE", NULL};

// OSC_IP must be an address. Of those that a name has, the server is at the one that answered.
static bool find_address(const Call *call, Endpoint *server, GError **error)
{
    endpoint_parse(server, call->site->target->address, NULL);
    if (g_hostname_is_ip_address(server->host))
        return true;
    Connection *connection = call_connect(call, error);
    if (!connection)
        return false;
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    return (!getpeername(connection_fd(connection), (struct sockaddr *)&peer, &size) &&
            !getnameinfo((struct sockaddr *)&peer, size, server->host, sizeof server->host, NULL, 0,
                         NI_NUMERICHOST)) ||
           refuse(error, "the server has closed the connection");
}

static Outcome answer_host_info(const Call *call)
{
    const Site *site = call->site;
    Endpoint server;
    g_autoptr(GError) error = NULL;
    if (!find_address(call, &server, &error))
        return answer_unreachable(call, error);
    json_t *extensions = json_object();
    for (const char *const *name = EXTENSIONS; *name; name++)
        json_object_set_new(extensions, *name, json_true());
    // Without OSC_IP a client uses the address that it reached us by, which to one on another
    // machine means more than our loopback does.
    bool is_of_use = host_is_loopback(site->listen.host) || !host_is_loopback(server.host);
    return answer_json(call, json_pack("{sssoss*siss}", "NAME", "earfield", "EXTENSIONS",
                                       extensions, "OSC_IP", is_of_use ? server.host : NULL,
                                       "OSC_PORT", server.port, "OSC_TRANSPORT", "UDP"));
}

static Outcome keep_first(void *first, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *key,
                          G_GNUC_UNUSED const char *value)
{
    *(const char **)first = key;
    return MHD_NO;
}

static Outcome answer_attribute(const Call *call, const json_t *node, const char *attribute)
{
    bool is_readable = json_integer_value(json_object_get(node, "ACCESS")) & MAY_READ;
    if (!strcmp(attribute, "VALUE") && !is_readable)
        return answer_text(call, MHD_HTTP_NO_CONTENT, "");
    return answer_json(call, json_pack("{sO*}", attribute, json_object_get(node, attribute)));
}

Outcome serve_oscquery(const Call *call)
{
    const char *attribute = NULL;
    MHD_get_connection_values(call->http, MHD_GET_ARGUMENT_KIND, keep_first, &attribute);
    if (!g_strcmp0(attribute, "HOST_INFO"))
        return answer_host_info(call);
    if (attribute && !g_strv_contains(REQUIRED, attribute) &&
        !g_strv_contains(EXTENSIONS, attribute))
        return answer_text(call, MHD_HTTP_BAD_REQUEST, "unknown attribute; ?HOST_INFO lists them");
    g_autoptr(GError) error = NULL;
    json_auto_t *node = NULL;
    Connection *connection = call_connect(call, &error);
    if (!connection || !tree_fetch(connection, call->path, &node, &error))
        return answer_unreachable(call, error);
    if (!node)
        return answer_text(call, MHD_HTTP_NOT_FOUND, "nothing has this address");
    return attribute ? answer_attribute(call, node, attribute)
                     : answer_json(call, json_incref(node));
}
