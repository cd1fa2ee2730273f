#include "clients/ctl/web/guard.h"

#include <arpa/inet.h>
#include <string.h>

#include "protocol/text/name.h"

bool host_is_loopback(const char *host)
{
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1)
        return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, host, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six);
    return name_equal(host, "localhost");
}

// Any other name may be one that a stranger's DNS points here. The port is free, for tunnels.
static bool is_our_host(const Site *site, const char *header)
{
    bool has_port = strchr(header, ':') && !g_str_has_suffix(header, "]");
    g_autofree char *text = g_strconcat(header, has_port ? "" : ":80", NULL);
    Endpoint named;
    if (!*header || !endpoint_parse(&named, text, NULL))
        return false;
    return host_is_loopback(named.host) || name_equal(named.host, site->listen.host) ||
           (!host_is_loopback(site->listen.host) && g_hostname_is_ip_address(named.host));
}

// Browsers leave Origin out of a plain GET, but say where it came from in Sec-Fetch-Site.
static bool is_from_elsewhere(const Call *call)
{
    const char *from = call_header(call, "Sec-Fetch-Site");
    return from && strcmp(from, "same-origin") != 0 && strcmp(from, "none") != 0;
}

bool guard_admits(const Call *call, bool is_page, GError **error)
{
    const char *host = call_header(call, "Host"), *origin = call_header(call, "Origin");
    if (!host || !is_our_host(call->site, host))
        return refuse(error, "the Host header must name the address given to --listen");
    g_autofree char *own = g_strconcat("http://", host, NULL);
    if ((origin && !name_equal(origin, own)) || (!is_page && is_from_elsewhere(call)))
        return refuse(error, "a page of another Origin may not use the inspector");
    return true;
}
