#include "daemon/host/net/udp_source.h"

#include <string.h>

void udp_source_ask(const Socket *socket)
{
    const struct in6_addr *bound = &socket->address.sin6_addr;
    if (IN6_IS_ADDR_V4MAPPED(bound) ? bound->s6_addr32[3] != INADDR_ANY
                                    : !IN6_IS_ADDR_UNSPECIFIED(bound))
        return;
    socket_set_option(socket->fd, IPPROTO_IP, IP_PKTINFO, 1);
    socket_set_option(socket->fd, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
}

struct in6_addr udp_source_read(struct msghdr *received)
{
    struct in6_addr source = IN6ADDR_ANY_INIT;
    for (struct cmsghdr *part = CMSG_FIRSTHDR(received); part; part = CMSG_NXTHDR(received, part)) {
        if (part->cmsg_level == IPPROTO_IP && part->cmsg_type == IP_PKTINFO) {
            // Unlike the packet's destination, this is never a broadcast address.
            struct in_addr own = ((struct in_pktinfo *)CMSG_DATA(part))->ipi_spec_dst;
            return address_from_socket(&(SocketAddress){.v4 = {AF_INET, .sin_addr = own}})
                .sin6_addr;
        }
        if (part->cmsg_level == IPPROTO_IPV6 && part->cmsg_type == IPV6_PKTINFO)
            source = ((struct in6_pktinfo *)CMSG_DATA(part))->ipi6_addr;
    }
    return IN6_IS_ADDR_MULTICAST(&source) ? in6addr_any : source;
}

static void attach(struct msghdr *reply, SourceNote *note, int level, int type, const void *data,
                   size_t size)
{
    reply->msg_control = memset(note, 0, sizeof *note);
    reply->msg_controllen = CMSG_SPACE(size);
    struct cmsghdr *part = reply->msg_control;
    *part = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(part), data, size);
}

void udp_source_write(struct msghdr *reply, SourceNote *note, struct in6_addr source)
{
    const struct in_pktinfo v4 = {.ipi_spec_dst.s_addr = source.s6_addr32[3]};
    const struct in6_pktinfo v6 = {.ipi6_addr = source};
    if (IN6_IS_ADDR_V4MAPPED(&source))
        attach(reply, note, IPPROTO_IP, IP_PKTINFO, &v4, sizeof v4);
    else if (!IN6_IS_ADDR_UNSPECIFIED(&source))
        attach(reply, note, IPPROTO_IPV6, IPV6_PKTINFO, &v6, sizeof v6);
}
