#include "protocol/osc/endpoint.h"

#include <string.h>

#include "protocol/osc/packet.h"

static bool take_host(Endpoint *endpoint, const char *host, size_t length)
{
    bool has_brackets = length > 2 && host[0] == '[' && host[length - 1] == ']';
    if (has_brackets) {
        host++;
        length -= 2;
    }
    if (length >= sizeof endpoint->host)
        return false;
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isalnum(host[i]) && !strchr(has_brackets ? ".-_:%" : ".-_", host[i]))
            return false;
    if (length)
        g_strlcpy(endpoint->host, host, length + 1);
    return true;
}

bool endpoint_parse(Endpoint *endpoint, const char *text, GError **error)
{
    *endpoint = (Endpoint){.host = OSC_DEFAULT_HOST};
    const char *colon = strrchr(text, ':');
    guint64 port;
    if (!take_host(endpoint, text, colon ? colon - text : 0) ||
        !g_ascii_string_to_unsigned(colon ? colon + 1 : text, 10, 0, G_MAXUINT16, &port, NULL))
        return refuse(error,
                      "\"%.80s\" is not HOST:PORT with a port up to 65535, as in 127.0.0.1:7733 "
                      "or [::1]:7733",
                      text);
    endpoint->port = (int)port;
    return true;
}
